// One stage's counts, with heat by line, and what stands out in them.

/** @import {CountedLine, CountedShader, Listing} from "./data.js" */
import { element, remark, table } from "./dom.js";
import { amount, asShare, count, percent, several } from "./format.js";

// The hottest line gets FULL_HEAT per cent of the colour, if it has HOT_PCT of the work.
const FULL_HEAT = 55;
const HOT_PCT = 10;

const COSTS = /** @type {const} */ ([
    ["flops", "flops"], ["integer_ops", "int ops"], ["special_ops", "special"],
    ["buffer_read_bytes", "read B"], ["buffer_write_bytes", "write B"],
    ["shared_access_bytes", "shared B"], ["image_reads", "img reads"],
    ["image_writes", "img writes"], ["atomics", "atomics"], ["barriers", "barriers"],
]);

/** @param {CountedLine} line */
function headingOf(line) {
    return line.line === null ? line.function || "code with no line" : line.file;
}

/** @param {CountedLine} line */
function lanesOf({ lane_use_pct: pct }) {
    return pct === null ? "" : `${Math.round(pct)}%`;
}

/** @param {CountedLine} line */
function textOf({ line, source, loop, block }) {
    if (line !== null || loop === null) return source;
    return loop === block ? `loop ${loop}` : `  in loop ${loop}`;
}

/**
 * @param {CountedShader} shader
 * @param {CountedLine[]} lines
 */
function listingTable(shader, lines) {
    const costs = COSTS.filter(([key]) => shader[key]);
    const hasLanes = shader.lane_use_pct !== null;
    const titles = ["#work", "#executions", ...(hasLanes ? ["#lanes"] : [])];
    titles.push(...costs.map(([, title]) => `#${title}`));
    titles.push(lines[0].line === null ? "#block" : "#line", "");
    const rows = lines.map((line) => [
        line.work_pct ? percent(asShare(line.work_pct)) : "",
        line.executions === null ? "" : count(line.executions),
        ...(hasLanes ? [lanesOf(line)] : []),
        ...costs.map(([key]) => (line[key] ? amount(line[key]) : "")),
        String(line.line ?? line.block ?? ""),
        element("code", {}, textOf(line)),
    ]);
    const box = table(titles, rows);
    box.classList.add("listing");
    box.tabIndex = 0;

    const most = lines.reduce((so, line) => Math.max(so, line.work_pct ?? 0), 0);
    box.querySelectorAll("tbody tr").forEach((found, i) => {
        const [row, line, before] = [/** @type {HTMLElement} */ (found), lines[i], lines[i - 1]];
        const heat = (line.work_pct ?? 0) / Math.max(most, HOT_PCT);
        row.style.setProperty("--heat", `${FULL_HEAT * heat}%`);
        row.classList.toggle("hot", line.hot === 1);
        row.classList.toggle("hottest", most > 0 && line.work_pct === most);
        row.classList.toggle("dim", line.executions === 0);
        if (before && headingOf(before) === headingOf(line)) {
            row.classList.toggle("after-gap", line.line !== null && line.line - 1 !== before.line);
            return;
        }
        const heading = element("th", { scope: "rowgroup" }, headingOf(line));
        row.before(element("tr", {}, element("td", { colspan: titles.length - 1 }), heading));
    });
    return box;
}

/**
 * @param {HTMLElement} parent which must be in the document
 * @param {CountedShader} shader
 * @param {Listing | undefined} listing of its pipeline
 */
export function addListing(parent, shader, listing) {
    /** @param {{shader: number}} each */
    const isOurs = (each) => each.shader === shader.shader;
    const { executions } = shader;
    const ran = executions === null ? "not counted" : several(executions, "invocation");
    parent.append(element("h3", {}, shader.stage, element("span", { class: "dim" }, ran)));
    if (shader.note) parent.append(element("p", { class: "warning" }, `Note: ${shader.note}.`));
    if (!listing) return;
    for (const { text } of listing.findings.filter(isOurs)) {
        parent.append(element("p", { class: "stands-out" }, text));
    }
    const lines = listing.lines.filter(isOurs);
    if (lines.length) {
        const box = listingTable(shader, lines);
        parent.append(box);
        const { top, height } = box.getBoundingClientRect();
        const hottest = box.querySelector(".hottest");
        if (hottest) box.scrollTop = hottest.getBoundingClientRect().top - top - height / 2;
    }
    parent.append(...listing.remarks.filter(isOurs).map(({ text }) => remark(text)));
}
