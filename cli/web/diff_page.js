// The page that compares two sets of runs.

/** @import {DiffDetail, DiffPage, DiffRow, Maybe} from "./data.js" */
import { addChart, axis, durationAxis } from "./chart.js";
import { checkbox, element, remark, table } from "./dom.js";
import { BLANK, count, duration, shortened } from "./format.js";
import { beginPage, listPanel, panel } from "./shell.js";
import { BLUE, GREY, RED, tint } from "./theme.js";

const MAX_BARS = 12;

/** @param {Maybe} change as a fraction */
function showChange(change) {
    if (change === null) return BLANK;
    const digits = change !== 0 && Math.abs(change) < 0.9995 ? 1 : 0;
    return `${change > 0 ? "+" : ""}${(100 * change).toFixed(digits)}%`;
}

/** @param {DiffRow} row */
function shiftNs(row) {
    return (row.new_ns ?? 0) - (row.base_ns ?? 0);
}

/**
 * Pale where there are too few runs to tell.
 * @param {DiffRow} row
 */
function colourOf(row) {
    const colour = shiftNs(row) > 0 ? RED : BLUE;
    if (row.verdict === "noise") return GREY;
    return row.verdict === "untested" ? tint(colour, 0.45) : colour;
}

/**
 * @param {HTMLElement} parent
 * @param {string} title
 * @param {DiffRow[]} rows
 */
function addTimers(parent, title, rows) {
    const section = panel(title);
    parent.append(section);
    const bars = rows.filter((row) => row.verdict !== "unmeasured").slice(0, MAX_BARS);
    /** @param {{dataIndex: number}} item */
    const label = ({ dataIndex }) => {
        const row = bars[dataIndex];
        return `${duration(row.base_ns)} to ${duration(row.new_ns)}: ${row.verdict}`;
    };
    const heading = { display: true, text: "← faster    slower →" };
    addChart(section, "The largest changes", 60 + 22 * bars.length, {
        type: "bar",
        data: {
            labels: bars.map((row) => shortened(row.title, 48)),
            datasets: [{ data: bars.map(shiftNs), backgroundColor: bars.map(colourOf) }],
        },
        options: {
            indexAxis: "y",
            plugins: { tooltip: { callbacks: { label } } },
            scales: {
                x: durationAxis({ title: { ...heading, color: GREY } }),
                y: axis({ grid: { display: false } }, { autoSkip: false }),
            },
        },
    });

    const holder = element("div");
    /** @param {boolean} withNoise */
    function list(withNoise) {
        const shown = rows.filter((row) => withNoise || row.verdict !== "noise");
        const cells = shown.map((row) => [
            row.title,
            duration(row.base_ns),
            duration(row.new_ns),
            showChange(row.change),
            row.low === null ? BLANK : `${showChange(row.low)} to ${showChange(row.high)}`,
            element("span", { class: `verdict-${row.verdict}` }, row.verdict),
            duration(row.base_total_ns),
            duration(row.new_total_ns),
            row.note,
        ]);
        const titles = [
            ...["timer", "#base", "#new", "#change", "#95% interval", "verdict"],
            ...["#base total", "#new total", "note"],
        ];
        holder.replaceChildren(table(titles, cells));
    }
    list(true);
    if (rows.some((row) => row.verdict === "noise")) {
        section.append(checkbox("Show what cannot be told from noise", true, list));
    }
    section.append(holder);
}

/**
 * @param {string} title
 * @param {DiffDetail[]} details
 */
function detailPanel(title, details) {
    const rows = details.map((each) => [each.name, each.figure, count(each.base), count(each.new)]);
    return rows.length ? panel(title, table(["name", "figure", "#base", "#new"], rows)) : "";
}

/** @param {DiffPage} page */
export function showDiff(page) {
    const { words } = page;
    const main = beginPage("What changed", words.program);
    /** @param {string} text */
    const answer = (text) => element("p", { class: "verdict" }, text);
    const cards = [
        words.frame_time && panel("Frame time", answer(words.frame_time)),
        panel("Timers", answer(words.timers)),
        panel("Base", remark(words.base)),
        panel("New", remark(words.new)),
    ];
    main.append(element("div", { class: "cards" }, cards), listPanel("Warnings", page.warnings));
    for (const per of ["frame", "call"]) {
        const rows = page.timers.filter((row) => row.per === per);
        if (rows.length) addTimers(main, `GPU time per ${per}`, rows);
    }
    main.append(
        detailPanel("Counts", page.counts),
        detailPanel("Shaders", page.shaders),
        listPanel("What this page leaves out", page.left_out),
    );
}
