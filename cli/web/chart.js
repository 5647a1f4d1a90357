// What all charts share. Chart.js draws them.

import { element } from "./dom.js";
import { duration } from "./format.js";
import { onThemeChange, themed } from "./theme.js";

const MAX_LABEL_LETTERS = 70;

/** @type {any} */
const Chart = /** @type {any} */ (globalThis).Chart;

/** The theme's colours, as functions that a chart calls whenever it is updated. */
export const ink = { text: () => themed("text"), panel: () => themed("panel") };

/**
 * @param {object} options of a Chart.js scale
 * @param {object} ticks
 */
export function axis(options = {}, ticks = {}) {
    return {
        grid: { color: () => themed("line"), drawBorder: false },
        ticks: { color: () => themed("dim"), maxRotation: 0, ...ticks },
        ...options,
    };
}

/** @param {object} options */
export function durationAxis(options = {}) {
    /** @param {number} ns */
    const callback = (ns) => duration(ns).replace(/\.0+ /, " ");
    const ticks = { callback, maxTicksLimit: 7, includeBounds: false };
    return axis({ beginAtZero: true, ...options }, ticks);
}

/**
 * The axis of bars' names. Chart.js clips a label that takes over about half of the chart.
 * @param {(index: number, letters: number) => string | string[]} labelAt no longer than that
 * @param {object} options
 */
export function nameAxis(labelAt, options = {}) {
    /** @type {(this: any, index: number) => string | string[]} */
    const callback = function (index) {
        return labelAt(index, Math.min(MAX_LABEL_LETTERS, Math.floor(this.chart.width / 16)));
    };
    return axis({ grid: { display: false }, ...options }, { autoSkip: false, callback });
}

/**
 * Makes a chart at the end of `parent`, which must be in the document.
 * @param {HTMLElement} parent
 * @param {string} label
 * @param {number} heightPx
 * @param {{type: string, data: object, options: object, plugins?: object[]}} configuration
 * @returns {any} the Chart
 */
export function addChart(parent, label, heightPx, configuration) {
    const canvas = element("canvas", { role: "img", "aria-label": label });
    const box = element("div", { class: "plot" }, canvas);
    box.style.height = `${heightPx}px`;
    parent.append(box);
    return new Chart(canvas, configuration);
}

/**
 * Empties an element, and frees the charts in it.
 * @param {HTMLElement} parent
 */
export function clear(parent) {
    for (const canvas of parent.querySelectorAll("canvas")) Chart.getChart(canvas)?.destroy();
    parent.replaceChildren();
}

/**
 * Lets the pointer and the keys pick one of a chart's frames, and open it.
 * @param {any} chart
 * @param {(index: number) => void} pick
 * @param {(index: number) => void} open
 */
export function walkFrames(chart, pick, open) {
    const last = chart.data.labels.length - 1;
    let picked = last;
    /** @param {number} index */
    function move(index) {
        picked = chart.$picked = Math.max(0, Math.min(last, Math.round(index)));
        pick(picked);
        chart.draw();
    }
    /** @type {HTMLCanvasElement} */
    const canvas = chart.canvas;
    /** @param {MouseEvent} event */
    const point = (event) => move(chart.scales.x.getValueForPixel(event.offsetX));
    canvas.tabIndex = 0;
    canvas.classList.add("clickable");
    canvas.addEventListener("pointermove", point);
    canvas.addEventListener("click", (event) => {
        point(event);
        open(picked);
    });
    canvas.addEventListener("keydown", (event) => {
        const to = { ArrowLeft: picked - 1, ArrowRight: picked + 1, Home: 0, End: last }[event.key];
        if (to !== undefined) move(to);
        else if (event.key === "Enter") open(picked);
        else return;
        event.preventDefault();
    });
}

/** @param {any} chart */
function markPickedFrame(chart) {
    if (chart.$picked === undefined) return;
    const { top, height } = chart.chartArea;
    chart.ctx.fillStyle = themed("text");
    chart.ctx.fillRect(Math.round(chart.scales.x.getPixelForValue(chart.$picked)), top, 1, height);
}

Chart.register({ id: "pickedFrame", afterDraw: markPickedFrame });
Chart.defaults.animation = false;
Chart.defaults.maintainAspectRatio = false;
Chart.defaults.plugins.legend.display = false;
Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
Chart.defaults.font.size = 11;
onThemeChange(() => Object.values(Chart.instances).forEach((chart) => chart.update()));
