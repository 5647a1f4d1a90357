// What `vklap html` puts in the page. Times are nanoseconds, and null is unknown.

/** @typedef {number | null} Maybe */

/**
 * One named view of the timers. docs/settings.md explains the members.
 * @typedef {object} ViewSettings
 * @property {string} name
 * @property {boolean} show
 * @property {string} tab
 * @property {number} plot_height
 * @property {boolean} detailed
 * @property {number} levels 0 for all
 * @property {boolean} stacked
 * @property {boolean} cpu_total
 * @property {number} pie_levels
 * @property {boolean} cpu_line
 * @property {boolean} gpu_lines
 * @property {boolean} gpu_fills
 * @property {boolean} shared_max_y
 * @property {number} scale_max_y
 */

/**
 * A row of the tree. Parents come first, and siblings costliest first.
 * @typedef {object} TimerRow
 * @property {string} name
 * @property {string} kind
 * @property {Maybe} parent an index among the rows
 * @property {boolean} per_frame whether the costs are per frame, and not per call
 * @property {boolean} is_charted whether the charts of its queue show its children
 * @property {Maybe} weight_ns what it adds to a frame or, with no frames, to the run
 * @property {Maybe} set_apart_ns warm-up and one-off work for each frame, which the weight lacks
 * @property {Maybe} cost_ns
 * @property {Maybe} self_ns
 * @property {Maybe} cpu_ns
 * @property {Maybe} p95_ns
 * @property {Maybe} total_ns
 * @property {Maybe} share
 * @property {Maybe} calls
 * @property {Maybe} overlap
 * @property {Maybe[]} gpu_runs last, min, max and mean
 * @property {Maybe[]} cpu_runs
 * @property {string} rate
 * @property {string} note
 */

/**
 * The GPU time of some timers in some frames. A row is a frame's number and duration, then a time
 * for each of `timers`.
 * @typedef {{timers: number[], recent: Maybe[][], run: Maybe[][]}} History
 */

/**
 * The slowest of every `stride` frames: number, start, duration and GPU time. `stops_at` is the
 * last frame of frames.csv, if the run has more.
 * @typedef {{stride: number, stops_at: Maybe, rows: [number, number, number, Maybe][]}} Overview
 */

/** @typedef {{timer: Maybe, title: string, ns: number, share: Maybe}} Leader */
/** @typedef {{queue: string, cause: string, idle_ns: number, share: Maybe}} Stall */

/**
 * @typedef {object} Hitch
 * @property {number} frame
 * @property {number} start_ns
 * @property {number} duration_ns
 * @property {number} slow_ns the longer of its duration and its GPU time
 * @property {Maybe} typical_ns
 * @property {string} culprit in brief
 * @property {string} differences from a typical frame
 */

/**
 * @typedef {object} Curve
 * @property {string} varies
 * @property {Maybe} now
 * @property {boolean} is_exact
 * @property {boolean} binds
 * @property {[number, number, number, number][]} plateaus from, to, basis points, 1 if current
 */

/**
 * @typedef {object} Shader
 * @property {string} name
 * @property {string} stage
 * @property {Maybe} gpu_total_ns
 * @property {Maybe} workgroup_size
 * @property {Maybe} shared_bytes
 * @property {Maybe} registers
 * @property {string} occupancy
 * @property {Maybe} occupancy_share
 * @property {string} limiter
 * @property {string} next_step
 * @property {{text: string}[]} remarks
 * @property {Curve[]} curves
 */

/**
 * @typedef {object} CapturePage
 * @property {"capture"} kind
 * @property {Record<string, string | Maybe>} capture the rows of capture.csv
 * @property {Record<string, Maybe>} summary
 * @property {boolean} is_range whether it covers only part of the run
 * @property {Maybe} span_ns from the first work to the last
 * @property {Record<string, string>} words the report's first lines
 * @property {{reason: string, count: number, explanation: string}[]} unmeasured
 * @property {{text: string}[]} hints
 * @property {{text: string}[]} left_out
 * @property {Record<string, string>} causes what each cause of idle time means
 * @property {ViewSettings[]} views
 * @property {TimerRow[]} timers
 * @property {Leader[]} costliest
 * @property {Stall[]} stalls
 * @property {Hitch[]} hitches
 * @property {Overview} overview
 * @property {History} history
 * @property {Shader[]} shaders
 */

/**
 * The timeline's rows, which are parsed only when it opens. A row leaves out its last cells if they
 * are unknown, and text is an index into `names`. model.js names the cells.
 * @typedef {object} Detail
 * @property {boolean} by_frame whether whole frames were kept, and not whole batches
 * @property {boolean} is_whole
 * @property {{text: string}[]} names
 * @property {number[][]} frames
 * @property {number[][]} batches
 * @property {number[][]} waits
 * @property {number[][]} spans
 * @property {number[][]} calls
 */

/**
 * @typedef {object} DiffRow
 * @property {string} title
 * @property {string} per
 * @property {Maybe} base_ns
 * @property {Maybe} new_ns
 * @property {Maybe} change
 * @property {Maybe} low
 * @property {Maybe} high
 * @property {string} verdict
 * @property {Maybe} base_total_ns
 * @property {Maybe} new_total_ns
 * @property {string} note
 */

/** @typedef {{name: string, figure: string, base: Maybe, new: Maybe}} DiffDetail */

/**
 * @typedef {object} DiffPage
 * @property {"diff"} kind
 * @property {Record<string, string>} words
 * @property {{text: string}[]} warnings
 * @property {{text: string}[]} left_out
 * @property {DiffRow[]} timers
 * @property {DiffDetail[]} counts
 * @property {DiffDetail[]} shaders
 */

/**
 * @typedef {object} KanataOp
 * @property {number} id
 * @property {string} label
 * @property {string} detail
 * @property {boolean} flushed
 * @property {{lane: string, name: string, start: number, end: number, detail: string}[]} stages
 * @property {number[]} producers their ids
 */

/**
 * @typedef {object} KanataPage
 * @property {"kanata"} kind
 * @property {string} file
 * @property {KanataOp[]} ops
 * @property {{line: number, text: string}[]} problems
 * @property {{text: string}[]} left_out
 */

/**
 * @param {string} id
 * @returns {unknown}
 */
export function readData(id) {
    return JSON.parse(document.getElementById(id)?.textContent ?? "null");
}
