// The GPU's clock, temperature and power, under the strip of frames and in step with it.

/** @import {CapturePage, Maybe, Sensors, Stretch} from "./data.js" */
import { addChart, axis, walkFrames } from "./chart.js";
import { element, remark, swatch } from "./dom.js";
import { asShare, clock, count, percent, several } from "./format.js";
import { GREEN, PINK, RED, SKY } from "./theme.js";

const HEIGHT_PX = 54;
const TIME_AXIS_PX = 22;
const STRETCHES_SHOWN = 3;
const THROTTLED = `${RED}40`;

/** Each line's cell in a row of `sensor_rows`, and what to divide that by. */
const LINES = [
    { name: "clock", cell: 2, unit: "MHz", per: 1, colour: SKY },
    { name: "temperature", cell: 3, unit: "°C", per: 1, colour: PINK },
    { name: "power", cell: 4, unit: "W", per: 1000, colour: GREEN },
];

/** @param {Pick<Stretch, "first_ns" | "last_ns">} it */
function when({ first_ns: first, last_ns: last }) {
    return first === last ? `at ${clock(first)}` : `from ${clock(first)} to ${clock(last)}`;
}

/**
 * @param {Stretch[]} longest
 * @param {number} all
 */
function listed(longest, all) {
    const texts = longest
        .slice(0, STRETCHES_SHOWN)
        .map((it) => `${when(it)}${it.clock_mhz ? ` (${count(it.clock_mhz)} MHz)` : ""}`);
    const more = all - texts.length;
    return `${texts.join(", ")}${more ? `, and ${count(more)} more` : ""}`;
}

/** @param {Sensors} it */
function findings(it) {
    const reasons = it.throttle.split(" ").join(" and ");
    const by = `Throttled by ${reasons.replace("other", "an unnamed limit")}`;
    const share = `${percent(asShare(it.throttled_pct))} of the samples under load`;
    const moved = `The clock moved from the run's usual ${count(it.usual_clock_mhz)} MHz`;
    const load =
        it.busy_pct === null
            ? "The load is unknown, so the clock and throttling are not judged"
            : "The load was light, so the GPU may have run below its full clock";
    const texts = [
        it.throttled_count && `${by}, in ${share}: ${listed(it.throttled, it.throttled_count)}`,
        it.clock_move_count && `${moved}: ${listed(it.clock_moves, it.clock_move_count)}`,
        it.is_partial && `The samples, ${when(it)}, cover under half of the time`,
        !it.is_loaded && load,
        it.is_loaded && !it.throttle && "The driver does not say whether it was throttled",
    ];
    return texts.flatMap((text) => (text ? remark(text) : []));
}

/** @param {Maybe[][]} rows */
function throttleBands(rows) {
    /** @param {any} chart */
    function beforeDatasetsDraw({ ctx, chartArea: { left, top, width, height } }) {
        /** @param {number} index */
        const edge = (index) => Math.round(left + (index * width) / rows.length);
        ctx.fillStyle = THROTTLED;
        rows.forEach(([, isThrottled], i) => {
            if (isThrottled) ctx.fillRect(edge(i), top, edge(i + 1) - edge(i), height);
        });
    }
    return { id: "throttleBands", beforeDatasetsDraw };
}

/** The margins of these charts and of the strip above them, so that their columns line up. */
export const sensorFit = {
    rightPx: 24,
    /** @param {{width: number}} scale */
    afterFit(scale) {
        scale.width = 76;
    },
};

/** @type {(row: Maybe[], line: typeof LINES[0]) => Maybe} */
function valueIn(row, { cell, per }) {
    const value = row[cell] ?? null;
    return value === null ? null : value / per;
}

/** @param {Maybe[]} row */
function describeRow(row) {
    const [timeNs = null, isThrottled, , , , busyPct = null] = row;
    if (timeNs === null) return "no sample";
    const values = LINES.map((line) => {
        const value = valueIn(row, line);
        return value !== null && `${count(Math.round(value))} ${line.unit}`;
    });
    const parts = [...values, busyPct !== null && `${busyPct}% busy`, isThrottled && "throttled"];
    return `at ${clock(timeNs)}: ${parts.filter(Boolean).join(", ")}`;
}

/**
 * @param {HTMLElement} parent
 * @param {typeof LINES[0]} line
 * @param {Maybe[][]} rows
 * @param {(string | number)[]} labels
 * @param {boolean} showsLabels
 */
function addLine(parent, line, rows, labels, showsLabels) {
    const data = rows.map((row) => valueIn(row, line));
    /** @type {(point: {dataIndex: number}) => number} A lone value has no line to show it. */
    const pointRadius = ({ dataIndex: i }) => ((data[i - 1] ?? data[i + 1] ?? null) ? 0 : 1.5);
    const { colour } = line;
    const style = { borderColor: colour, backgroundColor: colour, borderWidth: 1.5, clip: false };
    /** @param {number} value */
    const callback = (value) => `${count(Math.round(value))} ${line.unit}`;
    const x = { display: showsLabels, offset: true, grid: { display: false } };
    const y = { afterFit: sensorFit.afterFit, bounds: "data" };
    const label = `The GPU's ${line.name}. Arrow keys pick a sample`;
    return addChart(parent, label, HEIGHT_PX + (showsLabels ? TIME_AXIS_PX : 0), {
        type: "line",
        data: { labels, datasets: [{ data, ...style, pointRadius }] },
        plugins: [throttleBands(rows)],
        options: {
            events: [],
            layout: { padding: { right: sensorFit.rightPx } },
            scales: {
                x: axis(x, { maxTicksLimit: 16 }),
                y: axis(y, { callback, count: 2 }),
            },
        },
    });
}

/**
 * @param {HTMLElement} parent
 * @param {CapturePage} page
 * @param {number[] | null} frames those of the strip above, if there is one
 * @param {(index: number) => void} open
 */
export function addSensors(parent, { report: { sensors }, sensor_rows: rows }, frames, open) {
    if (!sensors || !rows) return;
    const lines = LINES.filter((line) => rows.some((row) => valueIn(row, line) !== null));
    const mean = sensors.clock_mhz ? `${count(sensors.clock_mhz)} MHz on average, ` : "";
    const summary = `${mean}${several(sensors.samples, "sample")}`;
    const readout = element("span", { class: "dim", "aria-live": "polite" }, summary);
    const band = sensors.throttled.length ? [{ name: "throttled", colour: THROTTLED }] : [];
    const keys = [...lines, ...band].map((it) => element("span", {}, swatch(it.colour), it.name));
    const bar = element("div", { class: "bar" }, element("h2", {}, "GPU sensors"), readout);
    bar.append(element("span", { class: "controls dim" }, keys));
    const box = element("div", { class: "sensors" }, bar);
    parent.append(box);

    /** @param {number} at */
    const pick = (at) => {
        readout.textContent = describeRow(rows[at]);
    };
    const labels = frames ?? rows.map(([timeNs]) => clock(timeNs ?? 0));
    for (const line of lines) {
        walkFrames(addLine(box, line, rows, labels, !frames && line === lines.at(-1)), pick, open);
    }
    box.append(element("div", {}, findings(sensors)));
}
