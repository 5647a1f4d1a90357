// The page of a Kanata log: its ops as the timeline's rows, and what is wrong in it.

/** @import {KanataOp, KanataPage, KanataStage} from "./data.js" */
/** @import {Model, Row} from "./model.js" */
import { table } from "./dom.js";
import { count } from "./format.js";
import { showTypicalWork } from "./jump.js";
import { beginPage, listPanel, panel } from "./shell.js";
import { GREY, PALETTE, tint } from "./theme.js";
import { Timeline } from "./timeline.js";

const NO_STAGE = "(no stage)";
const STALLS = ["f", "stl", NO_STAGE];
const LABELLED_ROWS = 400;

/**
 * @param {KanataOp} op
 * @param {Map<number, KanataOp>} byId
 * @param {string[]} laneNames
 * @param {(stage: string) => string} colourOf
 * @returns {Row}
 */
function rowOf(op, byId, laneNames, colourOf) {
    const unfinished = !op.retired;
    /** @type {KanataStage} */
    const whole = { ...op, lane: laneNames[0], name: NO_STAGE, unfinished, detail: "" };
    /** @param {number} id */
    const waitedOn = (id) => `Waited on op ${id}: ${byId.get(id)?.label ?? "not in this page"}`;
    const fate = op.flushed ? ", flushed" : op.retired ? "" : ", which never retires";
    /** @type {Row} */
    const row = {
        label: `${op.id}  ${op.label}`,
        start: Infinity,
        end: -Infinity,
        lanes: laneNames.map(() => []),
        execution: null,
        producers: [],
    };
    for (const stage of op.stages.length ? op.stages : [whole]) {
        const { lane, name, start, end, unfinished: isOpen, detail } = stage;
        const details = () => [
            `Op ${op.id}${fate}: ${op.label}`,
            isOpen && `Still open where the log ends, at cycle ${count(end)}`,
            stage !== whole && `Lane ${lane}`,
            ...[...new Set(op.producers)].map(waitedOn),
            ...`${op.detail}\n${detail}`.split("\n"),
        ];
        const isHatched = op.flushed || isOpen;
        const slice = { start, end, name, colour: colourOf(name), isHatched, isOpen, details };
        row.lanes[laneNames.indexOf(lane)].push(slice);
        row.start = Math.min(row.start, start);
        row.end = Math.max(row.end, end);
        // As in Konata, a capital X marks the execution.
        if (name.includes("X")) row.execution = slice;
    }
    return row;
}

/**
 * @param {KanataOp[]} ops
 * @returns {Model}
 */
function kanataModel(ops) {
    const laneNames = [...new Set(ops.flatMap((op) => op.stages.map(({ lane }) => lane)))].sort();
    if (!laneNames.length) laneNames.push("");
    /** @type {Map<string, string>} */
    const legend = new Map();
    /** @param {string} stage */
    const colourOf = (stage) => {
        const round = Math.floor(legend.size / PALETTE.length);
        const next = tint(PALETTE[legend.size % PALETTE.length], (round % 3) / 3);
        const colour = legend.get(stage) ?? (STALLS.includes(stage) ? GREY : next);
        legend.set(stage, colour);
        return colour;
    };
    const byId = new Map(ops.map((op) => [op.id, op]));
    const rows = ops.map((op) => rowOf(op, byId, laneNames, colourOf));
    const rowOfId = new Map(ops.map((op, i) => [op.id, rows[i]]));
    ops.forEach((op, i) => {
        rows[i].producers = op.producers.flatMap((id) => rowOfId.get(id) ?? []);
    });
    return {
        inCycles: true,
        tracks: [],
        rows,
        laneCount: laneNames.length,
        legend,
        frames: new Map(),
        leftOut: [],
        whyPartial: "",
        names: [...legend.keys()],
        labelledRows: LABELLED_ROWS,
    };
}

/** @param {KanataPage} page */
export function showKanata(page) {
    const counts = `ops: ${count(page.op_count)}, problems: ${count(page.problem_count)}`;
    const main = beginPage(page.file, `A Kanata log; ${counts}`);
    showTypicalWork(new Timeline(main, kanataModel(page.ops), "Kanata"));
    const problems = page.problems
        .sort((a, b) => a.line - b.line)
        .map(({ line, text }) => [String(line), text]);
    main.append(
        problems.length ? panel("Problems", table(["#line", "problem"], problems)) : "",
        listPanel("What this page leaves out", page.left_out),
    );
}
