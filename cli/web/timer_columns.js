// The columns of the timers' tables: those of `vklap report`, and more with "Detailed".

/** @import {Maybe} from "./data.js" */
/** @import {Child} from "./dom.js" */
/** @import {Timer} from "./tree.js" */
/** @import {Scene} from "./views.js" */
import { meter } from "./dom.js";
import { amount, asShare, count, duration, percent } from "./format.js";
import { showOccupancyOf } from "./occupancy.js";

/**
 * @typedef {object} Column
 * @property {string} title
 * @property {(timer: Timer) => Maybe} valueOf by which it sorts
 * @property {(value: Maybe, timer: Timer) => Child} show
 */

/** @type {Record<string, string>} */
const RATE_UNITS = { fragment: "frag", vertex: "vert", invocation: "inv" };

/** @type {(title: string, valueOf: Column["valueOf"], show?: Column["show"]) => Column} */
const column = (title, valueOf, show = duration) => ({ title, valueOf, show });

/**
 * A column that most timers have nothing in.
 * @type {(title: string, valueOf: Column["valueOf"], show?: Column["show"]) => Column}
 */
const sparse = (title, valueOf, show = duration) =>
    column(title, valueOf, (value, timer) => value !== null && show(value, timer));

/** @param {"gpu" | "cpu"} side */
function callColumns(side) {
    return /** @type {const} */ (["last", "min", "max", "mean"]).map((figure) =>
        column(`${side.toUpperCase()} ${figure}`, (timer) => timer[`${side}_${figure}_ns`]),
    );
}

/**
 * @param {Scene} scene
 * @param {Timer[]} timers the table's
 * @param {boolean} perFrame
 * @returns {Column[]} without those that none of the timers has a value in
 */
export function columnsFor({ page, settings }, timers, perFrame) {
    const per = perFrame ? "frame" : "call";
    const isDetailed = settings.get("detailed");
    const cost = column(`GPU/${per}`, (timer) => timer.cost_ns);
    const total = column("total", (timer) => timer.gpu_total_ns);
    const self = column("self", (timer) => timer.self_ns);
    const warmUp = sparse("warm-up", (timer) => timer.warm_up_ns || null);
    const share = column("share", (timer) => asShare(timer.share_pct), (value, timer) =>
        meter(value, timer.colour, percent(value)),
    );
    const calls = perFrame
        ? column("calls/frame", (timer) => timer.calls_per_frame, amount)
        : column("calls", (timer) => timer.count, count);
    /** @param {"p50" | "p95"} name */
    const percentile = (name) =>
        column(name, (timer) => (perFrame || timer.count !== 1 ? timer[`${name}_ns`] : null));
    const spread = [percentile("p50"), percentile("p95")];
    const cpu = column(`CPU/${per}`, (timer) => timer.cpu_ns);
    const isImported = Boolean(page.report.capture.imported_from);
    const cpuTotal = column("CPU total", (timer) => (isImported ? timer.cpu_total_ns : null));
    /** @param {Timer} timer a label would only repeat or blur the rates of the work under it */
    const hasRate = (timer) => isDetailed || !["queue", "label"].includes(timer.kind);
    /** @type {Column["show"]} */
    const showOccupancy = (pct, { pipeline_id: id }) => {
        const shader = page.shaders.find((it) => it.pipeline_id === id && it.occupancy_pct === pct);
        return shader ? showOccupancyOf(shader) : `${pct}%`;
    };
    const columns = [
        ...(perFrame
            ? [cost, share, self, ...spread, cpu, calls, total, warmUp]
            : [total, share, self, calls, cost, warmUp, ...spread, cpuTotal, cpu]),
        sparse("overlap", (timer) => asShare(timer.overlap_pct || null), percent),
        sparse("occupancy", (timer) => timer.occupancy_pct, showOccupancy),
        sparse("rate", (timer) => (hasRate(timer) ? timer.rate_ns : null), (ns, timer) =>
            `${duration(ns)}/${RATE_UNITS[timer.rate_per] ?? timer.rate_per}`,
        ),
        sparse("frag/pixel", (timer) => timer.fragments_per_pixel, amount),
        ...(isDetailed ? [...callColumns("gpu"), ...callColumns("cpu")] : []),
    ];
    return columns.filter(
        ({ valueOf }, i) => i === 0 || timers.some((timer) => valueOf(timer) !== null),
    );
}
