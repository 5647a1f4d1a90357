// Light and dark, and the colours of data.

import { menu } from "./dom.js";
import { Remembered } from "./storage.js";

// Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
export const SKY = "#56b4e9";
export const ORANGE = "#e69f00";
export const GREEN = "#009e73";
export const PINK = "#cc79a7";
export const YELLOW = "#f0e442";
export const BLUE = "#0072b2";
export const RED = "#d55e00";
export const GREY = "#a0a6ad";
export const PALETTE = [SKY, ORANGE, GREEN, PINK, YELLOW, BLUE, RED];

/** @param {string} colour as #rrggbb */
function channels(colour) {
    return [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
}

/**
 * @param {string} colour
 * @param {number} share of white
 */
export function tint(colour, share) {
    const mixed = channels(colour).map((value) => Math.round(value + (255 - value) * share));
    return `#${mixed.map((value) => value.toString(16).padStart(2, "0")).join("")}`;
}

/**
 * The colour of text that is drawn on it.
 * @param {string} colour
 */
export function inkOn(colour) {
    const [red, green, blue] = channels(colour);
    return 0.3 * red + 0.59 * green + 0.11 * blue < 100 ? "#fff" : "#000";
}

/** @param {"text" | "dim" | "line" | "panel" | "stripe" | "accent"} name in page.css */
export function themed(name) {
    return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

/** @param {() => void} repaint */
export function onThemeChange(repaint) {
    document.addEventListener("theme", repaint);
}

/** Applies the theme, and returns the menu that changes it. */
export function themeMenu() {
    const settings = new Remembered([], { theme: "system" });
    const prefersDark = matchMedia("(prefers-color-scheme: dark)");
    function apply() {
        const theme = settings.get("theme");
        const isDark = theme === "system" ? prefersDark.matches : theme === "dark";
        document.documentElement.dataset.theme = isDark ? "dark" : "light";
        document.dispatchEvent(new Event("theme"));
    }
    prefersDark.addEventListener("change", apply);
    apply();
    const choices = ["system", "light", "dark"].map((name) => [name, name]);
    return menu("Theme", choices, settings.get("theme"), (theme) => {
        settings.set("theme", theme);
        apply();
    });
}
