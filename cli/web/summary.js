// The top of a capture's page, which gives the answer. Each figure leads to the timeline.

/** @import {CapturePage, Hitch, Leading, Report} from "./data.js" */
/** @import {Child} from "./dom.js" */
/** @import {Jump} from "./jump.js" */
/** @import {Timer} from "./tree.js" */
import { addChart, axis, durationAxis, walkFrames } from "./chart.js";
import { button, element, meter, remark, swatch } from "./dom.js";
import { amount, asShare, clock, count, duration, inWords, percent, several } from "./format.js";
import { markBands, markList } from "./marks.js";
import { causeColour } from "./model.js";
import { shortener, withShortFormats } from "./names.js";
import { addSensors, sensorFit } from "./sensors.js";
import { GREY, ORANGE, SKY } from "./theme.js";
import { titleOf } from "./tree.js";
import {
    describeBound, describeBusy, describeHitch, describeOwnTime, isRange, slowNs,
} from "./words.js";

const CARD_ROWS = 3;
const HITCH_ROWS = 20;
const CARD_LETTERS = 60;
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
 * @param {string} title all that there is to say
 */
function finding(go, figure, text, more, title = `${text}\n${more}`) {
    const words = element("span", { class: "what" }, text, more && element("small", {}, more));
    return button({ class: "finding", title }, go, figure, words);
}

/**
 * The first few, and the rest behind a fold.
 * @param {HTMLElement[]} findings
 * @param {string} otherwise
 */
function folded(findings, otherwise, shown = CARD_ROWS) {
    if (!findings.length) return [remark(otherwise)];
    const rest = findings.slice(shown);
    const more = element("summary", {}, `${count(rest.length)} more`);
    const fold = element("details", {}, more, rest);
    return [...findings.slice(0, shown), rest.length > 0 && fold];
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
    const first = summary.slowest_is_start_up ? " (the first)" : "";
    const tails = `p99 ${duration(summary.frame_p99_ns)}, max ${duration(summary.frame_max_ns)}`;
    const meanNs = summary.frame_mean_ns;
    const mean = `mean ${duration(meanNs)}${meanNs ? ` (${amount(1e9 / meanNs)} fps)` : ""}`;
    return card(hasFrames ? "Frame time" : "GPU time", [
        headline,
        hasFrames && remark(`${tails}${first}; ${mean}`),
        bound && element("p", {}, verdict, extent && ` ${extent}`),
        report.advice && remark(report.advice),
        remark(`GPU busy: ${describeBusy(report)}`),
        describeOwnTime(report) && remark(describeOwnTime(report)),
    ]);
}

/**
 * @param {Report} report
 * @param {Map<string, Timer>} byPath
 * @param {Jump} jump
 */
function costCard(report, byPath, jump) {
    const leaders = [...report.costliest, ...report.warm_up];
    const shown = leaders.flatMap(({ path }) => byPath.get(path) ?? []);
    const shortName = shortener(shown.map((timer) => timer.name));
    const shortPlace = shortener(shown.map(({ above }) => (above ? titleOf(above) : "")));
    /** @type {(leader: Leading, share: number | null, figure: string) => HTMLElement} */
    const leader = ({ name, path, is_self: isSelf, ns }, share, figure) => {
        const timer = byPath.get(path);
        const text = shortName(timer?.name ?? withShortFormats(name), CARD_LETTERS);
        const place = timer?.above && `in ${shortPlace(titleOf(timer.above), CARD_LETTERS)}`;
        return finding(
            () => timer && jump.toTimer(timer),
            meter(share, timer?.colour ?? GREY, duration(ns)),
            isSelf ? `${text} (self)` : text,
            [figure, place].filter(Boolean).join(", "),
            timer ? titleOf(timer) : name,
        );
    };
    const costs = report.costliest.map((each) =>
        leader(each, asShare(each.share_pct), percent(asShare(each.share_pct))),
    );
    const { cost_per_frame_ns: frameNs, warm_up_ns: warmUpNs } = report.summary;
    const title = frameNs === null ? "Costliest" : "Costliest per frame";
    const made = card(title, folded(costs, "Nothing was timed."));
    if (warmUpNs) {
        const extra = `Warm-up: ${duration(warmUpNs)} extra in first calls`;
        const text = `${extra}, left out of the cost per ${frameNs === null ? "call" : "frame"}`;
        const firsts = report.warm_up.map((each) => leader(each, each.ns / warmUpNs, ""));
        made.append(element("details", { class: "warm-up" }, element("summary", {}, text), firsts));
    }
    return made;
}

/**
 * @param {CapturePage} page
 * @param {Jump} jump
 */
function idleCard({ report, causes }, jump) {
    const { idle } = report;
    const hasQueues = idle.some(({ queue }) => queue !== idle[0].queue);
    const stalls = idle.map((stall) => {
        const share = asShare(stall.share_pct);
        const where = hasQueues ? ` on ${stall.queue}` : "";
        return finding(
            () => jump.toIdle(stall),
            meter(share, causeColour(stall.cause), duration(stall.idle_ns)),
            inWords(stall.cause),
            `${percent(share)}${where}, ${causes[stall.cause] ?? stall.cause}`,
        );
    });
    const main = idle.filter(({ queue }) => queue === idle[0].queue);
    const idleNs = main.reduce((sum, stall) => sum + stall.idle_ns, 0);
    return card(
        `Why the GPU was idle${isRange(report) ? " in the whole run" : ""}`,
        idleNs > 0 && remark(`${duration(idleNs)} between batches on ${idle[0].queue}`),
        folded(stalls, "No idle time was measured."),
    );
}

/**
 * @param {Report} report
 * @param {Jump} jump
 */
function hitchCard({ hitches, summary }, jump) {
    const culprits = hitches.map(({ causes: [cause] }) => cause?.title ?? "");
    const shortened = shortener(culprits);
    /** @type {(hitch: Hitch, i: number) => HTMLElement} */
    const findingOf = (hitch, i) => {
        const [cause] = hitch.causes;
        const where = slowNs(hitch) > hitch.duration_ns ? ", on the GPU" : "";
        const culprit = shortened(culprits[i], CARD_LETTERS);
        return finding(
            () => jump.toFrame(hitch.frame),
            meter(slowNs(hitch) / slowNs(hitches[0]), ORANGE, duration(slowNs(hitch))),
            `frame ${hitch.frame} at ${clock(hitch.start_ns)}${where}`,
            cause ? `+${duration(cause.extra_ns)} in ${culprit}` : describeHitch(hitch),
            `Against ${duration(hitch.typical_ns)}: ${describeHitch(hitch)}`,
        );
    };
    const all = summary.hitches ?? 0;
    const listed = all > hitches.length ? `, of which ${count(hitches.length)} are listed` : "";
    const none = all || summary.hitch_caveat ? "" : "No frame stands out.";
    const list = folded(hitches.map(findingOf), none, HITCH_ROWS);
    return card(
        "Hitches",
        all > 0 && remark(`${count(all)} in all${listed}`),
        summary.hitch_caveat && remark(summary.hitch_caveat),
        element("div", { class: "findings" }, list),
    );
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
    const { marks } = page.report;
    const frames = rows.map((row) => row[0]);
    const bands = markBands(marks, frames, stride);
    const fit = page.sensor_rows && sensorFit;
    const label = `${title}. Arrow keys pick one, and Enter opens it`;
    const chart = addChart(panel, label, 78 + bands.heightPx, {
        type: "bar",
        data: { labels: frames, datasets },
        plugins: [bands.plugin],
        options: {
            events: [],
            layout: { padding: { top: bands.heightPx, right: fit?.rightPx } },
            scales: {
                x: axis({ grid: { display: false } }, { maxTicksLimit: 16 }),
                y: durationAxis({
                    suggestedMax: max,
                    max: max < tallest ? max : undefined,
                    afterFit: fit?.afterFit,
                }),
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
    addSensors(panel, page, frames, (at) => jump.toFrame(rows[at][0]));
    if (marks.length) panel.append(markList(marks));
}

/** @param {CapturePage} page */
export function isCompileOnly({ report, shaders }) {
    const { frames, gpu_total_ns: totalNs } = report.summary;
    return shaders.length > 0 && !frames && !totalNs && report.timers.every((it) => !it.depth);
}

/**
 * @param {HTMLElement} parent
 * @param {CapturePage} page
 * @param {Timer[]} timers
 * @param {Jump} jump
 */
export function showSummary(parent, page, timers, jump) {
    const { report, shaders } = page;
    const byPath = new Map(timers.map((timer) => [timer.path, timer]));
    const hasFrames = Boolean(report.summary.frames);
    const compiled = `${several(shaders.length, "shader")} compiled, and no GPU work measured.`;
    const cards = isCompileOnly(page)
        ? [card("Shaders", element("p", { class: "verdict" }, compiled))]
        : [
            timeCard(report),
            costCard(report, byPath, jump),
            idleCard(page, jump),
            hasFrames && hitchCard(report, jump),
        ];
    parent.append(element("div", { class: "cards" }, cards));
    if (page.overview.rows.length > 1) addOverview(parent, page, jump);
    else if (page.sensor_rows) {
        const panel = element("section", { class: "panel overview", "aria-label": "GPU sensors" });
        addSensors(parent.appendChild(panel), page, null, () => {});
    }
}
