// Each shader's occupancy, and how it would change with each thing that can limit it.

/** @import {Curve, Shader} from "./data.js" */
import { addChart, axis, clear, ink } from "./chart.js";
import { bullets, button, element, meter, remark, table } from "./dom.js";
import { BLANK, asShare, count, duration, inWords, several } from "./format.js";
import { ORANGE, SKY } from "./theme.js";

const FIGURES = /** @type {const} */ ([
    "workgroup_size", "shared_bytes", "driver_shared_bytes", "subgroup_size", "registers",
    "scalar_registers", "spills", "scalar_spills", "scratch_bytes", "instructions",
]);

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
    // Workgroup sizes were tried in whole subgroups. A size between two takes the larger's room.
    const ranges = plateaus.map(([first, to, y, isCurrent], i) => {
        const from = i > 0 ? plateaus[i - 1][1] + 1 : Math.min(first, 1);
        const text = from === to ? count(to) : `${count(from)} to ${count(to)}`;
        return { from, to, y, isCurrent, text };
    });
    const steps = ranges.flatMap(({ from, to, y }) => [from, to].map((x) => ({ x, y })));
    const here = plateaus.find((plateau) => plateau[3]);
    const current = here && now !== null ? [{ x: now, y: here[2] }] : [];
    const colour = binds ? ORANGE : SKY;
    /** @param {{raw: {x: number, y: number}}} item */
    const label = ({ raw }) => `${ranges.find(({ to }) => raw.x <= to)?.text}: ${share(raw.y)}`;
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
    const rows = ranges.map(({ text, y, isCurrent }) => [text, share(y), isCurrent ? "now" : ""]);
    const values = table([`#${name}`, "#occupancy", ""], rows);
    holder.append(element("details", {}, element("summary", {}, "Values"), values));
}

/** @param {Shader} shader */
export function showOccupancyOf({ occupancy_pct: pct, occupancy_at_most_pct: atMostPct, note }) {
    if (pct !== null && !note.split(" ").includes("upper_bound")) return `${pct}%`;
    return (pct ?? atMostPct) === null ? BLANK : `<=${pct ?? atMostPct}%`;
}

/** @param {Shader} shader */
function describeShader(shader) {
    const { chip, unit, subgroups, max_subgroups: most, gpu_total_ns: ns, count: runs } = shader;
    const fill = subgroups === null ? "" : `: ${subgroups} of ${most} subgroups on each ${unit}`;
    const figures = FIGURES.filter((name) => shader[name] !== null);
    const uses = figures.map((name) => `${inWords(name)} ${count(shader[name])}`).join(", ");
    const texts = [
        chip && `Occupancy ${showOccupancyOf(shader)} on ${chip}${fill}`,
        shader.next_step && `Next step: ${shader.next_step}`,
        ns !== null && `GPU time: ${duration(ns)} in ${several(runs ?? 0, "run")}`,
        uses && `Uses: ${uses}`,
    ];
    return texts.flatMap((text) => (text ? [{ text }] : []));
}

/**
 * The shader with the most GPU time at stake or, among equals, the lowest occupancy.
 * @param {Shader[]} shaders
 */
function mostLimited(shaders) {
    /** @param {Shader} shader */
    const lack = (shader) => 100 - (shader.occupancy_pct ?? shader.occupancy_at_most_pct ?? 100);
    /** @param {Shader} shader */
    const stake = (shader) => (shader.gpu_total_ns ?? 0) * lack(shader);
    return shaders.toSorted((a, b) => stake(b) - stake(a) || lack(b) - lack(a))[0];
}

/**
 * @param {HTMLElement} parent
 * @param {Shader} shader
 */
function showShader(parent, shader) {
    clear(parent);
    const graphs = element("div", { class: "curves" });
    parent.append(
        element("h2", {}, `${shader.title} (${shader.stage})`),
        bullets([...describeShader(shader), ...shader.remarks]),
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
        button({ class: "link", title: shader.title }, () => choose(shader), shader.title),
    );
    const rows = shaders.map((shader, i) => [
        element("div", { class: "name" }, names[i]),
        shader.stage,
        duration(shader.gpu_total_ns),
        count(shader.workgroup_size),
        count(shader.driver_shared_bytes ?? shader.shared_bytes),
        count(shader.registers),
        count(shader.scalar_spills ? (shader.spills ?? 0) + shader.scalar_spills : shader.spills),
        meter(asShare(shader.occupancy_pct), SKY, showOccupancyOf(shader)),
        shader.limiter.split(" ").map(inWords).join(", ") || BLANK,
        shader.next_step,
    ]);
    const titles = ["shader", "stage", "#GPU time", "#workgroup", "#shared bytes", "#registers"];
    const list = table([...titles, "#spills", "#occupancy", "limiter", "next step"], rows);
    const chips = [...new Set(shaders.map(({ chip }) => chip).filter(Boolean))].join(", ");
    const heading = element("h2", {}, several(shaders.length, "shader"), chips && ` on ${chips}`);
    parent.append(chosen, element("div", { class: "panel shaders" }, heading, list));
    choose(mostLimited(shaders));
}
