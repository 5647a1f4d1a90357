// What `vklap annotate` says: the ranked shaders, the roofline, and one pipeline's lines.

/** @import {Annotation, CountedShader, Maybe} from "./data.js" */
/** @import {Jump} from "./jump.js" */
/** @import {Timer} from "./tree.js" */
import { button, element, meter, remark, table } from "./dom.js";
import { BLANK, amount, asShare, duration, inWords, percent, several } from "./format.js";
import { addListing } from "./listing.js";
import { addRoofline } from "./roofline.js";
import { ORANGE } from "./theme.js";

const RATES = /** @type {const} */ ([
    ["gflops_per_s", "flops_peak_pct", "GFLOP/s"],
    ["integer_gops_per_s", "integer_peak_pct", "integer Gop/s"],
    ["special_gops_per_s", "special_peak_pct", "special Gop/s"],
    ["gb_per_s", "memory_peak_pct", "GB/s"],
]);

/**
 * A pipeline. Each of its stages repeats its names, time and rates.
 * @typedef {{stages: CountedShader[]}} Counted
 */

/** @param {CountedShader} shader */
function describeRates(shader) {
    const time = shader.gpu_ns === null ? "" : `GPU time ${duration(shader.gpu_ns)}. `;
    if (shader.why_no_rates) return `${time}No rates: ${shader.why_no_rates}.`;
    const rates = RATES.filter(([rate]) => shader[rate]).map(([rate, share, unit]) => {
        const ofPeak = `(${percent(asShare(shader[share]))} of the peak)`;
        return `${amount(shader[rate])} ${unit}${shader[share] === null ? "" : ` ${ofPeak}`}`;
    });
    return time + rates.join(", ");
}

export class ShaderView {
    /**
     * @param {Annotation} annotation
     * @param {Timer[]} timers
     * @param {Jump} jump
     */
    constructor(annotation, timers, jump) {
        this.annotation = annotation;
        this.timers = timers;
        this.jump = jump;
        /** @type {Counted[]} */
        this.pipelines = [];
        for (const shader of annotation.shaders) {
            if (shader.shader === 1) this.pipelines.push({ stages: [] });
            this.pipelines.at(-1)?.stages.push(shader);
        }
        this.chosen = element("section", { class: "panel annotated", tabindex: -1 });
        /** @type {HTMLElement[]} */
        this.names = [];
        /** @type {(chosen: Counted) => void} */
        this.markInChart = () => {};
    }

    /** @param {Maybe} pipelineId */
    find(pipelineId) {
        return this.pipelines.find(({ stages }) => stages[0].pipeline_ids.includes(pipelineId));
    }

    ranking() {
        const rows = this.pipelines.flatMap((pipeline) => {
            const [first] = pipeline.stages;
            const name = button({ class: "link" }, () => this.choose(pipeline), first.title);
            this.names.push(name);
            return pipeline.stages.map((shader) => [
                shader === first && name,
                shader.stage,
                shader === first && duration(shader.gpu_ns),
                meter(asShare(shader.work_pct), ORANGE, percent(asShare(shader.work_pct))),
                percent(asShare(shader.busy_lanes_pct)),
                ...[shader.gflops_per_s, shader.gb_per_s].map((x) => shader === first && amount(x)),
                shader === first && shader.bound,
                shader.executions === null
                    ? "not counted"
                    : shader.findings.split(" ").map(inWords).join(", "),
            ]);
        });
        const titles = ["pipeline", "stage", "#GPU time", "#work", "#busy lanes"];
        titles.push("#GFLOP/s", "#GB/s", "bound", "stands out");
        const isUsed = titles.map((_, i) => rows.some((row) => row[i] && row[i] !== BLANK));
        /** @type {<Cell>(cells: Cell[]) => Cell[]} */
        const used = (cells) => cells.filter((_, i) => isUsed[i]);
        const list = table(used(titles), rows.map(used));
        const title = `${several(this.pipelines.length, "pipeline")}, over the whole run`;
        const heading = element("h2", {}, title);
        return element("section", { class: "panel ranking" }, heading, list);
    }

    /** @param {HTMLElement} parent */
    build(parent) {
        const { caveats, peaks } = this.annotation;
        parent.append(...caveats.map(({ text }) => element("p", { class: "warning" }, text)));
        if (!this.pipelines.length) {
            parent.append(element("div", { class: "panel" }, remark("No shader ran.")));
            return;
        }
        const above = element("div", { class: "ranked" }, this.ranking());
        parent.append(above, this.chosen);
        this.markInChart = addRoofline(above, peaks, this.pipelines, (each) => this.choose(each));
        this.choose(this.pipelines[0]);
    }

    /** @param {Counted} pipeline */
    choose(pipeline) {
        const { annotation, chosen, jump } = this;
        const [first] = pipeline.stages;
        const at = this.pipelines.indexOf(pipeline);
        this.names.forEach((name, i) => (name.ariaPressed = String(i === at)));
        this.markInChart(pipeline);

        const timer = this.timers.find(
            ({ kind, pipeline_id: id, gpu_total_ns: ns }) =>
                kind === "pipeline" && ns !== null && first.pipeline_ids.includes(id),
        );
        const back = timer && button({}, () => jump.toCall(timer), "Show in the timeline");
        const controls = element("span", { class: "controls" }, back);
        chosen.replaceChildren(
            element("div", { class: "bar" }, element("h2", {}, first.title), controls),
            element("p", {}, describeRates(first)),
            first.verdict && element("p", {}, element("b", {}, first.verdict)),
        );
        const listing = annotation.listings.find(
            ({ hash, title }) => hash === first.hash && title === first.title,
        );
        for (const shader of pipeline.stages) addListing(chosen, shader, listing);
        if (!listing) {
            chosen.append(remark(`For its lines, run: vklap annotate --name ${first.hash}`));
        } else if (!annotation.has_source) {
            chosen.append(remark("For the source text, run: vklap html --with-source"));
        }
    }

    /** @param {Counted} pipeline */
    reveal(pipeline) {
        this.choose(pipeline);
        this.chosen.focus({ preventScroll: true });
        this.chosen.scrollIntoView({ block: "nearest" });
    }
}
