// The page of one capture.

/** @import {CapturePage, Detail} from "./data.js" */
import { readData } from "./data.js";
import { element, remark, table } from "./dom.js";
import { count } from "./format.js";
import { Jump, showTypicalWork } from "./jump.js";
import { captureModel } from "./model.js";
import { showOccupancy } from "./occupancy.js";
import { addSections, beginPage, listPanel, panel } from "./shell.js";
import { showSummary } from "./summary.js";
import { Timeline } from "./timeline.js";
import { linkTimers } from "./tree.js";
import { showViews } from "./views.js";
import { describeProgram, describeScope } from "./words.js";

/**
 * @param {HTMLElement} parent
 * @param {CapturePage} page
 */
function showUnmeasured(parent, page) {
    const { unmeasured, missed_window: missed, caveats, hints } = page.report;
    const rows = unmeasured.map((gap) => [gap.reason, count(gap.count), gap.explanation]);
    const stopped = caveats.map(({ text }) => text).join("; ");
    parent.append(
        panel(
            "What went unmeasured",
            rows.length > 0 && table(["reason", "#cases", "why"], rows),
            stopped && element("p", {}, `Cut short: ${stopped}.`),
            missed && element("p", {}, `Unmeasured: ${missed}.`),
            !rows.length && !stopped && !missed && remark("Nothing."),
        ),
        listPanel("What this page leaves out", page.left_out),
        listPanel("Hints", hints),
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

/** @param {CapturePage} page */
export function showCapture(page) {
    const { report } = page;
    const main = beginPage(describeProgram(report), describeScope(report));
    const timers = linkTimers(page);
    /** @type {Timeline} */
    let timeline;
    const jump = new Jump(() => {
        select("timeline");
        return timeline;
    }, timers);

    /** @param {HTMLElement} parent */
    function showTimeline(parent) {
        const detail = /** @type {Detail} */ (readData("detail"));
        timeline = new Timeline(parent, captureModel(page, detail, timers));
        showTypicalWork(timeline);
        parent.append(listPanel("What this page leaves out", page.left_out));
    }

    showSummary(main, page, timers, jump);
    const gaps = report.unmeasured.length + report.caveats.length + page.left_out.length;
    const select = addSections(main, {
        timers: ["Timers", (parent) => showViews(parent, page, timers, jump)],
        timeline: ["Timeline", showTimeline],
        occupancy: ["Occupancy", (parent) => showOccupancy(parent, page.shaders)],
        unmeasured: [`Unmeasured (${gaps})`, (parent) => showUnmeasured(parent, page)],
        facts: ["Capture", (parent) => showFacts(parent, page)],
    });
    select("timers");
}
