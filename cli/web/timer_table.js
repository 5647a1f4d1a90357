// The timers as tree tables, which sort and search: what recurs in frames, and what does not.

/** @import {Column} from "./timer_columns.js" */
/** @import {Timer} from "./tree.js" */
/** @import {Scene} from "./views.js" */
import { button, element, remark, searchBox } from "./dom.js";
import { count } from "./format.js";
import { Grid } from "./grid.js";
import { columnsFor } from "./timer_columns.js";
import { timerMatcher, titleOf } from "./tree.js";

const MAX_INDENT = 12;
const LETTER_PX = 7.5;
const INDENT_PX = 13;
const NAME_MARGIN_PX = 40;
const byName = new Intl.Collator("en", { numeric: true });

/**
 * What a search leaves in view: the timers that it found, with their parents and children.
 * @typedef {{found: Set<Timer>, parents: Set<Timer>, shown: Set<Timer>}} Search
 */

/**
 * @param {Timer[]} timers
 * @param {string} text
 * @returns {Search | null}
 */
function searchFor(timers, text) {
    if (!text.trim()) return null;
    const found = new Set(timers.filter(timerMatcher(text)));
    const shown = new Set(found);
    /** @type {Set<Timer>} */
    const parents = new Set();
    for (const timer of timers) if (timer.above && shown.has(timer.above)) shown.add(timer);
    for (const timer of found) {
        for (let at = timer.above; at && !parents.has(at); at = at.above) parents.add(at);
    }
    return { found, parents, shown: new Set([...shown, ...parents]) };
}

/**
 * @param {Scene} scene
 * @param {Timer} timer
 */
function markOf(scene, { note }) {
    return note && !scene.settings.get("detailed") ? "*" : note;
}

/**
 * @param {Scene} scene
 * @param {Timer} timer
 */
function noteOf(scene, timer) {
    const lines = timer.note.split(" ").map((note) => {
        const gap = scene.page.report.unmeasured.find(({ reason }) => reason === note);
        return gap ? `${note}: ${gap.explanation}` : note;
    });
    return element("span", { class: "note", title: lines.join("\n") }, markOf(scene, timer));
}

class TreeTable {
    /**
     * @param {HTMLElement} parent
     * @param {Scene} scene
     * @param {Timer[]} timers all with costs per frame, or all with costs per call
     */
    constructor(parent, scene, timers) {
        this.scene = scene;
        this.perFrame = timers[0].per_frame;
        /** @type {"frame_order" | "call_order"} */
        this.orderKey = this.perFrame ? "frame_order" : "call_order";
        this.columns = columnsFor(scene, timers, this.perFrame);
        this.roots = timers.filter((timer) => timer.above?.per_frame !== this.perFrame);
        /** @type {Search | null} */
        this.search = null;
        /** @type {Map<Timer, boolean>} folds during a search, which are not remembered */
        this.searchFolds = new Map();
        /** @type {Map<Timer, {row: HTMLElement, twisty: HTMLElement}>} */
        this.built = new Map();

        const once = scene.hasFrames ? "one-off timers" : "timers";
        this.nameTitle = this.perFrame ? "frame timers" : once;
        const titles = [this.nameTitle, ...this.columns.map(({ title }) => title)];
        /** @param {Timer} timer */
        const widthOf = (timer) =>
            LETTER_PX * (this.nameOf(timer) + markOf(scene, timer)).length +
            INDENT_PX * timer.depth;
        const namePx = NAME_MARGIN_PX + Math.max(...timers.map(widthOf));
        this.grid = new Grid(titles, namePx, (title) => this.sort(title));
        this.grid.box.classList.add(this.perFrame ? "frame-timers" : "once-timers");
        this.grid.addTo(parent);
    }

    /** @param {Timer} timer one that hangs from the other table says where */
    nameOf(timer) {
        return timer.above?.per_frame === this.perFrame ? timer.name : titleOf(timer);
    }

    /** @param {Timer} timer */
    childrenOf(timer) {
        return timer.children.filter((child) => child.per_frame === this.perFrame);
    }

    /** The remembered order is a title after + or -. This table may lack that column. */
    order() {
        const order = this.scene.settings.get(this.orderKey);
        const column = this.columns.find(({ title }) => title === order.slice(1));
        if (!column && order.slice(1) !== "name") {
            return { column: this.columns[0], title: this.columns[0].title, isAscending: false };
        }
        return { column, title: column?.title ?? this.nameTitle, isAscending: order[0] === "+" };
    }

    /** @param {string} title */
    sort(title) {
        const now = this.order();
        const isName = title === this.nameTitle;
        const isAscending = title === now.title ? !now.isAscending : isName;
        const order = `${isAscending ? "+" : "-"}${isName ? "name" : title}`;
        this.scene.settings.set(this.orderKey, order);
        this.render();
        this.grid.box.scrollTop = 0;
    }

    /**
     * @param {Column | undefined} column none for the names
     * @param {boolean} isAscending blanks come last either way
     * @returns {(a: Timer, b: Timer) => number}
     */
    comparer(column, isAscending) {
        const sign = isAscending ? 1 : -1;
        if (!column) return (a, b) => sign * byName.compare(this.nameOf(a), this.nameOf(b));
        return (a, b) => {
            const [left, right] = [column.valueOf(a), column.valueOf(b)];
            if (left !== null && right !== null) return sign * (left - right);
            return Number(left === null) - Number(right === null);
        };
    }

    /** @param {Timer} timer */
    toggle(timer) {
        const { row, twisty } = this.rowOf(timer, 0);
        const isOpen = twisty.ariaExpanded !== "true";
        if (this.search) this.searchFolds.set(timer, isOpen);
        else this.scene.folds.set(timer.path, isOpen);
        const before = row.getBoundingClientRect().top;
        this.render();
        this.grid.box.scrollTop += row.getBoundingClientRect().top - before;
        twisty.focus({ preventScroll: true });
    }

    /**
     * @param {Timer} timer
     * @param {number} level
     */
    rowOf(timer, level) {
        const known = this.built.get(timer);
        if (known) return known;
        const twisty = this.childrenOf(timer).length
            ? button({ class: "twisty", "aria-label": timer.name }, () => this.toggle(timer))
            : element("span", { class: "twisty" });
        const gathers = timer.timers > 1 ? `\nGathers ${count(timer.timers)} timers` : "";
        const title = `${timer.kind} ${titleOf(timer)}${gathers}`;
        const open = () => this.scene.jump.toTimer(timer);
        const link = button({ class: "link", title }, open, this.nameOf(timer));
        const name = element("td", {}, twisty, link, timer.note && noteOf(this.scene, timer));
        name.style.paddingLeft = `${Math.min(level, MAX_INDENT) * INDENT_PX}px`;
        const row = element("tr", {}, name);
        for (const { valueOf, show } of this.columns) {
            row.insertCell().append(show(valueOf(timer), timer) || "");
        }
        this.built.set(timer, { row, twisty });
        return { row, twisty };
    }

    render() {
        const { search, scene } = this;
        const levels = scene.settings.get("levels") || Infinity;
        const { column, title, isAscending } = this.order();
        const compare = this.comparer(column, isAscending);
        /** @type {HTMLElement[]} */
        const rows = [];
        /** @type {(siblings: Timer[], level: number) => void} */
        const add = (siblings, level) => {
            const shown = siblings.filter((timer) => !search || search.shown.has(timer));
            for (const timer of shown.sort(compare)) {
                const { row, twisty } = this.rowOf(timer, level);
                row.classList.toggle("found", Boolean(search?.found.has(timer)));
                rows.push(row);
                if (!(twisty instanceof HTMLButtonElement)) continue;
                const isOpen =
                    this.searchFolds.get(timer) ??
                    (search?.parents.has(timer) || (scene.folds.get(timer.path) ?? level < levels));
                twisty.ariaExpanded = String(isOpen);
                if (isOpen) add(this.childrenOf(timer), level + 1);
            }
        };
        add(this.roots, 0);
        this.grid.show(rows, title, isAscending);
    }

    /** @param {Search | null} search */
    filter(search) {
        this.search = search;
        this.searchFolds.clear();
        this.render();
        this.grid.box.scrollTop = 0;
    }
}

/**
 * @param {HTMLElement} parent
 * @param {Scene} scene
 */
export function drawTable(parent, scene) {
    const tally = element("span", { class: "dim tally", "aria-live": "polite" });
    const box = searchBox("Search the timers", find);
    parent.append(element("div", { class: "controls search" }, box, tally));
    const tables = [true, false]
        .map((perFrame) => scene.timers.filter((timer) => timer.per_frame === perFrame))
        .filter((timers) => timers.length)
        .map((timers) => new TreeTable(parent, scene, timers));
    /** @param {string} text */
    function find(text) {
        scene.search = text;
        const search = searchFor(scene.timers, text);
        tally.textContent = search ? `${count(search.found.size)} found` : "";
        for (const table of tables) table.filter(search);
    }
    box.value = scene.search;
    find(scene.search);

    if (scene.timers.some((timer) => markOf(scene, timer) === "*")) {
        parent.append(remark('* Something in this timer went unmeasured. "Detailed" says what.'));
    }
    /** @param {Timer} timer */
    const lacksSpread = (timer) => timer.timers > 1 && timer.cost_ns && timer.p50_ns === null;
    if (!scene.page.report.capture.imported_from && scene.timers.some(lacksSpread)) {
        const why = "Rows that gather several timers have no percentiles without a whole trace.";
        parent.append(remark(why));
    }
}
