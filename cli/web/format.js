// Numbers for people to read, to three digits as in the terminal.

/** @import {Maybe} from "./data.js" */

export const BLANK = "-";

/**
 * @param {number} value
 * @param {number} step
 * @param {string[]} units
 * @param {number} exact the unit that shows a whole number without decimals
 */
function scaled(value, step, units, exact = 0) {
    let unit = 0;
    for (; Math.abs(value) >= 999.5 && unit + 1 < units.length; unit++) value /= step;
    const size = Math.abs(value);
    const isWhole = size >= 99.95 || (unit === exact && Number.isInteger(value));
    return value.toFixed(isWhole ? 0 : size >= 9.995 ? 1 : 2) + units[unit];
}

/** @param {Maybe | undefined} ns */
export function duration(ns) {
    if (ns == null) return BLANK;
    return ns === 0 ? "0" : scaled(ns * 1000, 1000, [" ps", " ns", " us", " ms", " s"], 1);
}

/** @param {Maybe | undefined} value */
export function amount(value) {
    if (value == null) return BLANK;
    return value > 0 && value < 0.005 ? "<0.01" : scaled(value, 1000, ["", "k", "M", "G", "T"]);
}

/** @param {Maybe | undefined} value */
export function bytes(value) {
    return value == null ? BLANK : scaled(value, 1024, [" B", " KiB", " MiB", " GiB", " TiB"]);
}

const grouped = new Intl.NumberFormat("en-US");

/** @param {Maybe | undefined} value */
export function count(value) {
    return value == null ? BLANK : grouped.format(value);
}

/** @param {Maybe | undefined} share */
export function percent(share) {
    if (share == null || !Number.isFinite(share)) return BLANK;
    return share > 0 && share < 0.0005 ? "<0.1%" : `${(100 * share).toFixed(1)}%`;
}

/** @param {Maybe} pct from 0 to 100 */
export function asShare(pct) {
    return pct === null ? null : pct / 100;
}

/**
 * @param {number} number
 * @param {string} noun
 */
export function several(number, noun) {
    return `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
}

/**
 * A point in time, with enough digits to tell it from one that is `stepNs` away.
 * @param {number} ns
 * @param {number} stepNs
 */
export function instant(ns, stepNs) {
    const isShort = Math.abs(ns) < 1e9 && stepNs < 1e8;
    const unitNs = isShort ? 1e6 : 1e9;
    const digits = Math.min(9, Math.max(0, Math.ceil(Math.log10(unitNs / stepNs) - 1e-9)));
    return `${(ns / unitNs).toFixed(digits)} ${isShort ? "ms" : "s"}`;
}

/**
 * Minutes and seconds, as `report --at` takes them.
 * @param {number} ns
 */
export function clock(ns) {
    const tenths = Math.floor(ns / 1e8);
    return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}

/** @param {string} name such as shared_memory */
export function inWords(name) {
    return name.replaceAll("_", " ");
}
