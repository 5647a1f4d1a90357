// The timers of each queue as bars or a pie.

/** @import {Part, Timer} from "./tree.js" */
/** @import {Scene} from "./views.js" */
import { addChart, durationAxis, ink, nameAxis } from "./chart.js";
import { button, element, remark, swatch, table } from "./dom.js";
import { duration, percent } from "./format.js";
import { shortener } from "./names.js";
import { GREY, PALETTE } from "./theme.js";
import { chartedTimer, partsOf, titleOf } from "./tree.js";

const MAX_BARS = 30;
const BAR_PX = 18;
export const MAX_LEGEND_LETTERS = 100;
const NO_COLOUR = "#00000000";

/**
 * Adds a heading for each queue that has time to show.
 * @param {HTMLElement} parent
 * @param {Scene} scene
 * @param {(figure: HTMLElement, queue: Timer, charted: Timer) => void} draw
 * @param {(queue: Timer) => Timer} chartedOf the timer whose children are shown
 */
export function forEachQueue(parent, scene, draw, chartedOf = chartedTimer) {
    const queues = scene.timers.filter((timer) => !timer.above && timer.weight_ns);
    for (const queue of queues) {
        const charted = chartedOf(queue);
        const per = scene.perFrame ? "per frame" : "in all";
        const where = charted === queue ? "" : " on the queue";
        const cost = `${duration(queue.weight_ns)} ${per}${where}`;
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
    if (part.timer) scene.jump.toTimer(part.timer);
}

/**
 * The chart's values as text, which is also the way to them by keyboard.
 * @param {Scene} scene
 * @param {[string, string]} titles of the names and of the shares
 * @param {(Part & {level?: number})[]} parts
 * @param {number} wholeNs
 */
function legend(scene, titles, parts, wholeNs) {
    const shortened = shortener(parts.map((part) => part.name));
    const rows = parts.map((part) => {
        const text = shortened(part.name, MAX_LEGEND_LETTERS);
        const name = part.timer
            ? button({ class: "link", title: part.name }, () => open(scene, part), text)
            : text;
        const cell = element("div", { class: "name" }, swatch(part.colour), name);
        cell.style.paddingLeft = `${part.level ?? 0}em`;
        return [cell, duration(part.ns), percent(part.ns / wholeNs)];
    });
    const heads = [titles[0], "#time", `#${titles[1]}`];
    return element("div", { class: "legend" }, table(heads, rows));
}

/**
 * Options that give each part a tooltip, and open it on a click.
 * @param {Scene} scene
 * @param {(datasetIndex: number, index: number) => Part} partAt
 * @param {number} wholeNs
 */
function pointing(scene, partAt, wholeNs) {
    const shortened = shortener(scene.timers.map((timer) => timer.name));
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
    // As in the table, a share is of all queues.
    const { cost_per_frame_ns: frameNs, gpu_total_ns: totalNs } = scene.page.report.summary;
    const wholeNs = frameNs ?? totalNs ?? 0;
    forEachQueue(parent, scene, (figure, queue, charted) => {
        const parts = partsOf(charted, queue.weight_ns ?? 0, stacked ? PALETTE.length : MAX_BARS);
        // The sum of many small timers would dwarf every bar, so only the legend has it.
        const bars = stacked ? parts : parts.slice(0, MAX_BARS);
        const shortened = shortener(bars.map((part) => part.name));
        const datasets = (stacked ? bars.map((part) => [part]) : [bars]).map((some) => ({
            data: some.map((part) => part.ns),
            backgroundColor: some.map((part) => part.colour),
            borderColor: ink.panel,
            borderWidth: stacked ? 1 : 0,
            maxBarThickness: stacked ? 80 : 36,
        }));
        const labels = stacked ? [""] : bars.map((part) => part.name);
        const heightPx = Math.max(scene.settings.get("plot_height"), BAR_PX * labels.length);
        const y = nameAxis((at, letters) => shortened(labels[at], letters), { stacked });
        addChart(figure, `Bars of ${queue.name}`, heightPx, {
            type: "bar",
            data: { labels, datasets },
            options: {
                indexAxis: "y",
                scales: { x: durationAxis({ stacked }), y },
                ...pointing(scene, (set, index) => parts[stacked ? set : index], wholeNs),
            },
        });
        figure.append(legend(scene, ["timer", "share"], parts, wholeNs));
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
        const wedges = inner.flatMap((part) => listed(part, 0));
        figure.append(legend(scene, [title, "of the pie"], wedges, wholeNs));
    });
}
