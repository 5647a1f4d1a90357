// The timers as a tree, each with the colour that it has in every view.

/** @import {CapturePage, Maybe, TimerRow} from "./data.js" */
import { withShortFormats } from "./names.js";
import { GREY, PALETTE, tint } from "./theme.js";

const SHADES = [0, 0.2, 0.4];

/**
 * @typedef {object} Links
 * @property {number} index
 * @property {boolean} per_frame whether its costs are per frame, and not per call
 * @property {boolean} is_charted whether the charts of its queue show its children
 * @property {Maybe} weight_ns what it adds to a frame or, with no frames, to the run
 * @property {Timer | null} above
 * @property {Timer[]} children
 * @property {string} stored_name as the capture has it; `name` is as it is shown
 * @property {string} hue which it shares with all below it
 * @property {number} shade of the hue
 * @property {string} colour
 * @typedef {TimerRow & Links} Timer
 */

/**
 * A part of a chart: a timer, or what its parent's other time adds up to.
 * @typedef {{name: string, ns: number, colour: string, timer: Timer | null}} Part
 */

/**
 * The colour of the next child of a timer. Its shade differs from its parent's and its neighbours'.
 * @param {Timer | null} above
 */
function colourOf(above) {
    const place = above?.children.length ?? 0;
    const hue = above?.is_charted ? PALETTE[place % PALETTE.length] : (above?.hue ?? GREY);
    const isFirst = !above || above.is_charted || hue === GREY;
    const shade = isFirst ? 0 : (above.shade + 1 + (place % 2)) % SHADES.length;
    return { hue, shade, colour: tint(hue, SHADES[shade]) };
}

/**
 * Siblings with one name have a hash or a number after it in their paths.
 * @param {TimerRow} row
 * @param {Timer | null} above
 */
function shownName({ name, title, path }, above) {
    if (title !== name) return title;
    const last = path.slice(above ? above.path.length + 1 : 0).replace(/\\(.)/g, "$1");
    return withShortFormats(last.startsWith(`${name} `) ? last : name);
}

/** @param {CapturePage} page */
export function linkTimers({ report, charted }) {
    const byFrame = report.summary.cost_per_frame_ns !== null;
    /** @type {Timer[]} */
    const timers = [];
    /** @type {Timer[]} */
    const latestAtDepth = [];
    for (const row of report.timers) {
        const above = latestAtDepth[row.depth - 1] ?? null;
        const perFrame = row.cost_per === "frame";
        const timer = {
            ...row,
            name: shownName(row, above),
            stored_name: row.name,
            index: timers.length,
            per_frame: perFrame,
            is_charted: charted.includes(timers.length),
            weight_ns: !byFrame ? row.gpu_total_ns : perFrame ? row.cost_ns : 0,
            above,
            children: [],
            ...colourOf(above),
        };
        latestAtDepth[row.depth] = timer;
        above?.children.push(timer);
        timers.push(timer);
    }
    return timers;
}

/**
 * The names from below the queue down to the timer.
 * @param {Timer} timer
 * @returns {string}
 */
export function titleOf(timer) {
    return timer.above?.above ? `${titleOf(timer.above)} > ${timer.name}` : timer.name;
}

/**
 * @param {Timer} timer
 * @returns {Timer}
 */
export function queueOf(timer) {
    return timer.above ? queueOf(timer.above) : timer;
}

/**
 * A test of whether a timer has the text, in any letter case: in its name, or in a path that ends
 * in its name. The path may be as the page prints it, `a > b`, or as it is stored, `a/b`.
 * @param {string} text
 */
export function timerMatcher(text) {
    /** @param {string} words */
    const plain = (words) => withShortFormats(words).toLowerCase().replace(/\s*>\s*/g, ">");
    const wanted = plain(text.trim().replace(/ \(self\)$/, ""));
    const typed = text.trim().toLowerCase();
    /** @type {(path: string, parents: string) => boolean} */
    const endsInName = (path, parents) =>
        plain(path).includes(wanted, plain(parents).length - wanted.length + 1);
    /** @param {Timer} timer */
    return ({ name, stored_name: stored, path, above }) => {
        if (stored.toLowerCase().includes(typed) || plain(name).includes(wanted)) return true;
        if (!above || !/[>/]/.test(wanted)) return false;
        const parents = `${above.above ? `${queueOf(above).name} > ` : ""}${titleOf(above)} > `;
        return endsInName(parents + name, parents) || endsInName(path, `${above.path}/`);
    };
}

/**
 * The queue itself, unless one label or pass holds all of its work.
 * @param {Timer} queue
 * @returns {Timer}
 */
export function chartedTimer(queue) {
    return queue.is_charted || !queue.children.length ? queue : chartedTimer(queue.children[0]);
}

/**
 * The costliest children of `parent`, and then the rest of `wholeNs`.
 * @param {Timer} parent
 * @param {number} wholeNs
 * @param {number} limit
 * @returns {Part[]}
 */
export function partsOf(parent, wholeNs, limit) {
    const weighty = parent.children.filter((child) => child.weight_ns);
    /** @type {Part[]} */
    const parts = weighty.slice(0, limit).map((timer) => {
        return { name: timer.name, ns: timer.weight_ns ?? 0, colour: timer.colour, timer };
    });
    const ns = parts.reduce((rest, part) => rest - part.ns, wholeNs);
    const others = weighty.length - parts.length;
    // Each cost was rounded, which can leave a nanosecond over.
    if (ns > parts.length) {
        // Where a chart looks inside a label, the whole also holds what ran beside that label.
        const rest = wholeNs > (parent.weight_ns ?? 0) ? "the rest" : "self";
        const name = others ? `(${others} more, and ${rest})` : `(${rest})`;
        parts.push({ name, ns, colour: GREY, timer: null });
    }
    return parts;
}

/**
 * @param {Timer} timer
 * @returns {number} how many levels lie below it
 */
export function levelsBelow(timer) {
    return timer.children.reduce((most, child) => Math.max(most, 1 + levelsBelow(child)), 0);
}
