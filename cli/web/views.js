// Named views of the timers, side by side. Each has four tabs and their switches.

/** @import {CapturePage, Maybe, ViewSettings} from "./data.js" */
/** @import {Jump} from "./jump.js" */
/** @import {Timer} from "./tree.js" */
import { clear } from "./chart.js";
import { button, checkbox, element, menu, remark, tabs } from "./dom.js";
import { Remembered } from "./storage.js";
import { drawBars, drawPie } from "./timer_charts.js";
import { drawLines } from "./timer_lines.js";
import { drawTable } from "./timer_table.js";
import { levelsBelow } from "./tree.js";
import { programOf } from "./words.js";

/**
 * A view's choices that the settings file has no key for. An order is a column's title after
 * + or -. Lines are over the last frames, unless over the whole run.
 */
const PAGE_CHOICES = { whole_run: false, frame_order: "", call_order: "" };

/**
 * What a tab is drawn from.
 * @typedef {object} Scene
 * @property {Timer[]} timers
 * @property {CapturePage} page
 * @property {boolean} hasFrames
 * @property {boolean} perFrame whether the charts are per frame, which takes work that recurs
 * @property {Maybe} hostNs a mean frame if they are, or else the span of all work
 * @property {string} search of the table
 * @property {Jump} jump
 * @property {Remembered<ViewSettings & typeof PAGE_CHOICES>} settings
 * @property {Remembered<Record<string, boolean | undefined>>} folds by path, whether it is open
 */

/** @type {Record<string, [string, (parent: HTMLElement, scene: Scene) => void]>} */
const TABS = {
    table: ["Table", drawTable],
    bars: ["Bars", drawBars],
    pie: ["Pie", drawPie],
    lines: ["Lines", drawLines],
};

/**
 * @param {string} tab
 * @param {Scene} scene
 * @param {() => void} redraw
 */
function switchesFor(tab, scene, redraw) {
    const { settings } = scene;
    /**
     * @param {string} label
     * @param {"detailed" | "stacked" | "cpu_line" | "gpu_lines" | "gpu_fills" |
     *     "shared_max_y" | "whole_run"} name
     */
    const flag = (label, name) =>
        checkbox(label, settings.get(name), (checked) => {
            settings.set(name, checked);
            redraw();
        });
    /**
     * @param {string} label
     * @param {"levels" | "pie_levels" | "plot_height" | "scale_max_y"} name
     * @param {number[]} usual
     */
    const number = (label, name, usual) => {
        const values = [...new Set([...usual, settings.get(name)])].sort((a, b) => a - b);
        const choices = values.map((value) => [String(value), String(value || "all")]);
        return menu(label, choices, String(settings.get(name)), (value) => {
            settings.set(name, Number(value));
            if (name === "levels") scene.folds.reset();
            redraw();
        });
    };
    const queues = scene.timers.filter((timer) => !timer.above);
    const length = Math.max(1, ...queues.map(levelsBelow));
    const levels = Array.from({ length }, (_, i) => i + 1);
    const height = number("Height", "plot_height", [150, 250, 400, 600]);

    if (tab === "table") {
        return [flag("Detailed", "detailed"), number("Levels", "levels", [0, ...levels])];
    }
    if (tab === "bars") return [flag("Stacked", "stacked"), height];
    if (tab === "pie") {
        const totals = [["true", "the CPU total"], ["false", "the GPU total"]];
        const total = menu("Out of", totals, String(settings.get("cpu_total")), (value) => {
            settings.set("cpu_total", value === "true");
            redraw();
        });
        return [number("Levels", "pie_levels", levels), total, height];
    }
    const [recent, run] = [scene.page.history.recent.rows, scene.page.history.run.rows];
    const hasBoth = recent.length && run.length && run[0][0] !== recent[0][0];
    return [
        flag("CPU line", "cpu_line"),
        flag("GPU lines", "gpu_lines"),
        flag("Fills", "gpu_fills"),
        ...(queues.length > 1 ? [flag("Shared axis", "shared_max_y")] : []),
        ...(hasBoth ? [flag("Whole run", "whole_run")] : []),
        number("Headroom", "scale_max_y", [1, 1.2, 2, 5, 20]),
        height,
    ];
}

/**
 * @param {HTMLElement} parent
 * @param {Scene} scene
 */
function addView(parent, scene) {
    const name = scene.settings.get("name");
    const switches = element("div", { class: "controls" });
    const body = element("div", { role: "tabpanel" });
    const { recent, run } = scene.page.history;
    const choices = Object.entries(TABS)
        .filter(([key]) => key !== "lines" || recent.rows.length || run.rows.length)
        .map(([key, [title]]) => [key, title]);
    const { list, select } = tabs(`Tabs of ${name}`, choices, (tab, isChosen) => {
        const redraw = () => {
            // The page must not scroll while the view is empty.
            body.style.minHeight = `${body.offsetHeight}px`;
            clear(body);
            TABS[tab][1](body, scene);
            body.style.minHeight = "";
        };
        if (isChosen) scene.settings.set("tab", tab);
        switches.replaceChildren(...switchesFor(tab, scene, redraw));
        redraw();
    });
    const bar = element("div", { class: "bar" }, element("h2", {}, name), list, switches);
    parent.append(element("section", { class: "panel view", "aria-label": name }, bar, body));
    const wanted = scene.settings.get("tab");
    select(choices.some(([key]) => key === wanted) ? wanted : "table", false);
}

/**
 * @param {HTMLElement} parent
 * @param {CapturePage} page
 * @param {Timer[]} timers
 * @param {Jump} jump
 */
export function showViews(parent, page, timers, jump) {
    if (!timers.length) {
        parent.append(element("div", { class: "panel" }, remark("No work was measured.")));
        return;
    }
    const { summary } = page.report;
    const hasFrames = Boolean(summary.frames);
    const perFrame = summary.cost_per_frame_ns !== null;
    const hostNs = perFrame ? summary.frame_mean_ns : summary.gpu_span_ns;
    const program = programOf(page.report);
    /** @type {Scene[]} */
    const scenes = page.views.map((view) => ({
        ...{ page, timers, hasFrames, perFrame, hostNs, jump, search: "" },
        settings: new Remembered([program, "view", view.name], { ...view, ...PAGE_CHOICES }),
        folds: new Remembered([program, "folds", view.name], {}),
    }));
    const toggles = element("span", { class: "controls" });
    const grid = element("div", { class: "views" });

    function drawViews() {
        clear(grid);
        for (const scene of scenes) if (scene.settings.get("show")) addView(grid, scene);
    }
    function drawAll() {
        const boxes = scenes.map(({ settings }) =>
            checkbox(settings.get("name"), settings.get("show"), (checked) => {
                settings.set("show", checked);
                drawViews();
            }),
        );
        toggles.replaceChildren(...boxes);
        drawViews();
    }
    function reset() {
        for (const scene of scenes) {
            scene.settings.reset();
            scene.folds.reset();
            scene.search = "";
        }
        drawAll();
    }
    const resetButton = button({}, reset, "Reset views");
    parent.append(element("div", { class: "controls aside" }, "Show", toggles, resetButton), grid);
    drawAll();
}
