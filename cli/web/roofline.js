// Each pipeline's rate of arithmetic against its flops for each byte, under the device's peaks.

/** @import {Annotation} from "./data.js" */
/** @import {Counted} from "./shader_view.js" */
import { addChart, axis, ink } from "./chart.js";
import { element, remark } from "./dom.js";
import { amount } from "./format.js";
import { GREY, ORANGE, SKY, themed } from "./theme.js";

const GIGA = 1e9;

/** @param {number} value */
const powerBelow = (value) => 10 ** Math.floor(Math.log10(value / 1.5));
/** @param {number} value */
const powerAbove = (value) => 10 ** Math.ceil(Math.log10(value * 1.5));

/**
 * @param {string} text
 * @param {number} min
 * @param {number} max
 */
function logAxis(text, min, max) {
    /** @param {number} value */
    const callback = (value) => {
        const power = Math.round(Math.log10(value));
        if (Math.abs(Math.log10(value) - power) > 1e-6) return null;
        return power < 0 ? value.toFixed(-power) : amount(10 ** power).replace(/\.0+/, "");
    };
    const title = { display: true, text, color: () => themed("dim") };
    return axis({ type: "logarithmic", min, max, title }, { callback });
}

/**
 * @param {HTMLElement} parent
 * @param {Annotation["peaks"]} peaks
 * @param {Counted[]} pipelines
 * @param {(pipeline: Counted) => void} choose
 * @returns {(chosen: Counted) => void} marks one
 */
export function addRoofline(parent, peaks, pipelines, choose) {
    const points = pipelines.flatMap((pipeline) => {
        const { gflops_per_s: y, gb_per_s: gb } = pipeline.stages[0];
        return y && gb !== null ? [{ x: y / gb, y, pipeline, hasBytes: gb > 0 }] : [];
    });
    if (!points.length) return () => {};
    const panel = element("section", { class: "panel roofline" }, element("h2", {}, "Roofline"));
    parent.append(panel);

    const top = (peaks.fp32_flops ?? 0) / GIGA;
    const slopes = [peaks.read_bytes, peaks.write_bytes].flatMap((rate) =>
        top && rate ? [rate / GIGA] : [],
    );
    const ridges = slopes.map((slope) => top / slope);
    const xs = [1, ...ridges, ...points.filter((each) => each.hasBytes).map(({ x }) => x)];
    const ys = [...points.map(({ y }) => y), ...(top ? [top] : [])];
    const [left, right] = [powerBelow(Math.min(...xs)), powerAbove(Math.max(...xs))];
    for (const point of points) point.x = Math.min(point.x, right);

    const roofs = slopes.map((slope, i) => ({
        data: [left, ridges[i], right].map((x) => ({ x, y: Math.min(top, x * slope) })),
        showLine: true,
        pointRadius: 0,
        pointHitRadius: 0,
        pointHoverRadius: 0,
        borderWidth: 2,
        borderDash: i ? [5, 3] : [],
        borderColor: GREY,
    }));
    const longestNs = Math.max(...points.map(({ pipeline }) => pipeline.stages[0].gpu_ns ?? 0));
    const radii = points.map(
        ({ pipeline }) => 3 + 7 * Math.sqrt((pipeline.stages[0].gpu_ns ?? 0) / longestNs),
    );
    /** @param {number[]} which indices among the points */
    const dotsAt = (which) => ({
        data: which.map((i) => ({ x: points[i].x, y: points[i].y })),
        pointRadius: which.map((i) => radii[i]),
        pointHoverRadius: which.map((i) => radii[i]),
        pointStyle: which.map((i) => (points[i].hasBytes ? "circle" : "triangle")),
        clip: false,
        borderColor: ink.panel,
    });
    const dots = { ...dotsAt([...points.keys()]), backgroundColor: `${SKY}b0` };
    const marked = { ...dotsAt([]), backgroundColor: ORANGE, order: -1 };
    /** @param {{dataIndex: number}} item */
    const label = ({ dataIndex }) => {
        const { title, gflops_per_s: gflops, gb_per_s: gb } = points[dataIndex].pipeline.stages[0];
        return `${title}: ${amount(gflops)} GFLOP/s, ${amount(gb)} GB/s`;
    };
    /** @param {{datasetIndex: number}} item */
    const isDot = ({ datasetIndex }) => datasetIndex === 0;
    /** @type {(event: unknown, hits: {datasetIndex: number, index: number}[]) => void} */
    const onClick = (_, hits) => {
        const hit = hits.find(isDot);
        if (hit) choose(points[hit.index].pipeline);
    };
    const chart = addChart(panel, "Roofline. The table beside it has the same figures", 260, {
        type: "scatter",
        data: { datasets: [dots, marked, ...roofs] },
        options: {
            onClick,
            interaction: { mode: "nearest", intersect: true },
            layout: { padding: { right: 10 } },
            plugins: { tooltip: { filter: isDot, displayColors: false, callbacks: { label } } },
            scales: {
                x: logAxis("flops for each byte of buffers", left, right),
                y: logAxis("GFLOP/s", powerBelow(Math.min(...ys)), powerAbove(Math.max(...ys))),
            },
        },
    });
    const keys = [
        "A larger dot took longer.",
        points.some(({ hasBytes }) => !hasBytes) && "A triangle uses no buffers.",
        top && "The roofs are the peaks of 32-bit floats, reading and (dashed) writing.",
    ];
    panel.append(remark(keys.filter(Boolean).join(" ")));
    return (chosen) => {
        const which = [...points.keys()].filter((i) => points[i].pipeline === chosen);
        Object.assign(marked, dotsAt(which));
        chart.update();
    };
}
