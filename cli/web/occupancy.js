// Each shader's occupancy, and how it would change with each thing that can limit it.

/** @import {Curve, Shader} from "./data.js" */
import { addChart, axis, clear, ink } from "./chart.js";
import { bullets, button, element, meter, remark, table } from "./dom.js";
import { BLANK, asShare, count, duration, inWords } from "./format.js";
import { ORANGE, SKY } from "./theme.js";

/**
 * @param {HTMLElement} parent
 * @param {Curve} curve
 */
function addCurve(parent, { varies, now, plateaus, binds, is_exact: isExact }) {
    const name = inWords(varies) + (varies === "shared_memory" ? " (bytes)" : "");
    const verdict = element("span", { class: binds ? "badge" : "dim" }, binds && "limits it");
    const shown = now === null ? "unknown" : count(now);
    const holder = element("div", {}, element("h3", {}, `${name}: ${shown}`, verdict));
    parent.append(holder);

    /** @param {number} basisPoints */
    const share = (basisPoints) => `${isExact ? "" : "at most "}${basisPoints / 100}%`;
    const steps = plateaus.flatMap(([from, to, y]) => [from, to].map((x) => ({ x, y })));
    const here = plateaus.find((plateau) => plateau[3]);
    const current = here && now !== null ? [{ x: now, y: here[2] }] : [];
    const colour = binds ? ORANGE : SKY;
    /** @param {{raw: {x: number, y: number}}} item */
    const label = ({ raw }) => `${count(raw.x)}: ${share(raw.y)}`;
    /** @param {number} basisPoints */
    const callback = (basisPoints) => `${basisPoints / 100}%`;
    addChart(holder, `Occupancy by ${name}`, 190, {
        type: "scatter",
        data: {
            datasets: [
                { data: current, pointRadius: 5, backgroundColor: ink.text, clip: false },
                {
                    data: steps,
                    showLine: true,
                    stepped: true,
                    fill: true,
                    clip: false,
                    pointRadius: 0,
                    borderWidth: 2,
                    borderDash: isExact ? [] : [5, 3],
                    borderColor: colour,
                    backgroundColor: `${colour}40`,
                },
            ],
        },
        options: {
            interaction: { mode: "nearest", axis: "x", intersect: false },
            plugins: { tooltip: { callbacks: { label } } },
            scales: {
                x: axis({ min: 0, max: steps.at(-1)?.x }, { maxTicksLimit: 6 }),
                y: axis({ min: 0, max: 10000 }, { stepSize: 2500, callback }),
            },
        },
    });
    const rows = plateaus.map(([from, to, points, isCurrent]) => [
        from === to ? count(to) : `${count(from)} to ${count(to)}`,
        share(points),
        isCurrent ? "now" : "",
    ]);
    const values = table([`#${name}`, "#occupancy", ""], rows);
    holder.append(element("details", {}, element("summary", {}, "Values"), values));
}

/** @param {Shader} shader */
function showPercentage({ occupancy_pct: pct, occupancy_at_most_pct: atMostPct, note }) {
    if (pct !== null && !note.split(" ").includes("upper_bound")) return `${pct}%`;
    return (pct ?? atMostPct) === null ? BLANK : `<=${pct ?? atMostPct}%`;
}

/**
 * @param {HTMLElement} parent
 * @param {Shader} shader
 */
function showShader(parent, shader) {
    clear(parent);
    const graphs = element("div", { class: "curves" });
    const advice = shader.next_step ? [{ text: `Next step: ${shader.next_step}` }] : [];
    parent.append(
        element("h2", {}, `${shader.name} (${shader.stage})`),
        bullets([...advice, ...shader.remarks]),
        shader.curves.length ? graphs : remark("There are no graphs for this shader."),
    );
    for (const curve of shader.curves) addCurve(graphs, curve);
}

/**
 * @param {HTMLElement} parent
 * @param {Shader[]} shaders
 */
export function showOccupancy(parent, shaders) {
    if (!shaders.length) {
        parent.append(element("div", { class: "panel" }, remark("The capture has no shaders.")));
        return;
    }
    const chosen = element("section", { class: "panel shader" });
    /** @param {Shader} shader */
    function choose(shader) {
        names.forEach((name, i) => (name.ariaPressed = String(shaders[i] === shader)));
        showShader(chosen, shader);
    }
    const names = shaders.map((shader) =>
        button({ class: "link", title: shader.name }, () => choose(shader), shader.name),
    );
    const rows = shaders.map((shader, i) => [
        element("div", { class: "name" }, names[i]),
        shader.stage,
        duration(shader.gpu_total_ns),
        count(shader.workgroup_size),
        count(shader.driver_shared_bytes ?? shader.shared_bytes),
        count(shader.registers),
        meter(asShare(shader.occupancy_pct), SKY, showPercentage(shader)),
        shader.limiter.split(" ").map(inWords).join(", ") || BLANK,
    ]);
    const titles = ["shader", "stage", "#GPU time", "#workgroup", "#shared bytes", "#registers"];
    const list = table([...titles, "#occupancy", "limiter"], rows);
    parent.append(chosen, element("div", { class: "panel shaders" }, list));
    choose(shaders.find((shader) => shader.occupancy_pct !== null) ?? shaders[0]);
}
