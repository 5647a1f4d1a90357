// Goes from a figure anywhere on the page to its place in the timeline.

/** @import {Model, Slice} from "./model.js" */
/** @import {Timeline} from "./timeline.js" */
/** @import {Timer} from "./tree.js" */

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
        timeline.frame({ start: Math.min(...starts), end: Math.max(...ends) });
    }
}

export class Jump {
    /**
     * @param {() => Timeline} open shows the timeline
     * @param {Timer[]} timers
     */
    constructor(open, timers) {
        this.open = open;
        this.timers = timers;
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
        timeline.search.value = "";
        timeline.find("");
        timeline.select(null);
        if (slice) {
            show(timeline, slice);
            timeline.reveal(slice);
        } else {
            timeline.status.replaceChildren(absence);
        }
        timeline.stage.focus({ preventScroll: true });
        timeline.stage.parentElement?.scrollIntoView({ block: "nearest" });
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

    /** @param {number} index of the timer whose median call to show */
    toTimer(index) {
        const { name, above } = this.timers[index];
        /** @param {Slice} slice */
        const test = (slice) =>
            above ? slice.timer === index : slice.queue === name && !slice.cause;
        const absence = `This page has no timed call of ${name}.`;
        this.go(test, (slices) => slices[slices.length >> 1], absence);
    }

    /**
     * Shows the longest gap that the cause explains most of.
     * @param {string} queue
     * @param {string} cause
     */
    toIdle(queue, cause) {
        /** @param {Slice} slice */
        const test = (slice) => slice.cause === cause && slice.queue === queue;
        const absence = "This cause is not the largest part of any gap in this page.";
        this.go(test, (slices) => slices.at(-1), absence);
    }
}
