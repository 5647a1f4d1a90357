// The top of a capture's page, which gives the answer. Each figure leads to the timeline.

/** @import {CapturePage, Hitch, Report} from "./data.js" */
/** @import {Child} from "./dom.js" */
/** @import {Jump} from "./jump.js" */
/** @import {Timer} from "./tree.js" */
import { addChart, axis, durationAxis, walkFrames } from "./chart.js";
import { button, element, meter, remark, swatch } from "./dom.js";
import { amount, asShare, clock, count, duration, inWords, percent } from "./format.js";
import { causeColour } from "./model.js";
import { GREY, ORANGE, SKY } from "./theme.js";
import { titleOf } from "./tree.js";
import { describeBound, describeBusy, describeHitch, isRange, slowNs } from "./words.js";

const CARD_ROWS = 3;
const REST = `${GREY}80`;

/**
 * @param {string} title
 * @param {(Child | Child[])[]} children
 */
function card(title, ...children) {
    const heading = element("h2", {}, title);
    return element("section", { class: "panel card", "aria-label": title }, heading, ...children);
}

/**
 * @param {() => void} go
 * @param {Child} figure
 * @param {string} text
 * @param {string} more
 */
function finding(go, figure, text, more) {
    const words = element("span", { class: "what" }, text, more && element("small", {}, more));
    return button({ class: "finding", title: `${text}\n${more}` }, go, figure, words);
}

/**
 * The first few, and the rest behind a fold.
 * @param {HTMLElement[]} findings
 * @param {string} otherwise
 */
function folded(findings, otherwise) {
    if (!findings.length) return [remark(otherwise)];
    const rest = findings.slice(CARD_ROWS);
    const fold = element("details", {}, element("summary", {}, `${rest.length} more`), rest);
    return [...findings.slice(0, CARD_ROWS), rest.length > 0 && fold];
}

/** @param {Report} report */
function timeCard(report) {
    const { summary } = report;
    const { what: bound, extent: shares } = describeBound(report);
    const verdict = element("b", { class: "verdict" }, `Bound by ${bound}`);
    const extent = [shares, isRange(report) && "of the whole run"].filter(Boolean).join(", ");
    const hasFrames = Boolean(summary.frames);
    const medianNs = summary.frame_p50_ns;
    const headline = element(
        "p",
        { class: "headline" },
        element("b", {}, duration(hasFrames ? medianNs : summary.gpu_total_ns)),
        hasFrames && medianNs ? ` median, ${amount(1e9 / medianNs)} fps` : " in all",
    );
    const tails = `p99 ${duration(summary.frame_p99_ns)}, max ${duration(summary.frame_max_ns)}`;
    return card(hasFrames ? "Frame time" : "GPU time", [
        headline,
        hasFrames && remark(`${tails}, mean ${duration(summary.frame_mean_ns)}`),
        bound && element("p", {}, verdict, extent && ` ${extent}`),
        report.advice && remark(report.advice),
        remark(`GPU busy: ${describeBusy(report)}`),
    ]);
}

/**
 * @param {CapturePage} page
 * @param {Timer[]} timers
 * @param {Jump} jump
 */
function findingCards(page, timers, jump) {
    const { report } = page;
    const byPath = new Map(timers.map((timer) => [timer.path, timer]));
    const costs = report.costliest.map(({ name, path, is_self: isSelf, ns, share_pct: pct }) => {
        const timer = byPath.get(path);
        const more = percent(asShare(pct)) + (timer?.above ? `, in ${titleOf(timer.above)}` : "");
        const go = () => timer && jump.toTimer(timer.index);
        const figure = meter(asShare(pct), timer?.colour ?? GREY, duration(ns));
        return finding(go, figure, isSelf ? `${name} (self)` : name, more);
    });
    const hasQueues = new Set(report.idle.map((stall) => stall.queue)).size > 1;
    const stalls = report.idle.map(({ queue, cause, idle_ns: idleNs, share_pct: pct }) =>
        finding(
            () => jump.toIdle(queue, cause),
            meter(asShare(pct), causeColour(cause), duration(idleNs)),
            inWords(cause),
            hasQueues ? `on ${queue}` : (page.causes[cause] ?? ""),
        ),
    );
    /**
     * A card has no room for more, nor for a timer's queue.
     * @param {Hitch} hitch
     */
    const culpritOf = (hitch) => {
        const [cause] = hitch.causes;
        const timer = cause?.kind === "gpu" && byPath.get(cause.name);
        if (!cause) return describeHitch(hitch);
        return `+${duration(cause.extra_ns)} in ${timer ? titleOf(timer) : cause.name}`;
    };
    const hitches = report.hitches.map((hitch) =>
        finding(
            () => jump.toFrame(hitch.frame),
            meter(slowNs(hitch) / slowNs(report.hitches[0]), ORANGE, duration(slowNs(hitch))),
            `frame ${hitch.frame} at ${clock(hitch.start_ns)}`,
            culpritOf(hitch),
        ),
    );
    const { frames, cost_per_frame_ns: frameNs } = report.summary;
    const hasFrames = Boolean(frames);
    const costTitle = frameNs === null ? "Costliest" : "Costliest per frame";
    const idleTitle = `Why the GPU was idle${isRange(report) ? " in the whole run" : ""}`;
    return [
        card(costTitle, folded(costs, "Nothing was timed.")),
        card(idleTitle, folded(stalls, "No idle time was measured.")),
        hasFrames && card("Hitches", folded(hitches, "No frame stands out.")),
    ];
}

/**
 * @param {HTMLElement} parent
 * @param {CapturePage} page
 * @param {Jump} jump
 */
function addOverview(parent, page, jump) {
    const { rows, stride, stops_at: stopsAt } = page.overview;
    const which = stride > 1 ? `The slowest of every ${count(stride)} frames` : "Every frame";
    const title = stopsAt === null ? which : `${which}, until frames.csv stops at ${stopsAt}`;
    const readout = element("span", { class: "dim", "aria-live": "polite" }, "A click opens one");
    const bar = element("div", { class: "bar" }, element("h2", {}, title), readout);
    const panel = element("section", { class: "panel overview", "aria-label": title }, bar);
    parent.append(panel);

    // Start-up would flatten all other frames, so a longer bar runs off the top.
    const tallest = Math.max(...rows.map((row) => row[2]));
    const medianNs = page.report.summary.frame_p50_ns;
    const max = Math.min(1.05 * tallest, 4 * (medianNs ?? tallest) || tallest);
    const hitches = new Set(page.report.hitches.map((hitch) => hitch.frame));
    const bars = { grouped: false, categoryPercentage: 1, barPercentage: stride > 1 ? 1 : 0.85 };
    const colours = rows.map(([frame]) => (hitches.has(frame) ? ORANGE : REST));
    const gpuTimes = rows.map(([frame, , , gpuNs]) => (hitches.has(frame) ? null : gpuNs));
    const datasets = [
        { ...bars, data: gpuTimes, backgroundColor: SKY },
        { ...bars, data: rows.map((row) => row[2]), backgroundColor: colours },
    ];
    const chart = addChart(panel, `${title}. Arrow keys pick one, and Enter opens it`, 78, {
        type: "bar",
        data: { labels: rows.map((row) => row[0]), datasets },
        options: {
            events: [],
            scales: {
                x: axis({ grid: { display: false } }, { maxTicksLimit: 16 }),
                y: durationAxis({ suggestedMax: max, max: max < tallest ? max : undefined }),
            },
        },
    });
    /** @param {number} at */
    const pick = (at) => {
        const [frame, startNs, durationNs, gpuNs] = rows[at];
        const times = `${duration(durationNs)}, GPU busy ${duration(gpuNs)}`;
        readout.textContent = `frame ${frame} at ${clock(startNs)}: ${times}`;
    };
    walkFrames(chart, pick, (at) => jump.toFrame(rows[at][0]));
    const colourOf = { "GPU busy": SKY, "rest of the frame": REST, hitch: ORANGE };
    const keys = Object.entries(colourOf).map(([name, colour]) =>
        element("span", {}, swatch(colour), name),
    );
    bar.append(element("span", { class: "controls dim" }, keys));
}

/**
 * @param {HTMLElement} parent
 * @param {CapturePage} page
 * @param {Timer[]} timers
 * @param {Jump} jump
 */
export function showSummary(parent, page, timers, jump) {
    const cards = [timeCard(page.report), ...findingCards(page, timers, jump)];
    parent.append(element("div", { class: "cards" }, cards));
    if (page.overview.rows.length > 1) addOverview(parent, page, jump);
}
