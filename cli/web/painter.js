// Draws slices, labels and arrows on one canvas, and remembers where the slices went.

/** @import {Interval, Slice} from "./model.js" */
import { inkOn, themed } from "./theme.js";

const GUTTER_PX = { least: 170, most: 400, margins: 26 };
const LETTER_PX = 6.2;
const LEAST_LETTERS = 7;
const ARROW_HEAD = [[0, 0], [-6, 3], [-6, -3]];

/** @typedef {{slice: Slice, x: number, y: number, width: number, height: number}} Box */
/** @typedef {{x: number, y: number}} Point */

/**
 * What all of the timeline's canvases show.
 * @typedef {object} Viewport
 * @property {number} start
 * @property {number} end
 * @property {number} gutterPx for the names at the left
 * @property {Set<Slice> | null} matches of the search
 * @property {Slice | null} selected
 * @property {(length: number) => string} showLength
 * @property {(text: string, length: number) => string} shortened
 */

/** @param {{label: string}[]} rows */
export function gutterFor(rows) {
    const letters = rows.reduce((longest, { label }) => Math.max(longest, label.length), 0);
    const wanted = Math.round(letters * LETTER_PX) + GUTTER_PX.margins;
    return Math.max(GUTTER_PX.least, Math.min(wanted, GUTTER_PX.most, innerWidth >> 2));
}

function hatching() {
    const tile = new OffscreenCanvas(8, 8);
    const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (tile.getContext("2d"));
    pen.strokeStyle = "#80808058";
    pen.stroke(new Path2D("M-1 9L9-1M-1 1L1-1M7 9L9 7"));
    return tile;
}

export class Painter {
    /**
     * @param {HTMLCanvasElement} canvas
     * @param {Viewport} viewport
     */
    constructor(canvas, viewport) {
        this.canvas = canvas;
        this.viewport = viewport;
        this.left = viewport.gutterPx;
        this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
        this.hatch = this.pen.createPattern(hatching(), "repeat") ?? "";
        /** @type {Box[]} */
        this.boxes = [];
        this.width = 0;
        this.height = 0;
        this.scale = 1;
        this.colours = { text: "", dim: "", line: "", stripe: "", panel: "" };
    }

    /** @param {number} height */
    begin(height) {
        this.canvas.style.height = `${height}px`;
        this.width = this.canvas.clientWidth;
        this.height = height;
        this.canvas.width = Math.round(this.width * devicePixelRatio);
        this.canvas.height = Math.round(height * devicePixelRatio);
        this.scale = (this.width - this.left) / (this.viewport.end - this.viewport.start);
        this.boxes = [];
        const [text, dim, line] = [themed("text"), themed("dim"), themed("line")];
        this.colours = { text, dim, line, stripe: themed("stripe"), panel: themed("panel") };
        this.pen.scale(devicePixelRatio, devicePixelRatio);
        this.pen.font = `11px ${getComputedStyle(this.canvas).fontFamily}`;
        this.pen.textBaseline = "middle";
    }

    /** @param {number} time */
    xOf(time) {
        return this.left + (time - this.viewport.start) * this.scale;
    }

    /** @param {number} x */
    timeAt(x) {
        return this.viewport.start + (x - this.left) / this.scale;
    }

    /**
     * @param {string | CanvasPattern} colour
     * @param {[number, number, number, number]} rectangle
     */
    fill(colour, ...rectangle) {
        this.pen.fillStyle = colour;
        this.pen.fillRect(...rectangle);
    }

    /**
     * Text that is cut to fit.
     * @param {string} text
     * @param {string} colour
     * @param {Point} at
     * @param {number} width
     */
    text(text, colour, { x, y }, width) {
        const needed = this.pen.measureText(text).width;
        const length = Math.floor((text.length * width) / needed) - 1;
        if (needed > width && length < LEAST_LETTERS) return;
        const shown = needed > width ? this.viewport.shortened(text, length) : text;
        this.pen.fillStyle = colour;
        this.pen.fillText(shown, x, y + 0.5, width);
    }

    /**
     * @param {string} name
     * @param {number} y
     */
    label(name, y) {
        this.text(name, this.colours.text, { x: 6, y }, this.left - GUTTER_PX.margins);
    }

    /**
     * Of slices that share a pixel only the first is drawn, unless a later one was searched for.
     * @param {Slice[]} slices in order of their starts
     * @param {number} y
     * @param {number} height
     */
    lane(slices, y, height) {
        const { start, end, matches, selected } = this.viewport;
        let reached = -Infinity;
        let reachedByMatch = -Infinity;
        for (const slice of slices) {
            if (slice.start > end) break;
            if (slice.end < start) continue;
            const x = Math.max(this.left, this.xOf(slice.start));
            const right = Math.min(this.width, this.xOf(slice.end));
            const isMatch = slice === selected || Boolean(matches?.has(slice));
            const covered = isMatch ? reachedByMatch : reached;
            if (right - x < 1 && right < covered && slice !== selected) continue;
            const width = Math.max(1, right - x);
            reached = x + width;
            if (isMatch) reachedByMatch = reached;
            this.pen.globalAlpha = matches && !isMatch ? 0.3 : 1;
            this.box({ slice, x, y, width, height });
        }
        this.pen.globalAlpha = 1;
    }

    /** @param {Box} box */
    box(box) {
        const { slice, x, y, width, height } = box;
        const painted = width > 4 ? width - 1 : width;
        this.boxes.push(box);
        this.fill(slice.colour, x, y, painted, height);
        if (slice.isHatched) this.fill(this.hatch, x, y, painted, height);
        if (width < 26 || height < 11) return;
        const long = `${slice.name}  ${this.viewport.showLength(slice.end - slice.start)}`;
        const fits = this.pen.measureText(long).width <= width - 7;
        const text = fits && !slice.isOpen ? long : slice.name;
        this.text(text, inkOn(slice.colour), { x: x + 4, y: y + height / 2 }, width - 7);
    }

    /** @param {Interval[]} intervals for which the page has no rows */
    shade(intervals) {
        for (const { start, end } of intervals) {
            const x = Math.max(this.left, this.xOf(start));
            const width = Math.min(this.width, this.xOf(end)) - x;
            if (width <= 0) continue;
            this.fill(this.hatch, x, 0, width, this.height);
            const middle = { x: x + width / 2 - 45, y: this.height / 2 };
            if (width > 120) this.text("not in this page", this.colours.text, middle, 110);
        }
    }

    /**
     * @param {Point} from
     * @param {Point} to
     * @param {string} style lines, curves or left
     * @param {boolean} isFaint for one of many
     */
    arrow(from, to, style, isFaint) {
        const { pen } = this;
        const isLeft = style === "left";
        if (isLeft) [from, to] = [from, to].map(({ y }) => ({ x: this.left - 2, y }));
        const distance = Math.abs(to.y - from.y);
        const reach = isLeft ? -Math.min(22, 8 + distance / 8) : Math.min(60, 20 + distance / 3);
        const bent = style !== "lines";
        const last = bent ? { x: to.x - Math.abs(reach), y: to.y } : from;
        pen.save();
        pen.beginPath();
        pen.rect(isLeft ? 0 : this.left, 0, this.width, this.height);
        pen.clip();
        pen.globalAlpha = isFaint ? 0.35 : 1;
        pen.beginPath();
        pen.moveTo(from.x, from.y);
        if (bent) pen.bezierCurveTo(from.x + reach, from.y, last.x, last.y, to.x, to.y);
        else pen.lineTo(to.x, to.y);
        if (isFaint) {
            pen.strokeStyle = this.colours.text;
            pen.stroke();
        } else {
            this.strokeWithRim(1);
            pen.translate(to.x, to.y);
            pen.rotate(Math.atan2(to.y - last.y, to.x - last.x));
            pen.beginPath();
            for (const [x, y] of ARROW_HEAD) pen.lineTo(x, y);
            pen.closePath();
            this.strokeWithRim(1);
            pen.fillStyle = this.colours.text;
            pen.fill();
        }
        pen.restore();
    }

    /**
     * Draws the path so that it shows on a box of any colour.
     * @param {number} width
     */
    strokeWithRim(width) {
        this.pen.strokeStyle = this.colours.panel;
        this.pen.lineWidth = width + 2;
        this.pen.stroke();
        this.pen.strokeStyle = this.colours.text;
        this.pen.lineWidth = width;
        this.pen.stroke();
    }

    /** Outlines the selection, and returns its box if it is on this canvas. */
    finish() {
        const box = this.boxes.find(({ slice }) => slice === this.viewport.selected);
        if (box) {
            this.pen.beginPath();
            this.pen.rect(box.x, box.y, box.width, box.height);
            this.strokeWithRim(2);
        }
        return box;
    }

    /**
     * The topmost slice there, or else one that is too thin to hit exactly.
     * @param {Point} point
     */
    sliceAt({ x, y }) {
        /** @param {number} slack */
        const within = (slack) =>
            this.boxes.findLast((box) => {
                const isAcross = x >= box.x - slack && x <= box.x + box.width + slack;
                return isAcross && y >= box.y && y < box.y + box.height;
            });
        return (within(0) ?? within(3))?.slice ?? null;
    }
}
