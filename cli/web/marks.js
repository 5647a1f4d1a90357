// A capture's marks, on the strip of frames and in a list beneath it.

/** @import {Mark} from "./data.js" */
import { element, remark } from "./dom.js";
import { clock, duration } from "./format.js";
import { themed } from "./theme.js";

const LANE_PX = 17;
const BAND_PX = 3;
const MAX_LANES = 3;
const LISTED = 20;

/** @param {Mark} it */
const markTitle = (it) => `mark ${it.mark}${it.name === `${it.mark}` ? "" : ` (${it.name})`}`;

/**
 * A plugin that draws a named band above the bars of each mark, and the room that it needs. Marks
 * that overlap get lanes of their own, as far as those go.
 * @param {Mark[]} marks
 * @param {number[]} frames each bar's, in order
 * @param {number} stride how many frames a bar stands for
 */
export function markBands(marks, frames, stride) {
    /** @param {number} frame */
    const stepOf = (frame) => Math.floor((frame - frames[0]) / stride);
    const steps = frames.map(stepOf);
    /** @type {number[]} the last bar in each */
    const lanes = [];
    const bands = marks
        .map((mark) => ({
            title: markTitle(mark),
            first: steps.findIndex((step) => step >= stepOf(mark.first_frame)),
            last: steps.findLastIndex((step) => step <= stepOf(mark.last_frame)),
        }))
        .filter(({ first, last }) => first >= 0 && last >= first)
        .sort((a, b) => a.first - b.first)
        .map((band) => {
            const free = lanes.findIndex((last) => last < band.first);
            const lane = free >= 0 ? free : Math.min(lanes.length, MAX_LANES - 1);
            lanes[lane] = Math.max(lanes[lane] ?? 0, band.last);
            return { ...band, lane };
        });

    /** @param {any} chart */
    function afterDraw({ ctx, chartArea, scales }) {
        const half = chartArea.width / frames.length / 2;
        const textEnds = lanes.map(() => 0);
        ctx.save();
        ctx.font = `11px ${getComputedStyle(document.body).fontFamily}`;
        ctx.fillStyle = themed("text");
        for (const { title, first, last, lane } of bands) {
            const top = chartArea.top - BAND_PX - 1 - lane * LANE_PX;
            const left = scales.x.getPixelForValue(first) - half;
            const right = scales.x.getPixelForValue(last) + half - 1;
            ctx.fillRect(left, top, Math.max(2, right - left), BAND_PX);
            const textPx = ctx.measureText(title).width;
            const textLeft = Math.max(0, Math.min(left, chartArea.right - textPx));
            if (textLeft < textEnds[lane]) continue;
            ctx.fillText(title, textLeft, top - 3);
            textEnds[lane] = textLeft + textPx + 8;
        }
        ctx.restore();
    }
    return { plugin: { id: "markBands", afterDraw }, heightPx: lanes.length * LANE_PX };
}

/**
 * The strip and the timeline may stop before a mark, so each says how to open it.
 * @param {Mark[]} marks
 */
export function markList(marks) {
    /** @param {Mark} it */
    const lineOf = (it) => {
        const end = it.start_ns === null ? null : it.start_ns + (it.duration_ns ?? 0);
        const time = end === null ? "" : `${duration(it.duration_ns)} up to ${clock(end)}, `;
        const span = `${time}frames ${it.first_frame} to ${it.last_frame}`;
        const way = it.is_chosen ? "this page shows it" : `vklap html --mark ${it.mark} opens it`;
        return remark(`${markTitle(it)}: ${span}; ${way}`);
    };
    const chosen = marks.filter((it) => it.is_chosen);
    const listed = chosen.length ? chosen : marks.slice(-LISTED);
    const earlier = chosen.length ? 0 : marks.length - listed.length;
    const more = earlier > 0 && remark(`marks.csv has ${earlier} earlier marks`);
    return element("div", { class: "marks" }, more, listed.map(lineOf));
}
