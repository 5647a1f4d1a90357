// The timers as tree tables: what recurs in frames, and what does not.

/** @import {Child} from "./dom.js" */
/** @import {Timer} from "./tree.js" */
/** @import {Scene} from "./views.js" */
import { button, element, meter, table } from "./dom.js";
import { BLANK, amount, asShare, count, duration, percent } from "./format.js";
import { titleOf } from "./tree.js";

// A large tree shows this many siblings until it is asked for the rest.
const LARGE_TREE = 300;
const FIRST_SIBLINGS = 25;

/** @typedef {[string, (timer: Timer) => Child]} Column */

/** @param {Timer} timer */
function shareMeter({ share_pct: pct, colour }) {
    return meter(asShare(pct), colour, percent(asShare(pct)));
}

/**
 * @param {"gpu" | "cpu"} side
 * @returns {Column[]}
 */
function callColumns(side) {
    return /** @type {const} */ (["last", "min", "max", "mean"]).map((figure) => [
        `#${side.toUpperCase()} ${figure}`,
        (timer) => duration(timer[`${side}_${figure}_ns`]),
    ]);
}

/**
 * @param {boolean} perFrame
 * @param {boolean} detailed
 * @returns {Column[]}
 */
function columnsFor(perFrame, detailed) {
    const per = perFrame ? "frame" : "call";
    /** @type {Column} */
    const cost = [`#GPU/${per}`, (timer) => duration(timer.cost_ns)];
    /** @type {Column[]} */
    const brief = [
        perFrame ? cost : ["#total", (timer) => duration(timer.gpu_total_ns)],
        ["#share", shareMeter],
        ["#self", (timer) => duration(timer.self_ns)],
        perFrame ? ["#p95", (timer) => duration(timer.p95_ns)] : cost,
        [`#CPU/${per}`, (timer) => duration(timer.cpu_ns)],
        perFrame
            ? ["#calls/frame", (timer) => amount(timer.calls_per_frame)]
            : ["#calls", (timer) => count(timer.count)],
    ];
    if (!detailed) return brief;
    return [
        ...brief,
        ...callColumns("gpu"),
        ...callColumns("cpu"),
        ["#overlap", (timer) => percent(asShare(timer.overlap_pct))],
        ["#rate", ({ rate_ns: ns, rate_per: unit }) => (ns ? `${duration(ns)}/${unit}` : BLANK)],
    ];
}

/**
 * @param {Scene} scene
 * @param {boolean} perFrame
 */
function treeTable(scene, perFrame) {
    const columns = columnsFor(perFrame, scene.settings.get("detailed"));
    const levels = scene.settings.get("levels") || Infinity;
    const roots = scene.timers.filter(
        (timer) => timer.per_frame === perFrame && timer.above?.per_frame !== perFrame,
    );
    /** @type {Map<Timer, boolean>} */
    const toggled = new Map();
    /** @type {Set<Timer | null>} */
    const unabridged = new Set();
    const holder = element("div", { class: perFrame ? "tree frame-timers" : "tree once-timers" });

    /**
     * @param {number} level
     * @param {Child[]} children
     */
    function indented(level, ...children) {
        const cell = element("div", { class: "name" }, children);
        cell.style.paddingLeft = `${Math.min(level, 24)}em`;
        return cell;
    }

    /**
     * @param {Timer} timer
     * @param {boolean} isOpen
     */
    function twisty(timer, isOpen) {
        const attributes = { class: "twisty", "aria-expanded": isOpen, "aria-label": timer.name };
        return button({ ...attributes, "data-timer": timer.index }, () => {
            toggled.set(timer, !isOpen);
            render(timer);
        });
    }

    /**
     * @param {Timer | null} parent
     * @param {Timer[]} siblings
     * @param {number} level
     * @returns {Child[][]}
     */
    function rowsOf(parent, siblings, level) {
        const isAbridged = scene.timers.length > LARGE_TREE && !unabridged.has(parent);
        const shown = isAbridged ? siblings.slice(0, FIRST_SIBLINGS) : siblings;
        const rows = shown.flatMap((timer) => {
            const children = timer.children.filter((child) => child.per_frame === perFrame);
            const isOpen = toggled.get(timer) ?? level < levels;
            const name = indented(
                level,
                children.length ? twisty(timer, isOpen) : element("span", { class: "twisty" }),
                button(
                    { class: "link", title: `${timer.kind} ${titleOf(timer)}` },
                    () => scene.jump.toTimer(timer.index),
                    parent ? timer.name : titleOf(timer),
                ),
                timer.note && element("span", { class: "badge" }, timer.note),
            );
            const row = [name, ...columns.map(([, cell]) => cell(timer))];
            return isOpen ? [row, ...rowsOf(timer, children, level + 1)] : [row];
        });
        if (shown.length < siblings.length) {
            const showRest = () => {
                unabridged.add(parent);
                render(parent);
            };
            const text = `Show ${count(siblings.length - shown.length)} more`;
            rows.push([indented(level + 1, button({ class: "more" }, showRest, text))]);
        }
        return rows;
    }

    /** @param {Timer | null} focused */
    function render(focused) {
        const first = perFrame ? "frame timers" : scene.hasFrames ? "one-off timers" : "timers";
        const titles = [first, ...columns.map(([title]) => title)];
        holder.replaceChildren(table(titles, rowsOf(null, roots, 0)));
        const toFocus = holder.querySelector(`[data-timer="${focused?.index}"]`);
        if (toFocus instanceof HTMLElement) toFocus.focus();
    }

    if (roots.length) render(null);
    return holder;
}

/**
 * @param {HTMLElement} parent
 * @param {Scene} scene
 */
export function drawTable(parent, scene) {
    parent.append(treeTable(scene, true), treeTable(scene, false));
}
