// A report's fields as phrases, as the terminal has them.

/** @import {Cause, Hitch, Report} from "./data.js" */
import { asShare, duration, percent, several } from "./format.js";

const BOUND_WORTH_NAMING = 0.1;

/** @type {Record<string, string>} */
const BOUNDS = { gpu: "the GPU", cpu: "the CPU", display: "the display", unclear: "no one thing" };

/** @param {Report} report */
export function isRange({ summary }) {
    return summary.first_frame !== null || summary.first_submit !== null;
}

/**
 * The name under which the reader's choices are kept.
 * @param {Report} report
 */
export function programOf({ capture }) {
    return String(capture.program ?? "");
}

/** @param {Report} report */
export function describeProgram({ capture }) {
    const tags = Object.entries(capture)
        .filter(([key]) => key.startsWith("tag_"))
        .map(([key, value]) => `${key.slice("tag_".length)}=${value ?? ""}`);
    const device = capture.device ? ` on ${capture.device}` : "";
    return `${capture.program || "(unknown)"}${device}${tags.length ? `; ${tags.join(" ")}` : ""}`;
}

/** @param {Report} report */
export function describeScope({ capture, summary }) {
    const counts = [
        summary.frames && several(summary.frames, "frame"),
        summary.submits !== null && several(summary.submits, "submit"),
    ];
    let text = counts.filter(Boolean).join(" and ");
    if (summary.first_frame !== null) {
        text += ` (frames ${summary.first_frame} to ${summary.last_frame})`;
    } else if (summary.first_submit !== null) {
        text += ` (submits ${summary.first_submit} to ${summary.last_submit})`;
    } else if (typeof capture.duration_ns === "number") {
        text += `${text && " of "}a run of ${duration(capture.duration_ns)}`;
    }
    const detail = capture.setting_detail;
    if (detail && detail !== "pipeline") text += `, at detail = ${detail}`;
    if (capture.setting_isolate === "on") text += ", with isolate = on";
    if (capture.state === "running") text += "; the program is still running, or was killed";
    const source = capture.imported_from && `read from ${capture.imported_from}`;
    return [text, source].filter(Boolean).join("; ");
}

/** @param {Report} report */
export function describeBusy({ summary }) {
    const whole = summary.frames
        ? "frame time"
        : `the ${duration(summary.gpu_span_ns)} from its first work to its last`;
    const { gpu_busy_pct: busyPct, cost_per_frame_ns: frameNs, gpu_total_ns: totalNs } = summary;
    const work = [
        frameNs !== null && `${duration(frameNs)} of work per frame`,
        totalNs !== null && `${duration(totalNs)} in all`,
    ];
    const parts = [
        busyPct !== null && `${percent(asShare(busyPct))} of ${whole}`,
        work.filter(Boolean).join(", "),
    ];
    return parts.filter(Boolean).join("; ") || "unknown";
}

/**
 * What held the run back, or "" if nothing is known; and in which share of its frames.
 * @param {Report} report
 */
export function describeBound({ bound, bound_frames: frames, capture }) {
    // These modes never wait for the display, so the time went on presenting itself.
    const isUnpaced = capture.present_mode === "immediate" || capture.present_mode === "mailbox";
    const presenting = `presenting (${capture.present_mode} mode)`;
    /** @param {string} key */
    const named = (key) => (key === "display" && isUnpaced ? presenting : BOUNDS[key]);
    const judged = Object.values(frames).reduce((sum, each) => sum + each, 0);
    if (!judged) return { what: bound === "unclear" ? "" : named(bound), extent: "" };
    const others = Object.keys(frames)
        .filter((key) => key !== bound && key !== "unclear")
        .filter((key) => frames[key] / judged >= BOUND_WORTH_NAMING)
        .map((key) => `; ${named(key)} in ${percent(frames[key] / judged)}`);
    const extent = `in ${percent(frames[bound] / judged)} of frames${others.join("")}`;
    return { what: named(bound), extent };
}

/** @param {Report} report */
export function describeOwnTime(report) {
    const ns = report.summary.layer_gpu_ns;
    const more = `${duration(ns)} more${isRange(report) ? " of the whole run" : ""}`;
    return ns ? `${more} went on vklap's own resets and copies, which are in no timer` : "";
}

/**
 * The longer of its duration and its GPU time.
 * @param {Hitch} hitch
 */
export function slowNs(hitch) {
    return Math.max(hitch.duration_ns, hitch.gpu_busy_ns ?? 0);
}

/** @param {Cause} cause */
function describeCause({ kind, title, is_self: isSelf, extra_ns: extraNs, frames_before: before }) {
    const place = kind === "gpu" ? "on the GPU in" : "in";
    const when = before > 1 ? `, ${before} frames before` : before ? " in the frame before" : "";
    return `+${duration(extraNs)} ${place} ${title}${isSelf ? " (self)" : ""}${when}`;
}

/** @param {Hitch} hitch */
export function describeHitch({ causes, unexplained_ns: unexplainedNs, caveat }) {
    const rest = unexplainedNs && `${duration(unexplainedNs)} unexplained`;
    return [...causes.map(describeCause), rest, caveat].filter(Boolean).join("; ");
}
