// The timers of each queue as stacked lines over frames.

/** @import {Lines, Maybe} from "./data.js" */
/** @import {Timer} from "./tree.js" */
/** @import {Scene} from "./views.js" */
import { addChart, axis, durationAxis, ink, walkFrames } from "./chart.js";
import { element, swatch, table } from "./dom.js";
import { duration, percent } from "./format.js";
import { shortener } from "./names.js";
import { GREY, PALETTE } from "./theme.js";
import { MAX_LEGEND_LETTERS, forEachQueue } from "./timer_charts.js";
import { queueOf } from "./tree.js";

/**
 * A queue's lines, from the bottom up, with a time for each of the frames.
 * @param {Scene} scene
 * @param {Lines} lines
 * @param {Timer} queue
 */
function seriesOf(scene, lines, queue) {
    /** @param {Timer} timer */
    const timesOf = (timer) => {
        const at = lines.timers.indexOf(timer.index);
        return lines.rows.map((row) => (at < 0 ? null : (row[at + 2] ?? null)));
    };
    const totals = timesOf(queue);
    const timers = lines.timers
        .map((index) => scene.timers[index])
        .filter((timer) => timer.above && queueOf(timer) === queue)
        .sort((a, b) => a.index - b.index);
    // A timer keeps its colour from the other tabs, unless an earlier line has it.
    const spare = PALETTE.filter((colour) => !timers.some((timer) => timer.colour === colour));
    const unused = new Set(PALETTE);
    const series = timers.map((timer) => ({
        name: timer.name,
        colour: unused.delete(timer.colour) ? timer.colour : (spare.shift() ?? GREY),
        times: timesOf(timer),
    }));
    const rest = totals.map((total, i) =>
        total === null ? null : series.reduce((ns, { times }) => ns - (times[i] ?? 0), total),
    );
    if (rest.some(Boolean)) series.push({ name: "(rest)", colour: GREY, times: rest });
    return { series, totals, charted: timers[0]?.above ?? queue };
}

/**
 * The top of the axis is set by a high percentile, so that one hitch does not flatten the rest.
 * @param {Maybe[]} times
 */
function usualPeak(times) {
    const sorted = times.map((ns) => ns ?? 0).sort((a, b) => a - b);
    return sorted[Math.floor(0.95 * (sorted.length - 1))] || sorted.at(-1) || 0;
}

/**
 * @param {HTMLElement} parent
 * @param {Scene} scene
 */
export function drawLines(parent, scene) {
    const { settings } = scene;
    const { recent, run } = scene.page.history;
    const isWhole = !recent.rows.length || (settings.get("whole_run") && run.rows.length);
    const lines = isWhole ? run : recent;
    const frames = lines.rows;
    const cpuTimes = frames.map((row) => row[1] ?? null);
    /** @param {Timer} queue */
    const peakOf = (queue) => {
        const cpuPeak = settings.get("cpu_line") ? usualPeak(cpuTimes) : 0;
        return Math.max(cpuPeak, usualPeak(seriesOf(scene, lines, queue).totals));
    };
    const queues = lines.timers.map((i) => scene.timers[i]).filter((timer) => !timer.above);
    const sharedPeak = settings.get("shared_max_y") ? Math.max(...queues.map(peakOf)) : 0;
    const queueTimes = queues.map((queue) => seriesOf(scene, lines, queue).totals);
    /** @type {(ns: Maybe, at: number) => string} as in the table, of all queues */
    const share = (ns, at) =>
        percent(ns && ns / queueTimes.reduce((sum, times) => sum + (times[at] ?? NaN), 0));

    /** @type {(figure: HTMLElement, queue: Timer) => void} */
    const draw = (figure, queue) => {
        const { series, totals } = seriesOf(scene, lines, queue);
        const shortened = shortener(series.map(({ name }) => name));
        const common = { pointRadius: frames.length > 1 ? 0 : 3, borderJoinStyle: "round" };
        /** @type {object[]} */
        const datasets = series.map(({ name, colour, times }, i) => ({
            ...common,
            label: name,
            data: times,
            stack: "gpu",
            order: 1,
            borderColor: colour,
            borderWidth: settings.get("gpu_lines") ? 1.5 : 0,
            backgroundColor: `${colour}b0`,
            fill: settings.get("gpu_fills") && (i === 0 ? "origin" : "-1"),
        }));
        if (settings.get("cpu_line")) {
            const line = { borderColor: ink.text, borderWidth: 1.5, borderDash: [5, 3] };
            datasets.push({ ...common, ...line, label: "CPU", data: cpuTimes, stack: "cpu" });
        }
        const max = (sharedPeak || peakOf(queue)) * settings.get("scale_max_y") || undefined;
        const label = `Lines of ${queue.name}. Arrow keys pick a frame, and Enter opens it`;
        const chart = addChart(figure, label, settings.get("plot_height"), {
            type: "line",
            data: { labels: frames.map((row) => row[0]), datasets },
            options: {
                events: [],
                scales: {
                    x: axis({ grid: { display: false } }, { maxTicksLimit: 12 }),
                    y: durationAxis({ stacked: true, max }),
                },
            },
        });

        const values = element("div", { class: "legend", "aria-live": "polite" });
        /** @param {number} at */
        const pick = (at) => {
            const rows = series.map(({ name, colour, times }) => {
                const text = shortened(name, MAX_LEGEND_LETTERS);
                const cell = element("div", { class: "name", title: name }, swatch(colour), text);
                return [cell, duration(times[at]), share(times[at], at)];
            });
            rows.unshift(
                ["┄ CPU: the frame", duration(cpuTimes[at]), ""],
                ["GPU: the queue", duration(totals[at]), share(totals[at], at)],
            );
            values.replaceChildren(table([`frame ${frames[at][0]}`, "#time", "#share"], rows));
        };
        pick(frames.length - 1);
        walkFrames(chart, pick, (at) => scene.jump.toFrame(frames[at][0] ?? 0));
        figure.append(values);
    };
    forEachQueue(parent, scene, draw, (queue) => seriesOf(scene, lines, queue).charted);
}
