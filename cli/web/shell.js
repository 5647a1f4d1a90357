// What every kind of page has: a header, and sections that are built when they are first shown.

/** @import {Child} from "./dom.js" */
import { bullets, element, tabs } from "./dom.js";
import { themeMenu } from "./theme.js";

/**
 * @param {string} title
 * @param {string} subtitle
 * @returns {HTMLElement} for the page's content
 */
export function beginPage(title, subtitle) {
    document.title = `${title} – vklap`;
    const words = [element("h1", {}, title), element("span", { class: "dim" }, subtitle)];
    const main = element("main");
    document.body.append(element("header", {}, words, themeMenu()), main);
    return main;
}

/**
 * @param {string} title
 * @param {Child[]} children
 */
export function panel(title, ...children) {
    const heading = element("h2", {}, title);
    return element("section", { class: "panel", "aria-label": title }, heading, children);
}

/**
 * A panel that lists the items, if there are any.
 * @param {string} title
 * @param {{text: string}[]} items
 */
export function listPanel(title, items) {
    return items.length ? panel(title, bullets(items)) : "";
}

/**
 * @param {HTMLElement} parent
 * @param {Record<string, [string, (parent: HTMLElement) => void]>} sections by key: title, builder
 * @param {(key: string) => void} remember
 * @returns {(key: string, isChosen?: boolean) => void} shows one
 */
export function addSections(parent, sections, remember) {
    /** @type {Map<string, HTMLElement>} */
    const built = new Map();
    const choices = Object.entries(sections).map(([key, [title]]) => [key, title]);
    const { list, select } = tabs("Sections", choices, (key, isChosen) => {
        if (isChosen) remember(key);
        for (const [other, section] of built) section.hidden = other !== key;
        if (built.has(key)) return;
        const section = element("div", { id: key, role: "tabpanel", class: "section" });
        built.set(key, section);
        parent.append(section);
        sections[key][1](section);
    });
    parent.append(element("nav", {}, list));
    return select;
}
