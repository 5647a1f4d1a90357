// Builds elements. Text only ever becomes a text node, so a label is never read as markup.

/** @typedef {Node | string | null | false | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | undefined>} attributes
 * @param {(Child | Child[])[]} children
 */
export function element(tag, attributes = {}, ...children) {
    const made = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) {
        if (value !== undefined) made.setAttribute(name, String(value));
    }
    for (const child of children.flat()) {
        if (child) made.append(child);
    }
    return made;
}

/**
 * @param {Parameters<typeof element>[1]} attributes
 * @param {() => void} action
 * @param {Child[]} children
 */
export function button(attributes, action, ...children) {
    const made = element("button", { type: "button", ...attributes }, children);
    made.addEventListener("click", action);
    return made;
}

/**
 * @param {string} label
 * @param {boolean} checked
 * @param {(checked: boolean) => void} change
 */
export function checkbox(label, checked, change) {
    const input = element("input", { type: "checkbox" });
    input.checked = checked;
    input.addEventListener("change", () => change(input.checked));
    return element("label", {}, input, label);
}

/**
 * @param {string} label
 * @param {string[][]} choices each a value and its text
 * @param {string} value
 * @param {(value: string) => void} change
 */
export function menu(label, choices, value, change) {
    const options = choices.map(([key, text]) => element("option", { value: key }, text));
    const select = element("select", {}, options);
    select.value = value;
    select.addEventListener("change", () => change(select.value));
    return element("label", {}, label, select);
}

/**
 * Escape empties it, which not every browser does by itself.
 * @param {string} label
 * @param {(text: string) => void} find
 */
export function searchBox(label, find) {
    const input = element("input", { type: "search", placeholder: "Search", "aria-label": label });
    input.addEventListener("input", () => find(input.value));
    input.addEventListener("keydown", (event) => {
        if (event.key !== "Escape") return;
        event.preventDefault();
        input.value = "";
        find("");
    });
    return input;
}

/** @param {string} colour */
export function swatch(colour) {
    const made = element("span", { class: "swatch" });
    made.style.background = colour;
    return made;
}

/**
 * A bar as long as the share, behind the text.
 * @param {number | null} share
 * @param {string} colour
 * @param {string} text
 */
export function meter(share, colour, text) {
    const made = element("span", { class: "meter" }, text);
    made.style.setProperty("--share", `${100 * Math.min(1, share ?? 0)}%`);
    made.style.setProperty("--colour", colour);
    return made;
}

/**
 * @param {string[]} titles one that starts with # heads a column of numbers
 * @param {Child[][]} rows
 */
export function table(titles, rows) {
    const classes = titles.map((title) => (title.startsWith("#") ? "number" : undefined));
    const heads = titles.map((title, i) =>
        element("th", { class: classes[i], scope: "col" }, title.replace("#", "")),
    );
    const lines = rows.map((cells) =>
        element("tr", {}, cells.map((cell, i) => element("td", { class: classes[i] }, cell))),
    );
    const head = element("thead", {}, element("tr", {}, heads));
    const whole = element("table", {}, head, element("tbody", {}, lines));
    return element("div", { class: "scrolls" }, whole);
}

/** @param {{text: string}[]} items */
export function bullets(items) {
    return element("ul", {}, items.map(({ text }) => element("li", {}, text)));
}

/** @param {Child[]} children */
export function remark(...children) {
    return element("p", { class: "dim" }, children);
}

/**
 * A row of tabs, which the arrow keys walk.
 * @param {string} label
 * @param {string[][]} choices each a key and its text
 * @param {(key: string, isChosen: boolean) => void} show which `select` may ask not to remember
 */
export function tabs(label, choices, show) {
    const buttons = choices.map(([key, text]) =>
        button({ role: "tab", "data-tab": key }, () => select(key), text),
    );
    /** @param {string} key */
    function select(key, isChosen = true) {
        for (const tab of buttons) {
            tab.setAttribute("aria-selected", String(tab.dataset.tab === key));
            tab.tabIndex = tab.dataset.tab === key ? 0 : -1;
        }
        show(key, isChosen);
    }
    const list = element("div", { role: "tablist", "aria-label": label }, buttons);
    list.addEventListener("keydown", (event) => {
        const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
        if (!step) return;
        const at = buttons.findIndex((tab) => tab === event.target);
        const next = buttons[(at + step + buttons.length) % buttons.length];
        next.focus();
        next.click();
    });
    return { list, select };
}
