// Lays out the timeline's three canvases: the axis, the tracks and the rows.

/** @import {Interval, Model, Row} from "./model.js" */
/** @import {Painter} from "./painter.js" */
import { count, instant } from "./format.js";

const AXIS_PX = 22;
const LANE_PX = 19;
const TRACK_GAP_PX = 7;
const READABLE_ROW_PX = 13;
const MAX_BOLD_ARROWS = 30;
const MAX_ARROWS = 200;

/** @typedef {{lanes: string, arrows: string}} Style */

/**
 * The state of the rows' canvas.
 * @typedef {object} Pane
 * @property {number} heightPx
 * @property {number} scrollPx
 * @property {Row | null} selected the row of the selected box
 * @property {number | null} selectedPx how far down that was last drawn, if it was in view
 * @property {number | null} revealPx how far down to bring it, at the next draw
 */

/**
 * @param {Painter} painter
 * @param {Model} model
 */
export function drawAxis(painter, model) {
    painter.begin(AXIS_PX);
    const { start, end } = painter.viewport;
    const least = Math.max(1, 130 / painter.scale);
    const power = 10 ** Math.floor(Math.log10(least));
    const step = power * ([1, 2, 5].find((factor) => power * factor >= least) ?? 10);
    for (let tick = Math.ceil(start / step); tick * step < end; tick++) {
        const x = Math.round(painter.xOf(tick * step));
        const text = model.inCycles ? count(tick * step + 0) : instant(tick * step, step);
        painter.fill(painter.colours.dim, x, 6, 1, AXIS_PX);
        painter.text(text, painter.colours.dim, { x: x + 4, y: AXIS_PX / 2 }, 120);
    }
    const shown = `${painter.viewport.showLength(end - start)} in view`;
    painter.text(shown, painter.colours.dim, { x: 6, y: AXIS_PX / 2 }, painter.left - 12);
}

/**
 * @param {Painter} painter
 * @param {Row[]} consumers
 * @param {(row: Row) => number | undefined} yOf
 * @param {string} style
 * @returns {number} how many were drawn
 */
function drawArrows(painter, consumers, yOf, style) {
    const pairs = consumers.flatMap((row) => [...new Set(row.producers)].map((it) => [it, row]));
    if (style === "none" || pairs.length > MAX_ARROWS) return 0;
    const isFaint = pairs.length > MAX_BOLD_ARROWS;
    /** @param {number} time far off the canvas, a curve would take long to draw */
    const xOf = (time) => Math.max(-1e4, Math.min(1e4, painter.xOf(time)));
    let drawn = 0;
    for (const [producer, consumer] of pairs) {
        const [fromY, toY] = [yOf(producer), yOf(consumer)];
        if (!producer.execution || !consumer.execution || !fromY || !toY) continue;
        const from = { x: xOf(producer.execution.end), y: fromY };
        painter.arrow(from, { x: xOf(consumer.execution.start), y: toY }, style, isFaint);
        drawn++;
    }
    return drawn;
}

/**
 * @param {Model} model
 * @param {Interval} view
 */
function rowsIn(model, { start, end }) {
    return model.rows.filter((row) => row.start <= end && row.end >= start);
}

/**
 * @param {Painter} painter
 * @param {Model} model
 * @param {Style} style
 */
export function drawTracks(painter, model, style) {
    const heights = model.tracks.map((track) => track.lanes.length * LANE_PX + TRACK_GAP_PX);
    painter.begin(Math.min(8000, heights.reduce((sum, height) => sum + height, 0)));
    /** @type {Map<string | undefined, number>} */
    const middles = new Map();
    let top = 0;
    painter.shade(model.leftOut);
    model.tracks.forEach((track, i) => {
        const y = top + (TRACK_GAP_PX + 1) / 2;
        painter.fill(painter.colours.line, 0, top, painter.width, 1);
        painter.label(track.name, y + LANE_PX / 2);
        track.lanes.forEach((lane, depth) => painter.lane(lane, y + depth * LANE_PX, LANE_PX - 1));
        middles.set(track.name, y + LANE_PX / 2);
        top += heights[i];
    });

    // Within a queue the order is plain to see, and so only the rows have those arrows.
    const waiting = rowsIn(model, painter.viewport).filter((row) => row.producers.length);
    if (waiting.length > MAX_ARROWS) return;
    const consumers = waiting.map((row) => ({
        ...row,
        producers: row.producers.filter(({ onTrack }) => onTrack?.queue !== row.onTrack?.queue),
    }));
    const arrows = style.arrows === "left" ? "none" : style.arrows;
    if (consumers.filter((row) => row.producers.length).length > MAX_BOLD_ARROWS) return;
    drawArrows(painter, consumers, (row) => middles.get(row.onTrack?.queue), arrows);
}

/**
 * Draws the rows that reach into the viewport, with their producers. They shrink to fit, unless
 * they are few, or most are under way at once: zooming would not thin those out, so they scroll.
 * @param {Painter} painter
 * @param {Model} model
 * @param {Style} style
 * @param {Pane} pane whose scroll it limits
 * @returns {{rows: number, arrows: number}} how many there are in view
 */
export function drawRows(painter, model, style, pane) {
    const inView = rowsIn(model, painter.viewport);
    const wanted = new Set(inView.flatMap((row) => [row, ...row.producers]));
    const rows = wanted.size > inView.length ? model.rows.filter((row) => wanted.has(row)) : inView;
    const isSplit = style.lanes === "split";
    const laneCount = isSplit ? model.laneCount : 1;
    const middle = (painter.viewport.start + painter.viewport.end) / 2;
    const atOnce = inView.filter((row) => row.start <= middle && row.end >= middle).length;
    const scrolls = inView.length <= model.labelledRows || 2 * atOnce > inView.length;
    const leastPx = scrolls ? READABLE_ROW_PX : 0;
    const rowPx = Math.max(leastPx, Math.min(laneCount * LANE_PX, pane.heightPx / rows.length));
    painter.begin(pane.heightPx);
    painter.shade(model.leftOut);

    const selectedAt = pane.selected ? rows.indexOf(pane.selected) : -1;
    const selectedTop = selectedAt * rowPx;
    if (selectedAt >= 0 && pane.revealPx !== null) pane.scrollPx = selectedTop - pane.revealPx;
    pane.revealPx = null;
    pane.scrollPx = Math.max(0, Math.min(pane.scrollPx, rows.length * rowPx - pane.heightPx));
    const selectedPx = selectedTop - pane.scrollPx;
    const isInView = selectedAt >= 0 && selectedPx > -rowPx && selectedPx < pane.heightPx;
    pane.selectedPx = isInView ? selectedPx : null;

    const first = Math.floor(pane.scrollPx / rowPx);
    const shown = rows.slice(first, first + Math.ceil(pane.heightPx / rowPx) + 1);
    const lanePx = rowPx / laneCount;
    const boxPx = lanePx > 6 ? lanePx - 1 : Math.max(1, lanePx);
    shown.forEach((row, i) => {
        const y = (first + i) * rowPx - pane.scrollPx;
        if (i % Math.ceil(1 / rowPx) && row !== pane.selected) return;
        const isStriped = rowPx > 6 && (first + i) % 2;
        if (isStriped) painter.fill(painter.colours.stripe, 0, y, painter.width, rowPx);
        if (rowPx >= 11 || row === pane.selected) painter.label(row.label, y + rowPx / 2);
        row.lanes.forEach((lane, at) => painter.lane(lane, isSplit ? y + at * lanePx : y, boxPx));
    });
    if (rowPx < 2) return { rows: rows.length, arrows: 0 };
    const middles = new Map(rows.map((row, i) => [row, i * rowPx - pane.scrollPx + lanePx / 2]));
    const arrows = drawArrows(painter, shown, (row) => middles.get(row), style.arrows);
    return { rows: rows.length, arrows };
}
