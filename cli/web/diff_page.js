// The page that compares two sets of runs.

/** @import {Diff, DiffDetail, DiffPage, DiffRow, DiffSide, Maybe} from "./data.js" */
import { addChart, axis, durationAxis } from "./chart.js";
import { checkbox, element, remark, table } from "./dom.js";
import { BLANK, count, duration, several, shortened } from "./format.js";
import { beginPage, listPanel, panel } from "./shell.js";
import { BLUE, GREY, RED, tint } from "./theme.js";

const MAX_BARS = 12;

/** @param {Maybe} pct */
function showChange(pct) {
    if (pct === null) return BLANK;
    const digits = pct !== 0 && Math.abs(pct) < 99.95 ? 1 : 0;
    return `${pct > 0 ? "+" : ""}${pct.toFixed(digits)}%`;
}

/** @param {{low_pct: Maybe, high_pct: Maybe}} change */
function showInterval({ low_pct: low, high_pct: high }) {
    return low === null ? BLANK : `${showChange(low)} to ${showChange(high)}`;
}

/** @param {DiffRow} row */
function remarksOn({ note, scaled, name, edited_from: oldName }) {
    const edit = oldName && (oldName === name ? "edited" : `was ${oldName}`);
    return [note, scaled && "scaled mean", edit].filter(Boolean).join(", ");
}

/** @param {DiffSide} side */
function describeSide({ input, runs, program, device, frames }) {
    const length = frames ? `, ${several(Math.round(frames), "frame")} a run` : "";
    const what = `${program && ` of ${program}`}${device && ` on ${device}`}`;
    return `${input}: ${several(runs, "run")}${what}${length}`;
}

/** @param {Diff} diff */
function describeFrameTime(diff) {
    const { change_pct: pct, low_pct: low, high_pct: high } = diff.frame_time;
    if (pct === null) return "";
    const [from, to] = [diff.base, diff.new].map((side) => duration(side.frame_p50_ns));
    const noise = low !== null && high !== null && low <= 0 && high >= 0 ? ", noise" : "";
    const interval = low === null ? "" : ` (${showInterval(diff.frame_time)}${noise})`;
    return `p50 from ${from} to ${to}, ${showChange(pct)}${interval}`;
}

/** @param {Diff} diff */
function describeVerdicts({ verdicts }) {
    const counts = Object.entries(verdicts)
        .filter(([, number]) => number > 0)
        .map(([name, number]) => `${number} ${name === "noise" ? "not told from noise" : name}`);
    return counts.join(", ") || "none to compare";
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
            showChange(row.change_pct),
            showInterval(row),
            element("span", { class: `verdict-${row.verdict}` }, row.verdict),
            duration(row.base_total_ns),
            duration(row.new_total_ns),
            remarksOn(row),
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
    const { diff } = page;
    const main = beginPage("What changed", diff.new.program);
    /** @param {string} text */
    const answer = (text) => element("p", { class: "verdict" }, text);
    const cards = [
        describeFrameTime(diff) && panel("Frame time", answer(describeFrameTime(diff))),
        panel("Timers", answer(describeVerdicts(diff))),
        panel("Base", remark(describeSide(diff.base))),
        panel("New", remark(describeSide(diff.new))),
    ];
    main.append(element("div", { class: "cards" }, cards), listPanel("Warnings", diff.warnings));
    for (const per of ["frame", "call"]) {
        const rows = diff.timers.filter((row) => row.per === per);
        if (rows.length) addTimers(main, `GPU time per ${per}`, rows);
    }
    main.append(
        detailPanel("Counts", diff.counts),
        detailPanel("Shaders", diff.shaders),
        listPanel("What this page leaves out", page.left_out),
    );
}
