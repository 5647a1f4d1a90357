// What the timeline draws, made from a capture's rows.

/** @import {Batch} from "./arrows.js" */
/** @import {CapturePage, Detail} from "./data.js" */
/** @import {Child} from "./dom.js" */
/** @import {Timer} from "./tree.js" */
import { linkBatches } from "./arrows.js";
import { BLANK, bytes, count, duration, inWords } from "./format.js";
import { BLUE, GREEN, GREY, ORANGE, PINK, RED, SKY, YELLOW, tint } from "./theme.js";
import { queueOf, titleOf } from "./tree.js";
import { describeHitch } from "./words.js";

/**
 * One box. `details` gives the lines of its tooltip.
 * @typedef {object} Slice
 * @property {number} start
 * @property {number} end
 * @property {string} name
 * @property {string} colour
 * @property {() => Child[]} details
 * @property {boolean} [isHatched]
 * @property {boolean} [isOpen] if its end is unknown, and `end` only where it is drawn to
 * @property {Timer} [timer]
 * @property {number} [frame] its number
 * @property {string} [cause] of idle time
 * @property {string} [queue]
 */

/**
 * Lanes of slices, each in order of their starts.
 * @typedef {{name: string, lanes: Slice[][]}} Track
 */

/**
 * A batch, or an op of a Kanata log.
 * @typedef {object} Row
 * @property {string} label
 * @property {number} start
 * @property {number} end
 * @property {Slice[][]} lanes
 * @property {Slice | null} execution where arrows leave and enter
 * @property {Slice} [onTrack] the same batch on its queue's track
 * @property {Row[]} producers
 */

/** @typedef {{start: number, end: number}} Interval */

/**
 * @typedef {object} Model
 * @property {boolean} inCycles and not in nanoseconds
 * @property {Track[]} tracks
 * @property {Row[]} rows
 * @property {number} laneCount of a row
 * @property {Map<string, string>} legend the colour of each stage
 * @property {Map<number, Interval>} frames each from its start until its GPU work ends
 * @property {Interval[]} leftOut
 * @property {string} whyPartial a sentence, if there is more to the run than the page has
 * @property {string[]} names that may have to be cut, and must then still differ
 * @property {number} labelledRows up to this many rows in view scroll, and more shrink to fit
 */

const STAGES = { record: SKY, queued: tint(GREY, 0.4), blocked: RED, execute: GREEN };

/** @type {Record<string, string>} */
const CALL_COLOURS = {
    submit: GREEN,
    present: SKY,
    acquire: BLUE,
    wait: tint(GREY, 0.5),
    compile: RED,
    allocation: ORANGE,
};

/** @param {string} cause */
export function causeColour(cause) {
    if (cause === "host_compiling" || cause === "host_allocating") return RED;
    if (cause === "other_queue" || cause === "host_signal") return PINK;
    if (cause === "swapchain" || cause === "host_presenting") return SKY;
    return cause === "unknown" ? GREY : cause === "not_submitted" ? ORANGE : YELLOW;
}

/**
 * @template Key, Value
 * @param {Map<Key, Value[]>} map
 * @param {Key} key
 * @param {Value} value
 */
function addTo(map, key, value) {
    const list = map.get(key);
    if (list) list.push(value);
    else map.set(key, [value]);
}

/** @type {(a: Interval, b: Interval) => number} */
const byStart = (a, b) => a.start - b.start;

/**
 * @param {CapturePage} page
 * @param {Detail} detail
 * @param {Model} model whose `frames` it fills
 * @returns {Slice[]}
 */
function frameSlices(page, detail, model) {
    const hitches = new Map(page.report.hitches.map((hitch) => [hitch.frame, hitch]));
    /** @type {Map<number, (number | null)[]>} */
    const rows = new Map(page.overview.rows.map((row) => [row[0], row]));
    for (const hitch of page.report.hitches) {
        rows.set(hitch.frame, [hitch.frame, hitch.start_ns, hitch.duration_ns, hitch.gpu_busy_ns]);
    }
    for (const row of detail.frames) rows.set(row[0], row);

    return [...rows].map(([frame, [, startNs, durationNs, gpuNs, ...heaps]]) => {
        const start = startNs ?? 0;
        const end = start + (durationNs ?? 0);
        const hitch = hitches.get(frame);
        model.frames.set(frame, { start, end });
        /** @returns {Child[]} */
        const details = () => [
            gpuNs != null && `GPU busy ${duration(gpuNs)}`,
            hitch ? `A hitch; a typical frame takes ${duration(hitch.typical_ns)}` : false,
            hitch && describeHitch(hitch),
            ...heaps.map((used, i) => {
                const isUse = i % 2 === 0 && used !== null;
                return isUse && `Heap ${i / 2}: ${bytes(used)} of ${bytes(heaps[i + 1])}`;
            }),
        ];
        const colour = hitch ? ORANGE : tint(GREY, frame % 2 ? 0.5 : 0.7);
        return { start, end, name: `frame ${frame}`, colour, frame, details };
    });
}

/**
 * @param {Detail} detail
 * @param {string[]} names
 * @returns {Track[]}
 */
function hostTracks(detail, names) {
    /** @type {Map<number, Slice[]>} */
    const threads = new Map();
    for (const row of detail.calls) {
        const [start, durationNs, thread, kind, call, pipeline, submit, size] = row;
        const details = () => [
            `On thread ${thread ?? BLANK}`,
            pipeline != null && `For ${names[pipeline]}`,
            submit != null && `For batch ${submit}`,
            size != null && bytes(size),
        ];
        const colour = CALL_COLOURS[names[kind]] ?? GREY;
        const name = names[call];
        addTo(threads, thread, { start, end: start + durationNs, name, colour, details });
    }
    return [...threads].map(([id, slices]) => ({ name: `thread ${id ?? ""}`, lanes: [slices] }));
}

/**
 * Each queue's timers by depth. The queue's own lane is left to its batches.
 * @param {Detail} detail
 * @param {Timer[]} timers
 * @param {(queue: string) => Track} trackOf
 */
function addSpans(detail, timers, trackOf) {
    /** @type {Slice[][]} */
    const laneOf = [];
    for (const row of detail.spans) {
        const timer = timers[row[0]];
        if (!laneOf[timer.index]) {
            const { lanes } = trackOf(queueOf(timer).stored_name);
            while (lanes.length <= timer.depth) lanes.push([]);
            laneOf[timer.index] = lanes[timer.depth];
        }
        laneOf[timer.index].push(new Span(row, timer));
    }
}

/** A call of a timer. It is a class because there are hundreds of thousands. */
class Span {
    /**
     * @param {number[]} row
     * @param {Timer} source
     */
    constructor(row, source) {
        this.row = row;
        this.timer = source;
        this.name = source.name;
        this.colour = source.colour;
        this.start = row[1];
        this.end = row[1] + row[2];
    }

    details() {
        const [, , , submit, continued, vertices, fragments, invocations, ...launch] = this.row;
        const { kind, gpu_p50_ns: medianNs, timed_count: calls } = this.timer;
        const usual = `Usually ${duration(medianNs)}: the median of ${count(calls)} calls`;
        return [
            `${kind} ${titleOf(this.timer)}`,
            `In batch ${submit}${continued ? ", continued from an earlier one" : ""}`,
            calls === 1 ? "Its only timed call" : medianNs !== null && usual,
            launch.length > 0 && `Launch ${launch.map(count).join(" × ")}`,
            vertices > 0 && `${count(vertices)} vertex invocations`,
            fragments > 0 && `${count(fragments)} fragment invocations`,
            invocations > 0 && `${count(invocations)} compute invocations`,
        ];
    }
}

/** @param {number[]} cells of a batch; one with no command buffers has no times and no note */
function isEmpty(cells) {
    return cells[6] == null && cells[8] == null && cells[13] == null;
}

/**
 * Adds a batch's row, and puts it and the idle time before it on its queue's track.
 * @param {number[]} cells
 * @param {{page: CapturePage, names: string[], trackOf: (queue: string) => Track}} context
 * @param {string[]} waitedOn
 * @returns {Row}
 */
function batchRow(cells, { page, names, trackOf }, waitedOn) {
    const [submit, frame, queueName, thread, submitted, free, start, end, gpuNs] = cells;
    const [recordStart, recordEnd, idleNs, causeName, note] = cells.slice(9);
    const queue = names[queueName];
    const cause = names[causeName];
    const hasFrames = Boolean(page.report.summary.frames);
    const details = () => [
        `Batch ${submit} on ${queue}`,
        `${hasFrames ? `In frame ${frame}, from` : "From"} thread ${thread ?? BLANK}`,
        gpuNs != null && `${duration(gpuNs)} in its timers`,
        waitedOn.length > 0 && `Waited on ${[...new Set(waitedOn)].join(", ")}`,
        idleNs > 0 && `After ${duration(idleNs)} idle: ${page.causes[cause] ?? cause}`,
        note != null && `${start == null ? "Not timed" : "Note"}: ${names[note]}`,
        isEmpty(cells) && "It has no work of its own, and only waits or signals",
    ];
    /** @type {(name: keyof STAGES, from: number, to: number) => Slice[]} */
    const stage = (name, from, to) => {
        const isKnown = from != null && to != null && (to > from || name === "execute");
        return isKnown ? [{ start: from, end: to, name, colour: STAGES[name], details }] : [];
    };
    const [execution = null] = stage("execute", start, end);
    const open = { start: submitted, end: Math.max(submitted, free ?? 0), isOpen: true, details };
    const waiting = start == null
        ? [{ ...open, name: "queued", colour: STAGES.queued }]
        : stage("queued", submitted, start);
    const lanes = [
        [...stage("record", recordStart, recordEnd), ...waiting, ...(execution ? [execution] : [])],
        stage("blocked", submitted, free).map((slice) => ({ ...slice, isHatched: true })),
    ];
    /** @type {Row} */
    const row = {
        label: `${submit}  ${queue}`,
        start: Math.min(recordStart ?? submitted, submitted),
        end: end ?? free ?? submitted,
        lanes,
        execution,
        producers: [],
    };
    if (!execution) return row;

    const [lane] = trackOf(queue).lanes;
    if (idleNs > 0) {
        lane.push({
            start: start - idleNs,
            end: start,
            name: `idle: ${inWords(cause ?? "unknown")}`,
            colour: tint(causeColour(cause), 0.45),
            isHatched: true,
            cause,
            queue,
            details: () => [`Mostly ${page.causes[cause] ?? cause}`, `Before batch ${submit}`],
        });
    }
    row.onTrack = { ...execution, name: `batch ${submit}`, colour: tint(GREY, 0.25), queue };
    lane.push(row.onTrack);
    return row;
}

/**
 * The times between the stretches that the page has rows for.
 * @param {Map<number, Interval>} kept by frame or by batch
 * @param {number} reached where the first gap can start
 */
function gapsBetween(kept, reached) {
    const keys = [...kept.keys()].sort((a, b) => a - b);
    /** @type {Interval[]} */
    const gaps = [];
    keys.forEach((key, i) => {
        const { start, end } = /** @type {Interval} */ (kept.get(key));
        if (key !== keys[i - 1] + 1 && start > reached) gaps.push({ start: reached, end: start });
        reached = Math.max(reached, end);
    });
    return [...gaps, { start: reached, end: Infinity }];
}

/**
 * @param {CapturePage} page
 * @param {Detail} detail
 */
function whyPartial({ report: { capture } }, detail) {
    if (capture.imported_from) return "Another profiler's files have no timeline here.";
    const limit = capture.trace_state === "trace_limit" ? ", at trace_limit_mb" : "";
    if (!detail.is_traced) return `The trace stopped before the run did${limit}.`;
    return detail.is_whole ? "" : "The page has part of the trace; --frames or --time shows more.";
}

/**
 * @param {CapturePage} page
 * @param {Detail} detail
 * @param {Timer[]} timers
 */
export function captureModel(page, detail, timers) {
    /** @type {Model} */
    const model = {
        inCycles: false,
        tracks: [],
        rows: [],
        laneCount: 2,
        legend: new Map(Object.entries(STAGES)),
        frames: new Map(),
        leftOut: [],
        whyPartial: whyPartial(page, detail),
        names: timers.map((timer) => timer.name),
        labelledRows: 0,
    };
    /** @type {Map<string, Track>} */
    const queues = new Map();
    /** @param {string} name */
    const trackOf = (name) => {
        const track = queues.get(name) ?? { name, lanes: [[]] };
        queues.set(name, track);
        return track;
    };
    timers.filter((timer) => !timer.above).forEach((queue) => trackOf(queue.stored_name));
    const names = detail.names.map(({ text }) => text);
    const frames = frameSlices(page, detail, model);
    addSpans(detail, timers, trackOf);

    /** @type {Map<number, string[]>} */
    const waitedOn = new Map();
    /** @type {Map<number, number[]>} */
    const producers = new Map();
    for (const [consumer, producer, other] of detail.waits) {
        if (producer !== null) addTo(producers, consumer, producer);
        addTo(waitedOn, consumer, producer === null ? names[other] : `batch ${producer}`);
    }
    const context = { page, names, trackOf };
    /** @type {Batch[]} */
    const batches = [];
    /** @type {Map<number, Interval>} */
    const kept = new Map();
    for (const [frame, start, length] of detail.frames) {
        kept.set(frame, { start, end: start + length });
    }
    const recordings = new Set();
    for (const cells of detail.batches.sort((a, b) => a[0] - b[0])) {
        // A command buffer that is submitted many times was recorded once.
        const recording = `${cells[9]} ${cells[10]}`;
        if (recordings.has(recording)) cells[10] = cells[9] = cells[4];
        recordings.add(recording);
        const row = batchRow(cells, context, waitedOn.get(cells[0]) ?? []);
        const frame = model.frames.get(cells[1]);
        if (frame) frame.end = Math.max(frame.end, row.end);
        const waits = producers.get(cells[0]) ?? [];
        batches.push({ submit: cells[0], queue: cells[2], isEmpty: isEmpty(cells), waits, row });
        kept.set(cells[detail.by_frame ? 1 : 0], frame ?? row);
        model.rows.push(row);
    }
    linkBatches(batches);

    const threads = hostTracks(detail, names);
    const tracks = [{ name: "frames", lanes: [frames] }, ...queues.values(), ...threads];
    model.tracks = tracks.filter((track) => track.lanes.some((lane) => lane.length));
    for (const track of model.tracks) track.lanes.forEach((lane) => lane.sort(byStart));
    model.leftOut = detail.is_whole ? [] : gapsBetween(kept, page.overview.rows[0]?.[1] ?? 0);
    return model;
}
