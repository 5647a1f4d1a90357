// The timers of each queue as bars, a pie, or lines over frames.

/** @import {Maybe} from "./data.js" */
/** @import {Part, Timer} from "./tree.js" */
/** @import {Scene} from "./views.js" */
import { addChart, axis, durationAxis, ink, walkFrames } from "./chart.js";
import { button, element, remark, swatch, table } from "./dom.js";
import { duration, percent, shortened } from "./format.js";
import { GREY, PALETTE } from "./theme.js";
import { chartedTimer, partsOf, titleOf } from "./tree.js";

const MAX_BARS = 30;
const BAR_PX = 18;
const MAX_LEGEND_LETTERS = 100;
const NO_COLOUR = "#00000000";

/**
 * Adds a heading for each queue that has time to show.
 * @param {HTMLElement} parent
 * @param {Scene} scene
 * @param {(figure: HTMLElement, queue: Timer, charted: Timer) => void} draw
 */
function forEachQueue(parent, scene, draw) {
    const queues = scene.timers.filter((timer) => !timer.above && timer.weight_ns);
    for (const queue of queues) {
        const charted = chartedTimer(queue);
        const cost = `${duration(queue.weight_ns)} ${scene.perFrame ? "per frame" : "in all"}`;
        const title = charted === queue ? queue.name : `${queue.name} > ${titleOf(charted)}`;
        const figure = element("div", { class: "figure" });
        parent.append(element("h3", {}, title, element("span", { class: "dim" }, cost)), figure);
        draw(figure, queue, charted);
    }
    if (!queues.length) parent.append(remark("There is no GPU time to chart."));
}

/**
 * @param {Scene} scene
 * @param {Part} part
 */
function open(scene, part) {
    if (part.timer) scene.jump.toTimer(part.timer.index);
}

/**
 * The chart's values as text, which is also the way to them by keyboard.
 * @param {Scene} scene
 * @param {string} title
 * @param {(Part & {level?: number})[]} parts
 * @param {number} wholeNs
 */
function legend(scene, title, parts, wholeNs) {
    const rows = parts.map((part) => {
        const text = shortened(part.name, MAX_LEGEND_LETTERS);
        const name = part.timer
            ? button({ class: "link", title: part.name }, () => open(scene, part), text)
            : text;
        const cell = element("div", { class: "name" }, swatch(part.colour), name);
        cell.style.paddingLeft = `${part.level ?? 0}em`;
        return [cell, duration(part.ns), percent(part.ns / wholeNs)];
    });
    return element("div", { class: "legend" }, table([title, "#time", "#share"], rows));
}

/**
 * Options that give each part a tooltip, and open it on a click.
 * @param {Scene} scene
 * @param {(datasetIndex: number, index: number) => Part} partAt
 * @param {number} wholeNs
 */
function pointing(scene, partAt, wholeNs) {
    /** @param {any} item */
    const partOf = (item) => partAt(item.datasetIndex, item.dataIndex ?? item.index);
    /** @param {Part} part */
    const describe = ({ name, ns }) =>
        `${shortened(name, 60)}: ${duration(ns)}, ${percent(ns / wholeNs)}`;
    const tooltip = {
        filter: (/** @type {any} */ item) => partOf(item).name,
        callbacks: { title: () => "", label: (/** @type {any} */ item) => describe(partOf(item)) },
    };
    /** @type {(event: unknown, items: unknown[]) => void} */
    const onClick = (_, items) => {
        // Opening the timeline hides the chart, which Chart.js is still handling the click of.
        if (items.length) setTimeout(open, 0, scene, partOf(items[0]));
    };
    return { plugins: { tooltip }, onClick };
}

/**
 * @param {HTMLElement} parent
 * @param {Scene} scene
 */
export function drawBars(parent, scene) {
    const stacked = scene.settings.get("stacked");
    forEachQueue(parent, scene, (figure, queue, charted) => {
        const wholeNs = queue.weight_ns ?? 0;
        const parts = partsOf(charted, wholeNs, stacked ? PALETTE.length : MAX_BARS);
        const datasets = (stacked ? parts.map((part) => [part]) : [parts]).map((some) => ({
            data: some.map((part) => part.ns),
            backgroundColor: some.map((part) => part.colour),
            borderColor: ink.panel,
            borderWidth: stacked ? 1 : 0,
            maxBarThickness: stacked ? 80 : 36,
        }));
        const labels = stacked ? [""] : parts.map((part) => shortened(part.name, 28));
        const heightPx = Math.max(scene.settings.get("plot_height"), BAR_PX * labels.length);
        const y = axis({ stacked, grid: { display: false } }, { autoSkip: false });
        addChart(figure, `Bars of ${queue.name}`, heightPx, {
            type: "bar",
            data: { labels, datasets },
            options: {
                indexAxis: "y",
                scales: { x: durationAxis({ stacked }), y },
                ...pointing(scene, (set, index) => parts[stacked ? set : index], wholeNs),
            },
        });
        figure.append(legend(scene, "timer", parts, wholeNs));
    });
}

/**
 * The next ring out: each wedge's children, and a gap for the rest of it.
 * @param {Part[]} ring
 * @returns {Part[]}
 */
function ringAround(ring) {
    return ring.flatMap((wedge) => {
        const parts = wedge.timer ? partsOf(wedge.timer, wedge.ns, MAX_BARS) : [wedge];
        return parts.map((part) => (part.timer ? part : { ...part, name: "", colour: NO_COLOUR }));
    });
}

/**
 * @param {HTMLElement} parent
 * @param {Scene} scene
 */
export function drawPie(parent, scene) {
    forEachQueue(parent, scene, (figure, queue, charted) => {
        const gpuNs = queue.weight_ns ?? 0;
        const cpuNs = scene.settings.get("cpu_total") ? (scene.hostNs ?? 0) : 0;
        const wholeNs = Math.max(gpuNs, cpuNs);
        const inner = partsOf(charted, gpuNs, PALETTE.length);
        const withWarmUpNs = (scene.perFrame && queue.gpu_per_frame_ns) || gpuNs;
        const apartNs = Math.min(withWarmUpNs, wholeNs) - gpuNs;
        for (const rest of [
            { name: "(warm-up and one-off work)", ns: apartNs, colour: `${GREY}80` },
            { name: "(idle, or other queues)", ns: wholeNs - gpuNs - apartNs, colour: `${GREY}30` },
        ]) {
            if (rest.ns > 0) inner.push({ ...rest, timer: null });
        }
        // Chart.js draws the first dataset outermost.
        const rings = [inner];
        while (rings.length < scene.settings.get("pie_levels")) {
            const ring = ringAround(rings[0]);
            if (!ring.some((part) => part.timer)) break;
            rings.unshift(ring);
        }
        const datasets = rings.map((ring) => ({
            data: ring.map((part) => part.ns),
            backgroundColor: ring.map((part) => part.colour),
            hoverBackgroundColor: ring.map((part) => part.colour),
            borderColor: ink.panel,
            borderWidth: 1,
            weight: ring === inner ? 2 : 1,
        }));
        figure.classList.add("round");
        addChart(figure, `Pie of ${queue.name}`, scene.settings.get("plot_height"), {
            type: "pie",
            data: { datasets },
            options: pointing(scene, (set, index) => rings[set][index], wholeNs),
        });

        /** @type {(part: Part, level: number) => (Part & {level: number})[]} */
        const listed = (part, level) => {
            const ring = rings[rings.length - 2 - level] ?? [];
            const children = ring.filter((each) => part.timer && each.timer?.above === part.timer);
            return [{ ...part, level }, ...children.flatMap((child) => listed(child, level + 1))];
        };
        const title = `of ${duration(wholeNs)} ${wholeNs === cpuNs ? "on the CPU" : "on the GPU"}`;
        figure.append(legend(scene, title, inner.flatMap((part) => listed(part, 0)), wholeNs));
    });
}

/**
 * A queue's lines, from the bottom up, with a time for each of the frames.
 * @param {Scene} scene
 * @param {Maybe[][]} frames
 * @param {Timer} queue
 */
function seriesOf(scene, frames, queue) {
    /** @param {Timer} timer */
    const timesOf = (timer) => {
        const at = scene.history.timers.indexOf(timer.index);
        return at < 0 ? null : frames.map((row) => row[at + 2] ?? null);
    };
    const totals = timesOf(queue) ?? frames.map(() => null);
    /** @type {{name: string, colour: string, timer: Timer | null, times: Maybe[]}[]} */
    const series = [];
    for (const timer of chartedTimer(queue).children) {
        const times = timesOf(timer);
        if (times) series.push({ name: timer.name, colour: timer.colour, timer, times });
    }
    const rest = totals.map((total, i) =>
        total === null ? null : series.reduce((ns, { times }) => ns - (times[i] ?? 0), total),
    );
    if (rest.some(Boolean)) series.push({ name: "(rest)", colour: GREY, timer: null, times: rest });
    return { series, totals };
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
    const { settings, history } = scene;
    const frames = scene.wholeRun || !history.recent.length ? history.run : history.recent;
    if (!frames.length) {
        parent.append(remark("There are no frames to draw lines over."));
        return;
    }
    const cpuTimes = frames.map((row) => row[1] ?? null);
    /** @param {Timer} queue */
    const peakOf = (queue) => {
        const cpuPeak = settings.get("cpu_line") ? usualPeak(cpuTimes) : 0;
        return Math.max(cpuPeak, usualPeak(seriesOf(scene, frames, queue).totals));
    };
    const queues = history.timers.map((i) => scene.timers[i]).filter((timer) => !timer.above);
    const sharedPeak = settings.get("shared_max_y") ? Math.max(...queues.map(peakOf)) : 0;

    forEachQueue(parent, scene, (figure, queue) => {
        const { series, totals } = seriesOf(scene, frames, queue);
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
                const ns = times[at];
                const text = shortened(name, MAX_LEGEND_LETTERS);
                const cell = element("div", { class: "name", title: name }, swatch(colour), text);
                return [cell, duration(ns), percent(ns === null ? null : ns / (totals[at] ?? 0))];
            });
            rows.unshift(
                ["┄ CPU: the frame", duration(cpuTimes[at]), ""],
                ["GPU: the queue", duration(totals[at]), ""],
            );
            values.replaceChildren(table([`frame ${frames[at][0]}`, "#time", "#share"], rows));
        };
        pick(frames.length - 1);
        walkFrames(chart, pick, (at) => scene.jump.toFrame(frames[at][0] ?? 0));
        figure.append(values);
    });
}
