// The top of a capture's page, which gives the answer. Each figure leads to the timeline.

/** @import {CapturePage} from "./data.js" */
/** @import {Child} from "./dom.js" */
/** @import {Jump} from "./jump.js" */
/** @import {Timer} from "./tree.js" */
import { addChart, axis, durationAxis, walkFrames } from "./chart.js";
import { button, element, meter, remark, swatch } from "./dom.js";
import { amount, clock, count, duration, inWords, percent } from "./format.js";
import { causeColour } from "./model.js";
import { GREY, ORANGE, SKY } from "./theme.js";
import { titleOf } from "./tree.js";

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

/** @param {CapturePage} page */
function timeCard({ summary, words, is_range: isRange }) {
    const [bound, ...shares] = words.bound.split(", ");
    const verdict = element("b", { class: "verdict" }, `Bound by ${bound}`);
    const extent = [...shares, ...(isRange ? ["of the whole run"] : [])].join(", ");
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
        words.advice && remark(words.advice),
        remark(`GPU busy: ${words.gpu_busy}`),
    ]);
}

/**
 * @param {CapturePage} page
 * @param {Timer[]} timers
 * @param {Jump} jump
 */
function findingCards(page, timers, jump) {
    const costs = page.costliest.map(({ timer, title, ns, share }) => {
        const colour = timer === null ? GREY : timers[timer].colour;
        const above = timer === null ? null : timers[timer].above;
        const more = `${percent(share)}${above ? `, in ${titleOf(above)}` : ""}`;
        const go = () => timer !== null && jump.toTimer(timer);
        return finding(go, meter(share, colour, duration(ns)), title, more);
    });
    const hasQueues = new Set(page.stalls.map((stall) => stall.queue)).size > 1;
    const stalls = page.stalls.map(({ queue, cause, idle_ns: idleNs, share }) =>
        finding(
            () => jump.toIdle(queue, cause),
            meter(share, causeColour(cause), duration(idleNs)),
            inWords(cause),
            hasQueues ? `on ${queue}` : (page.causes[cause]?.replace(/^.*: /, "") ?? ""),
        ),
    );
    const hitches = page.hitches.map((hitch) =>
        finding(
            () => jump.toFrame(hitch.frame),
            meter(hitch.slow_ns / page.hitches[0].slow_ns, ORANGE, duration(hitch.slow_ns)),
            `frame ${hitch.frame} at ${clock(hitch.start_ns)}`,
            hitch.culprit,
        ),
    );
    const hasFrames = Boolean(page.summary.frames);
    const costTitle = page.summary.cost_per_frame_ns === null ? "Costliest" : "Costliest per frame";
    const idleTitle = `Why the GPU was idle${page.is_range ? " in the whole run" : ""}`;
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
    const max = Math.min(1.05 * tallest, 4 * (page.summary.frame_p50_ns ?? tallest) || tallest);
    const hitches = new Set(page.hitches.map((hitch) => hitch.frame));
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
    const cards = [timeCard(page), ...findingCards(page, timers, jump)];
    parent.append(element("div", { class: "cards" }, cards));
    if (page.overview.rows.length > 1) addOverview(parent, page, jump);
}
