// The timeline: its controls, and what the pointer and the keys do to it.

/** @import {Interval, Model, Slice} from "./model.js" */
/** @import {Point, Viewport} from "./painter.js" */
/** @import {Pane} from "./panes.js" */
/** @import {Timer} from "./tree.js" */
import { button, element, menu, remark, searchBox, swatch } from "./dom.js";
import { count, duration, instant } from "./format.js";
import { shortener } from "./names.js";
import { Painter, gutterFor } from "./painter.js";
import { drawAxis, drawRows, drawTracks } from "./panes.js";
import { Remembered } from "./storage.js";
import { onThemeChange } from "./theme.js";
import { timerMatcher } from "./tree.js";

const ZOOM_STEP = 1.5;
const DRAG_MIN_PX = 4;
const STYLE = { lanes: "overlaid", arrows: "curves" };
const HELP =
    "Drag or ← → to pan, ↑ ↓ to scroll. Wheel or + − to zoom, 0 for all. " +
    "J K select the next or previous box, and Enter or a double click zooms to it. / searches.";

/** @param {Model} model */
function lanesOf(model) {
    return [...model.tracks, ...model.rows].flatMap((each) => each.lanes);
}

/** @param {Model} model */
function extentOf(model) {
    const extent = { start: Infinity, end: -Infinity };
    for (const lane of lanesOf(model)) {
        for (const slice of lane) {
            extent.start = Math.min(extent.start, slice.start);
            extent.end = Math.max(extent.end, slice.end);
        }
    }
    return extent.start < extent.end ? extent : { start: 0, end: 1 };
}

export class Timeline {
    /**
     * @param {HTMLElement} parent in the document
     * @param {Model} model
     * @param {string} program for which the reader's choices are kept
     */
    constructor(parent, model, program) {
        this.model = model;
        this.extent = extentOf(model);
        this.settings = new Remembered([program, "timeline"], STYLE);
        /** @param {number} length */
        const cycles = (length) => `${count(Math.round(length))} cycle${length === 1 ? "" : "s"}`;
        const showLength = model.inCycles ? cycles : duration;
        const shortened = shortener([...model.names, ...model.tracks.map(({ name }) => name)]);
        const gutterPx = gutterFor(model.inCycles ? model.rows : []);
        const style = { showLength, shortened, gutterPx };
        /** @type {Viewport} */
        this.viewport = { ...this.extent, matches: null, selected: null, ...style };
        /** @type {Slice[]} */
        this.found = [];
        const heightPx = model.tracks.length ? 180 : Math.max(300, innerHeight - 290);
        /** @type {Pane} */
        this.pane = { heightPx, scrollPx: 0, selected: null, selectedPx: null, revealPx: null };
        this.isDue = false;

        this.axis = new Painter(element("canvas", { class: "axis" }), this.viewport);
        this.tracks = new Painter(element("canvas", { class: "tracks" }), this.viewport);
        this.rows = new Painter(element("canvas", { class: "rows" }), this.viewport);
        this.trackPane = element("div", { class: "track-pane", tabindex: -1 }, this.tracks.canvas);
        this.stage = element(
            "div",
            { class: "stage", tabindex: 0, role: "application", "aria-label": `Timeline. ${HELP}` },
            [this.axis.canvas, this.trackPane, this.legend(), this.rows.canvas],
        );
        this.tooltip = element("div", { class: "tooltip", role: "tooltip", hidden: "" });
        this.status = element("p", { class: "status", "aria-live": "polite" });
        this.tally = element("span", { class: "dim tally", "aria-live": "polite" });
        this.search = searchBox("Search the timeline", (text) => this.find(text));
        const parts = [this.controls(), this.stage, this.status, remark(HELP), this.tooltip];
        parent.append(element("div", { class: "panel timeline" }, parts));

        for (const painter of [this.axis, this.tracks, this.rows]) this.listenToPointer(painter);
        this.stage.addEventListener("keydown", (event) => this.press(event));
        new ResizeObserver(() => this.redraw()).observe(this.stage);
        onThemeChange(() => this.redraw());
    }

    legend() {
        const keys = [...this.model.legend].map(([name, colour]) =>
            element("span", {}, swatch(colour), name),
        );
        const title = element("b", {}, this.model.inCycles ? "Stages" : "Batches");
        return element("div", { class: "controls key" }, title, keys.slice(0, 24));
    }

    controls() {
        /** @type {(label: string, name: "lanes" | "arrows", choices: string[][]) => HTMLElement} */
        const setting = (label, name, choices) =>
            menu(label, choices, this.settings.get(name), (value) => {
                this.settings.set(name, value);
                this.redraw();
            });
        /** @param {string[]} words */
        const plain = (...words) => words.map((word) => [word, word]);
        this.search.addEventListener("keydown", (event) => {
            if (event.key === "Enter") this.nextMatch(event.shiftKey ? -1 : 1);
            if (event.key === "Escape") this.stage.focus();
        });
        return element("div", { class: "controls" }, [
            button({ "aria-label": "Zoom in" }, () => this.zoom(1 / ZOOM_STEP), "+"),
            button({ "aria-label": "Zoom out" }, () => this.zoom(ZOOM_STEP), "−"),
            button({}, () => this.frame(this.extent), "All"),
            setting("Lanes", "lanes", plain("overlaid", "split")),
            setting("Arrows", "arrows", [
                ...plain("curves", "lines"),
                ["left", "at the left edge"],
                ["none", "none"],
            ]),
            this.search,
            button({ "aria-label": "Previous match" }, () => this.nextMatch(-1), "‹"),
            button({ "aria-label": "Next match" }, () => this.nextMatch(1), "›"),
            this.tally,
        ]);
    }

    redraw() {
        if (this.isDue) return;
        this.isDue = true;
        requestAnimationFrame(() => {
            this.isDue = false;
            this.draw();
        });
    }

    draw() {
        if (this.stage.clientWidth <= this.viewport.gutterPx) return;
        const style = { lanes: this.settings.get("lanes"), arrows: this.settings.get("arrows") };
        drawTracks(this.tracks, this.model, style);
        // The tracks may have a scroll bar, and all three must share one scale.
        const width = `${this.trackPane.clientWidth}px`;
        this.axis.canvas.style.width = this.rows.canvas.style.width = width;
        drawAxis(this.axis, this.model);
        const counts = drawRows(this.rows, this.model, style, this.pane);
        const selected = [this.rows, this.tracks].filter((painter) => painter.finish()).length;
        const { start, end } = this.viewport;
        Object.assign(this.stage.dataset, { start, end, selected, ...counts });
    }

    /**
     * @param {number} start
     * @param {number} length
     */
    show(start, length) {
        const { extent } = this;
        this.viewport.start = Math.max(
            extent.start - length / 2,
            Math.min(start, extent.end - length / 2),
        );
        this.viewport.end = this.viewport.start + length;
        // Which rows there are changes with the view, so the selected one is held where it is.
        this.pane.revealPx ??= this.pane.selectedPx;
        this.tooltip.hidden = true;
        this.redraw();
    }

    /** @param {number} length */
    limited(length) {
        const least = this.model.inCycles ? 4 : 50;
        return Math.max(least, Math.min(length, 2 * (this.extent.end - this.extent.start)));
    }

    /**
     * Shows the interval, and a share of its length on each side.
     * @param {Interval} interval
     */
    frame({ start, end }, margin = 0.02) {
        const length = this.limited((end - start) * (1 + 2 * margin));
        this.show((start + end - length) / 2, length);
    }

    /** @param {number} share of what is in view */
    pan(share) {
        const length = this.viewport.end - this.viewport.start;
        this.show(this.viewport.start + share * length, length);
    }

    /** How far across the selected box comes nearest to the middle, if it is in view. */
    shareOfSelected() {
        const { start, end, selected } = this.viewport;
        if (!selected || selected.end < start || selected.start > end) return null;
        const nearest = Math.max(selected.start, Math.min((start + end) / 2, selected.end));
        return (nearest - start) / (end - start);
    }

    /**
     * @param {number} factor
     * @param {number} share how far across the point lies that stays where it is
     */
    zoom(factor, share = this.shareOfSelected() ?? 0.5) {
        const { start, end } = this.viewport;
        const length = this.limited((end - start) * factor);
        this.show(start + share * (end - start - length), length);
    }

    /**
     * @param {Painter} painter
     * @param {number} px
     */
    scroll(painter, px) {
        if (painter !== this.rows) this.trackPane.scrollTop += px;
        else if (this.pane.revealPx === null) this.pane.scrollPx += px;
        else this.pane.revealPx -= px;
        this.redraw();
    }

    /** @param {Slice} slice */
    describe(slice) {
        const length = slice.end - slice.start;
        const start = this.model.inCycles
            ? `cycle ${count(slice.start)}`
            : instant(slice.start, Math.min(1e6, length ? Math.max(1, length / 10) : 1e3));
        const shown = slice.isOpen ? "length unknown" : this.viewport.showLength(length);
        const title = element("b", {}, `${slice.name}: ${shown}`);
        const lines = [...slice.details(), `Starts at ${start}`].filter(Boolean);
        return [title, ...lines.map((line) => element("span", {}, " ", line))];
    }

    /** @param {Slice | null} slice */
    select(slice) {
        this.viewport.selected = slice;
        const row = slice && this.model.rows.find(({ lanes }) => lanes.flat().includes(slice));
        Object.assign(this.pane, { selected: row ?? null, selectedPx: null, revealPx: null });
        this.status.replaceChildren(...(slice ? this.describe(slice) : []));
        this.redraw();
    }

    /**
     * Selects a slice, and scrolls the tracks to it.
     * @param {Slice} slice
     */
    reveal(slice) {
        this.select(slice);
        this.pane.revealPx = this.pane.heightPx / 2;
        this.draw();
        const box = this.tracks.boxes.find((each) => each.slice === slice);
        if (box) this.trackPane.scrollTop = box.y - this.trackPane.clientHeight / 2;
    }

    /** @param {number} step through the boxes in view, lane by lane */
    selectNext(step) {
        const slices = [...this.tracks.boxes, ...this.rows.boxes].map((box) => box.slice);
        const at = slices.findIndex((slice) => slice === this.viewport.selected);
        const next = slices.at((at < 0 && step < 0 ? -1 : at + step) % slices.length);
        if (next) this.reveal(next);
    }

    /** Ends the search and the selection. */
    clear() {
        this.search.value = "";
        this.find("");
        this.select(null);
    }

    /** @param {string} text which a slice's name, its timer's path or its row's label has */
    find(text) {
        const wanted = text.trim().toLowerCase();
        /** @param {string} name */
        const has = (name) => name.toLowerCase().includes(wanted);
        const matches = timerMatcher(text);
        /** @type {Map<Timer, boolean>} */
        const judged = new Map();
        /** @param {Slice} slice */
        const isMatch = ({ name, timer }) => {
            if (!timer) return has(name);
            if (!judged.has(timer)) judged.set(timer, matches(timer));
            return judged.get(timer);
        };
        const inTracks = () =>
            this.model.tracks.flatMap(({ lanes }) => lanes.flat().filter(isMatch));
        const inRows = () =>
            this.model.rows.flatMap((row) => {
                const slices = row.lanes.flat();
                if (has(row.label)) return row.execution ?? slices.slice(0, 1);
                return slices.filter(({ name }) => has(name));
            });
        this.found = wanted ? [...inTracks(), ...inRows()].sort((a, b) => a.start - b.start) : [];
        this.viewport.matches = wanted ? new Set(this.found) : null;
        this.tally.textContent = wanted ? `${count(this.found.length)} found` : "";
        this.redraw();
    }

    /** @param {number} step */
    nextMatch(step) {
        const { found, viewport } = this;
        if (!found.length) return;
        const current = found.findIndex((slice) => slice === viewport.selected);
        const firstInView = Math.max(0, found.findIndex((slice) => slice.end >= viewport.start));
        const at = current < 0 ? firstInView : (current + step + found.length) % found.length;
        const slice = found[at];
        const share = (slice.end - slice.start) / (viewport.end - viewport.start);
        const length = viewport.end - viewport.start;
        if (share > 0.9 || share < 0.005) this.frame(slice, 4);
        else if (slice.start < viewport.start || slice.end > viewport.end) {
            this.show((slice.start + slice.end - length) / 2, length);
        }
        this.reveal(slice);
        this.tally.textContent = `${count(at + 1)} of ${count(found.length)}`;
    }

    /** @param {KeyboardEvent} event */
    press(event) {
        const { selected } = this.viewport;
        /** @param {number} px */
        const scroll = (px) => [this.tracks, this.rows].forEach((each) => this.scroll(each, px));
        /** @type {[string, () => unknown][]} */
        const keys = [
            ["arrowleft a", () => this.pan(-0.2)],
            ["arrowright d", () => this.pan(0.2)],
            ["arrowup", () => scroll(-40)],
            ["arrowdown", () => scroll(40)],
            ["+ = w", () => this.zoom(1 / ZOOM_STEP)],
            ["- s", () => this.zoom(ZOOM_STEP)],
            ["0 home", () => this.frame(this.extent)],
            ["j", () => this.selectNext(1)],
            ["k", () => this.selectNext(-1)],
            ["enter", () => selected && this.frame(selected, 0.1)],
            ["escape", () => this.clear()],
            ["/", () => this.search.focus()],
        ];
        const binding = keys.find(([names]) => names.split(" ").includes(event.key.toLowerCase()));
        if (!binding || event.ctrlKey || event.metaKey || event.altKey) return;
        event.preventDefault();
        binding[1]();
    }

    /**
     * @param {Slice | null} slice
     * @param {Point} pointer in the window
     */
    hover(slice, pointer) {
        const { tooltip } = this;
        tooltip.hidden = !slice;
        if (!slice) return;
        tooltip.replaceChildren(...this.describe(slice));
        /** @type {(at: number, size: number, room: number) => string} */
        const beside = (at, size, room) =>
            `${Math.max(0, at + size + 30 > room ? at - size - 14 : at + 14)}px`;
        tooltip.style.left = beside(pointer.x, tooltip.offsetWidth, innerWidth);
        tooltip.style.top = beside(pointer.y, tooltip.offsetHeight, innerHeight);
    }

    /** @param {Painter} painter */
    listenToPointer(painter) {
        const { canvas } = painter;
        /** @param {MouseEvent} event */
        const sliceAt = (event) => painter.sliceAt({ x: event.offsetX, y: event.offsetY });
        const plotPx = () => painter.width - painter.left;
        /** @type {Point | null} */
        let held = null;
        let isDrag = false;

        canvas.addEventListener("pointerdown", (event) => {
            if (event.button !== 0) return;
            canvas.setPointerCapture(event.pointerId);
            [held, isDrag] = [{ x: event.clientX, y: event.clientY }, false];
        });
        canvas.addEventListener("pointermove", (event) => {
            const at = { x: event.clientX, y: event.clientY };
            if (!held) {
                this.hover(sliceAt(event), at);
            } else if (isDrag || Math.hypot(at.x - held.x, at.y - held.y) >= DRAG_MIN_PX) {
                this.pan((held.x - at.x) / plotPx());
                this.scroll(painter, held.y - at.y);
                [held, isDrag] = [at, true];
            }
        });
        canvas.addEventListener("lostpointercapture", () => (held = null));
        canvas.addEventListener("pointerleave", () => (this.tooltip.hidden = true));
        canvas.addEventListener("click", (event) => {
            if (!isDrag) this.select(sliceAt(event));
            this.stage.focus({ preventScroll: true });
        });
        canvas.addEventListener("dblclick", (event) => {
            const slice = sliceAt(event);
            if (slice) this.frame(slice, 0.1);
        });
        /** @param {WheelEvent} event */
        const turn = (event) => {
            // Over the names, the wheel scrolls as it does anywhere else.
            if (event.offsetX < painter.left) return;
            event.preventDefault();
            const unitPx = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 33;
            const share = (event.offsetX - painter.left) / plotPx();
            this.pan((event.deltaX * unitPx) / plotPx());
            this.zoom(ZOOM_STEP ** ((event.deltaY * unitPx) / 200), share);
        };
        canvas.addEventListener("wheel", turn, { passive: false });
    }
}
