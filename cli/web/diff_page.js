// The page that compares two sets of runs.

/** @import {Diff, DiffDetail, DiffPage, DiffRow, DiffSide, Maybe} from "./data.js" */
import { addChart, durationAxis, nameAxis } from "./chart.js";
import { checkbox, element, remark, table } from "./dom.js";
import { BLANK, count, duration, several } from "./format.js";
import { shortener, withShortFormats } from "./names.js";
import { beginPage, listPanel, panel } from "./shell.js";
import { Remembered } from "./storage.js";
import { BLUE, GREY, RED, tint } from "./theme.js";

const MAX_BARS = 12;
const BAR_PX = 32;
const TOOLTIP_LETTERS = 80;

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
function remarksOn({ note, unjudged, name, edited_from: oldName }) {
    const edit = oldName && (oldName === name ? "edited" : `was ${withShortFormats(oldName)}`);
    return [unjudged, note, edit].filter(Boolean).join(", ");
}

/** @param {DiffSide} side */
function describeSide({ name, input, runs, program, device, frames }) {
    const length = frames ? `, ${several(Math.round(frames), "frame")} a run` : "";
    const what = `${program && ` of ${program}`}${device && ` on ${device}`}`;
    const shown = name ?? input?.split("/").findLast(Boolean);
    return `${shown}: ${several(runs, "run")}${what}${length}`;
}

/** @param {Diff} diff */
function describeFrameTime(diff) {
    const { change_pct: pct, low_pct: low, high_pct: high, verdict } = diff.frame_time;
    if (pct === null) return "";
    const [from, to] = [diff.base, diff.new].map((side) => duration(side.frame_p50_ns));
    const isNoise = low !== null && high !== null && low <= 0 && high >= 0;
    const words = [low !== null && showInterval(diff.frame_time), verdict ?? (isNoise && "noise")];
    const judgement = words.filter(Boolean).join(", ");
    return `p50 from ${from} to ${to}, ${showChange(pct)}${judgement && ` (${judgement})`}`;
}

/** @param {Diff} diff */
function describeVerdicts({ verdicts }) {
    const counts = Object.entries(verdicts)
        .filter(([, number]) => number > 0)
        .map(([name, number]) => `${number} ${name === "noise" ? "not told from noise" : name}`);
    return counts.join(", ") || "none to compare";
}

/**
 * What the change adds to a frame or to a run. A change per call counts once for each call.
 * @param {DiffRow} row
 */
function shiftNs(row) {
    const calls = row.per === "call" ? row.base_count || row.new_count || 0 : 1;
    return ((row.new_ns ?? 0) - (row.base_ns ?? 0)) * calls;
}

/**
 * Pale where there is no verdict.
 * @param {DiffRow} row
 */
function colourOf(row) {
    const colour = shiftNs(row) > 0 ? RED : BLUE;
    if (row.verdict === "noise") return GREY;
    return row.verdict === "untested" || row.unjudged ? tint(colour, 0.45) : colour;
}

/**
 * @param {HTMLElement} parent
 * @param {DiffRow[]} rows all per frame, all per call or all per run
 */
function addBars(parent, rows) {
    const bars = rows
        .filter((row) => row.verdict !== "unmeasured")
        .sort((a, b) => Math.abs(shiftNs(b)) - Math.abs(shiftNs(a)))
        .slice(0, MAX_BARS);
    if (!bars.length) return;
    // The timer's own name has a line to itself, so that no path crowds it out.
    const lines = bars.map(({ title, name }) => {
        const named = title.lastIndexOf(` > ${name}`);
        const at = named < 0 && !title.endsWith(name) ? title.lastIndexOf(" > ") : named;
        const parts = at < 0 ? [title] : [title.slice(at + 3), `in ${title.slice(0, at)}`];
        return parts.map(withShortFormats);
    });
    const shorteners = [0, 1].map((line) => shortener(lines.flatMap((each) => each[line] ?? [])));
    /** @type {(at: number, letters: number) => string[]} */
    const labelAt = (at, letters) => lines[at].map((text, line) => shorteners[line](text, letters));
    /** @param {{dataIndex: number}} item */
    const label = ({ dataIndex }) => {
        const { base_ns: from, new_ns: to, per, verdict } = bars[dataIndex];
        return `${duration(from)} to ${duration(to)} per ${per}: ${verdict}`;
    };
    /** @param {{dataIndex: number}[]} items */
    const title = ([{ dataIndex }]) => labelAt(dataIndex, TOOLTIP_LETTERS);
    // With zero in the middle, each word of the axis's title stands under its own bars.
    const reach = 1.05 * Math.abs(shiftNs(bars[0])) || 1;
    const measure = rows[0].per === "call" ? "over all of a run's calls" : `per ${rows[0].per}`;
    const heading = { display: true, text: ["← faster    slower →", measure], color: GREY };
    const x = durationAxis({ min: -reach, max: reach, title: heading });
    const datasets = [{ data: bars.map(shiftNs), backgroundColor: bars.map(colourOf) }];
    addChart(parent, "The largest changes", 76 + BAR_PX * bars.length, {
        type: "bar",
        data: { labels: bars.map((_, at) => at), datasets },
        options: {
            indexAxis: "y",
            plugins: { tooltip: { callbacks: { title, label } } },
            scales: { x, y: nameAxis(labelAt) },
        },
    });
}

/**
 * @param {HTMLElement} parent
 * @param {DiffRow[]} rows
 * @param {string} program
 */
function addTimers(parent, rows, program) {
    const section = panel(`GPU time per ${rows[0].per}`);
    parent.append(section);
    addBars(section, rows);

    const choices = new Remembered([program, "diff", rows[0].per], { noise: true });
    const holder = element("div");
    function list() {
        const withNoise = choices.get("noise");
        const shown = rows.filter((row) => withNoise || row.verdict !== "noise");
        const cells = shown.map((row) => [
            withShortFormats(row.title),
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
    list();
    if (rows.some((row) => row.verdict === "noise")) {
        const box = checkbox("Show what cannot be told from noise", choices.get("noise"), (on) => {
            choices.set("noise", on);
            list();
        });
        section.append(box);
    }
    section.append(holder);
}

/** @param {Maybe} value a mean, whose fraction matters only while it is small */
function showCount(value) {
    return count(value && (value < 1000 ? Number(value.toPrecision(4)) : Math.round(value)));
}

/**
 * @param {string} title
 * @param {DiffDetail[]} details
 */
function detailPanel(title, details) {
    const rows = details.map(({ name, figure, base, new: now, change_pct: pct }) => [
        withShortFormats(name),
        figure,
        showCount(base),
        showCount(now),
        showChange(pct ?? (base && now !== null ? 100 * (now / base - 1) : null)),
    ]);
    const titles = ["name", "figure", "#base", "#new", "#change"];
    return rows.length ? panel(title, table(titles, rows)) : "";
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
    for (const per of ["frame", "run", "call"]) {
        const rows = diff.timers.filter((row) => row.per === per);
        if (rows.length) addTimers(main, rows, diff.new.program);
    }
    main.append(
        detailPanel("Counts", diff.counts),
        detailPanel("Shaders", diff.shaders),
        listPanel("What this page leaves out", page.left_out),
    );
}
