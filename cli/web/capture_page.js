// The page of one capture.

/** @import {Annotation, CapturePage, Counter, Detail} from "./data.js" */
import { readData } from "./data.js";
import { element, remark, table } from "./dom.js";
import { amount, count } from "./format.js";
import { Jump, showTypicalWork } from "./jump.js";
import { captureModel } from "./model.js";
import { showOccupancy } from "./occupancy.js";
import { ShaderView } from "./shader_view.js";
import { addSections, beginPage, listPanel, panel } from "./shell.js";
import { Remembered } from "./storage.js";
import { isCompileOnly, showSummary } from "./summary.js";
import { Timeline } from "./timeline.js";
import { linkTimers } from "./tree.js";
import { showViews } from "./views.js";
import { describeProgram, describeScope, isRange, programOf } from "./words.js";

/**
 * @param {HTMLElement} parent
 * @param {CapturePage} page
 */
function showUnmeasured(parent, page) {
    const { unmeasured, missed_window: missed, caveats } = page.report;
    const rows = unmeasured.map(({ reason, count: number, explanation }) =>
        [reason, count(number), explanation, page.losses[reason]],
    );
    const cases = isRange(page.report) ? "#cases in the whole run" : "#cases";
    const stopped = caveats.map(({ text }) => text).join("; ");
    parent.append(
        panel(
            "What went unmeasured",
            rows.length > 0 && table(["reason", cases, "why", "what is lost"], rows),
            stopped && element("p", {}, `Cut short: ${stopped}.`),
            missed && element("p", {}, `Unmeasured: ${missed}.`),
            !rows.length && !stopped && !missed && remark("Nothing."),
        ),
        listPanel("What this page leaves out", page.left_out),
    );
}

/**
 * @param {HTMLElement} parent
 * @param {CapturePage} page
 */
function showFacts(parent, page) {
    const rows = Object.entries(page.report.capture)
        .filter(([key, value]) => value !== null && !key.startsWith("unmeasured_"))
        .map(([key, value]) => [key, String(value)]);
    parent.append(panel("capture.csv", table(["key", "value"], rows)));
}

/** @param {Counter[]} counters */
function countersPanel(counters) {
    const rows = counters.map((each) => [
        each.path.slice(each.path.indexOf("/") + 1),
        each.counter,
        count(each.count),
        ...[each.mean, each.min, each.max, each.total].map(amount),
    ]);
    const titles = ["kernel", "counter", "#calls", "#mean", "#min", "#max", "#total"];
    return rows.length ? panel("Counters", table(titles, rows)) : "";
}

/**
 * What limits every figure on the page stands above them all.
 * @param {CapturePage} page
 */
function warnings({ report: { missed_window: missed, caveats } }) {
    const texts = [missed, ...caveats.map(({ text }) => text)].filter(Boolean);
    return texts.map((text) => element("p", { class: "warning" }, `Unmeasured: ${text}`));
}

/** @param {CapturePage} page */
export function showCapture(page) {
    const { report } = page;
    const main = beginPage(describeProgram(report), describeScope(report));
    const timers = linkTimers(page);
    const program = programOf(report);
    /** @type {Timeline} */
    let timeline;
    const jump = new Jump(() => {
        select("timeline");
        return timeline;
    });

    const annotation = /** @type {Annotation | null} */ (readData("annotation"));
    const shaders = annotation && new ShaderView(annotation, timers, jump);
    jump.toShader = (timer) => {
        const pipeline = shaders?.find(timer.pipeline_id);
        if (!pipeline) return false;
        select("shaders");
        shaders?.reveal(pipeline);
        return true;
    };

    /** @param {HTMLElement} parent */
    function showTimeline(parent) {
        const detail = /** @type {Detail} */ (readData("detail"));
        timeline = new Timeline(parent, captureModel(page, detail, timers), program);
        showTypicalWork(timeline);
        parent.append(listPanel("What this page leaves out", page.left_out));
    }

    /** @param {HTMLElement} parent */
    function showTimers(parent) {
        showViews(parent, page, timers, jump);
        parent.append(countersPanel(report.counters ?? []), listPanel("Hints", report.hints));
    }

    main.append(...warnings(page));
    showSummary(main, page, timers, jump);
    const gaps = report.unmeasured.length + report.caveats.length + page.left_out.length;
    const first = isCompileOnly(page) ? "occupancy" : "timers";
    const choices = new Remembered([program], { section: first });
    /** @type {Parameters<typeof addSections>[1]} */
    const sections = {
        timers: ["Timers", showTimers],
        timeline: ["Timeline", showTimeline],
        ...(shaders && { shaders: ["Shaders", (parent) => shaders.build(parent)] }),
        occupancy: ["Occupancy", (parent) => showOccupancy(parent, page.shaders)],
        unmeasured: [`Unmeasured (${gaps})`, (parent) => showUnmeasured(parent, page)],
        facts: ["Capture", (parent) => showFacts(parent, page)],
    };
    const select = addSections(main, sections, (key) => choices.set("section", key));

    // The section was chosen in another capture, and this one may have nothing in it.
    /** @type {Record<string, unknown>} */
    const contents = {
        timeline: timers.length && !report.capture.imported_from,
        shaders,
        occupancy: page.shaders.length,
        unmeasured: gaps,
        facts: true,
    };
    select(contents[choices.get("section")] ? choices.get("section") : first, false);
}
