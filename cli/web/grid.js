// A table of names and numbers that stays quick with thousands of rows. Every row is in the
// document, for the browser's own search, but only the blocks of rows in view are laid out. That
// takes columns whose widths do not depend on their cells.

import { button, element } from "./dom.js";
import { several } from "./format.js";

const BLOCK_ROWS = 40;
const ROW_PX = 23;
const COLUMN_PX = 92;
const LEAST_NAME_PX = 150;
const MOST_NAME_SHARE = 0.4;

export class Grid {
    /**
     * @param {string[]} titles the first is over the names
     * @param {number} namePx what the longest name needs
     * @param {(title: string) => void} sort
     */
    constructor(titles, namePx, sort) {
        this.heads = titles.map((title) =>
            element("th", { scope: "col" }, button({ class: "link" }, () => sort(title), title)),
        );
        this.head = element("thead", {}, element("tr", {}, this.heads));
        this.table = element("table", {}, this.head);
        this.box = element("div", { class: "grid" }, this.table);
        this.more = element("p", { class: "dim more-columns" });
        this.namePx = namePx;
    }

    /** Sizes the names so that the box's edge falls between two columns, and cuts no number. */
    fit() {
        const width = this.box.clientWidth;
        if (!width) return;
        const wanted = Math.max(LEAST_NAME_PX, Math.min(this.namePx, MOST_NAME_SHARE * width));
        const columns = this.heads.length - 1;
        const shown = Math.min(columns, Math.max(1, Math.floor((width - wanted) / COLUMN_PX)));
        const hidden = columns - shown;
        const more = several(hidden, "more column");
        this.more.textContent = hidden ? `Scroll sideways for ${more}` : "";
        const rest = width - shown * COLUMN_PX;
        const namePx = hidden ? rest : Math.min(rest, Math.max(wanted, this.namePx));
        const sizes = { name: namePx, column: COLUMN_PX, spare: rest - namePx };
        for (const [name, px] of Object.entries(sizes)) {
            this.table.style.setProperty(`--${name}`, `${px}px`);
        }
    }

    /**
     * Adds it to an element that is in the document.
     * @param {HTMLElement} parent
     */
    addTo(parent) {
        parent.append(this.more, this.box);
        this.fit();
        // Fitting changes the box's height, which an observer may not do within its own callback.
        new ResizeObserver(() => requestAnimationFrame(() => this.fit())).observe(this.box);
    }

    /**
     * @param {HTMLElement[]} rows
     * @param {string} sortedBy a title
     * @param {boolean} isAscending
     */
    show(rows, sortedBy, isAscending) {
        const order = isAscending ? "ascending" : "descending";
        for (const head of this.heads) head.ariaSort = head.textContent === sortedBy ? order : null;
        for (const block of [...this.table.tBodies]) block.remove();
        for (let at = 0; at < rows.length; at += BLOCK_ROWS) {
            const block = element("tbody", {}, rows.slice(at, at + BLOCK_ROWS));
            block.style.containIntrinsicHeight = `auto ${block.rows.length * ROW_PX}px`;
            this.table.append(block);
        }
        this.more.hidden = this.box.hidden = !rows.length;
    }
}
