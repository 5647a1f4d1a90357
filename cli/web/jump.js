// Goes from a figure anywhere on the page to its place in the timeline, or to its shaders.

/** @import {Stall} from "./data.js" */
/** @import {Model, Slice} from "./model.js" */
/** @import {Timeline} from "./timeline.js" */
/** @import {Timer} from "./tree.js" */
import { element } from "./dom.js";
import { duration } from "./format.js";

/** @param {Slice} slice */
const lengthOf = (slice) => slice.end - slice.start;

/**
 * @param {Model} model
 * @param {(slice: Slice) => boolean} test
 * @returns {Slice[]} the shortest first
 */
function slicesWhere(model, test) {
    const slices = model.tracks.flatMap(({ lanes }) => lanes.flatMap((lane) => lane.filter(test)));
    return slices.sort((a, b) => lengthOf(a) - lengthOf(b));
}

/**
 * Shows a few typical frames, or else the first batches.
 * @param {Timeline} timeline
 */
export function showTypicalWork(timeline) {
    const { model } = timeline;
    /** @param {Slice} slice */
    const isKept = (slice) =>
        !model.leftOut.some((gap) => gap.start < slice.end && slice.start < gap.end);
    const frames = model.frames.size ? model.tracks[0].lanes[0].filter(isKept) : [];
    const typical = frames.sort((a, b) => lengthOf(a) - lengthOf(b))[frames.length >> 1];
    const rows = model.rows.slice(0, model.inCycles ? 30 : 9);
    if (typical) timeline.frame(typical, 1);
    else if (rows.length) {
        const ends = rows.map((row) => row.end);
        const starts = rows.map((row) => row.start);
        // One long op must not bring so many others into view that they lose their labels.
        const crowded = model.rows[model.labelledRows >> 1]?.start;
        const [start, end] = [Math.min(...starts), Math.max(...ends)];
        timeline.frame({ start, end: model.labelledRows && crowded < end ? crowded : end });
    }
}

export class Jump {
    /** @param {() => Timeline} open shows the timeline */
    constructor(open) {
        this.open = open;
        /** @type {(timer: Timer) => boolean} shows a pipeline's counts, if the page has them */
        this.toShader = () => false;
    }

    /**
     * @param {(slice: Slice) => boolean} test
     * @param {(slices: Slice[]) => Slice | undefined} choose among them, the shortest first
     * @param {string} absence what to say if there is none
     * @param {(timeline: Timeline, slice: Slice) => void} show
     */
    go(test, choose, absence, show = (timeline, slice) => timeline.frame(slice, 1)) {
        const timeline = this.open();
        const slice = choose(slicesWhere(timeline.model, test));
        timeline.clear();
        if (slice) {
            show(timeline, slice);
            timeline.reveal(slice);
        } else {
            timeline.status.replaceChildren(`${absence} ${timeline.model.whyPartial}`);
        }
        timeline.stage.focus({ preventScroll: true });
        timeline.stage.parentElement?.scrollIntoView({ block: "nearest" });
        return timeline;
    }

    /** @param {number} frame */
    toFrame(frame) {
        /** @param {Slice} slice */
        const test = (slice) => slice.frame === frame;
        const absence = `Frame ${frame} is not in this page.`;
        this.go(test, (slices) => slices[0], absence, (timeline, slice) =>
            timeline.frame(timeline.model.frames.get(frame) ?? slice, 0.15),
        );
    }

    /** @param {Timer} timer */
    toTimer(timer) {
        if (timer.kind !== "pipeline" || !this.toShader(timer)) this.toCall(timer);
    }

    /** @param {Timer} timer whose median call to show */
    toCall(timer) {
        const { name, above } = timer;
        /** @param {Slice} slice */
        const test = (slice) =>
            above ? slice.timer === timer : slice.queue === timer.stored_name && !slice.cause;
        const absence = `This page has no timed call of ${name}.`;
        this.go(test, (slices) => slices[slices.length >> 1], absence);
    }

    /**
     * Shows the longest gap that the cause explains most of.
     * @param {Stall} stall
     */
    toIdle({ queue, cause, longest_ns: longestNs }) {
        /** @param {Slice} slice */
        const test = (slice) => slice.cause === cause && slice.queue === queue;
        const absence = "This cause is not the largest part of any gap in this page.";
        const { viewport, model, status } = this.go(test, (slices) => slices.at(-1), absence);
        const { selected } = viewport;
        if (model.whyPartial && selected && lengthOf(selected) < (longestNs ?? 0)) {
            const longest = ` The longest, ${duration(longestNs)}, is not in this page.`;
            status.append(element("span", { class: "warning" }, `${longest} ${model.whyPartial}`));
        }
    }
}
