// What `vklap html` puts in the page: the JSON of `report`, `diff` and `occupancy`, of which the
// fields in use are listed here, and beside it what only the page has. Times are nanoseconds, and
// null is unknown.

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
 * @property {string} title
 * @property {string} path
 * @property {string} kind
 * @property {number} depth
 * @property {number} timers how many of the capture's it gathers
 * @property {Maybe} pipeline_id
 * @property {"frame" | "call"} cost_per
 * @property {Maybe} cost_ns
 * @property {Maybe} self_ns
 * @property {Maybe} cpu_ns
 * @property {Maybe} p50_ns
 * @property {Maybe} p95_ns
 * @property {Maybe} warm_up_ns
 * @property {Maybe} share_pct
 * @property {Maybe} count
 * @property {Maybe} timed_count
 * @property {Maybe} calls_per_frame
 * @property {Maybe} overlap_pct
 * @property {Maybe} gpu_total_ns
 * @property {Maybe} gpu_per_frame_ns
 * @property {Maybe} gpu_p50_ns
 * @property {Maybe} gpu_last_ns
 * @property {Maybe} gpu_min_ns
 * @property {Maybe} gpu_max_ns
 * @property {Maybe} gpu_mean_ns
 * @property {Maybe} cpu_total_ns
 * @property {Maybe} cpu_last_ns
 * @property {Maybe} cpu_min_ns
 * @property {Maybe} cpu_max_ns
 * @property {Maybe} cpu_mean_ns
 * @property {Maybe} rate_ns
 * @property {string} rate_per
 * @property {Maybe} fragments_per_pixel
 * @property {Maybe} occupancy_pct
 * @property {string} note
 */

/**
 * The GPU time of some timers in some frames. A row is a frame's number and duration, then a time
 * for each of `timers`: the queues, each followed by those that matter most in these frames.
 * @typedef {{timers: number[], rows: Maybe[][]}} Lines
 */

/**
 * The slowest of every `stride` frames: number, start, duration and GPU time. `stops_at` is the
 * last frame of frames.csv, if the run has more.
 * @typedef {{stride: number, stops_at: Maybe, rows: [number, number, number, Maybe][]}} Overview
 */

/** @typedef {{name: string, path: string, is_self: boolean, ns: number}} Leading */
/** @typedef {Leading & {share_pct: Maybe}} Leader */

/**
 * @typedef {object} Cause
 * @property {string} kind
 * @property {string} name a timer's path, or a call
 * @property {string} title
 * @property {boolean} is_self
 * @property {number} extra_ns
 * @property {number} frames_before
 */

/**
 * @typedef {object} Stall
 * @property {string} queue
 * @property {string} cause
 * @property {number} idle_ns
 * @property {Maybe} longest_ns
 * @property {Maybe} share_pct
 */

/**
 * One hardware counter of a kernel, from another profiler's files.
 * @typedef {{name: string, path: string, counter: string} &
 *     Record<"count" | "mean" | "min" | "max" | "total", Maybe>} Counter
 */

/**
 * @typedef {object} Hitch
 * @property {number} frame
 * @property {number} start_ns
 * @property {number} duration_ns
 * @property {Maybe} gpu_busy_ns
 * @property {Maybe} typical_ns
 * @property {Cause[]} causes the largest first
 * @property {Maybe} [unexplained_ns]
 * @property {string} caveat why those may not be all
 */

/**
 * @typedef {object} Mark
 * @property {number} mark
 * @property {string} name
 * @property {number} first_frame
 * @property {number} last_frame
 * @property {Maybe} start_ns
 * @property {Maybe} duration_ns
 * @property {boolean} is_chosen by --mark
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
 * @property {string} title
 * @property {string} stage
 * @property {Maybe} pipeline_id
 * @property {Maybe} count
 * @property {Maybe} gpu_total_ns
 * @property {Maybe} workgroup_size
 * @property {Maybe} shared_bytes
 * @property {Maybe} driver_shared_bytes
 * @property {Maybe} subgroup_size
 * @property {Maybe} registers
 * @property {Maybe} scalar_registers
 * @property {Maybe} spills
 * @property {Maybe} scalar_spills
 * @property {Maybe} scratch_bytes
 * @property {Maybe} instructions
 * @property {string} chip what the occupancy model is of
 * @property {string} unit
 * @property {Maybe} subgroups that fit on each unit
 * @property {Maybe} max_subgroups
 * @property {Maybe} occupancy_pct
 * @property {Maybe} occupancy_at_most_pct
 * @property {string} limiter
 * @property {string} note
 * @property {string} next_step
 * @property {{text: string}[]} remarks
 * @property {Curve[]} curves
 */

/**
 * @typedef {object} Stretch samples in a row
 * @property {number} first_ns
 * @property {number} last_ns
 * @property {number} samples
 * @property {Maybe} clock_mhz
 */

/**
 * @typedef {object} Sensors
 * @property {number} samples
 * @property {number} first_ns
 * @property {number} last_ns
 * @property {boolean} is_partial
 * @property {boolean} is_loaded
 * @property {Maybe} busy_pct
 * @property {Maybe} clock_mhz
 * @property {Maybe} usual_clock_mhz
 * @property {number} clock_move_count
 * @property {Stretch[]} clock_moves
 * @property {string} throttle
 * @property {Maybe} throttled_pct
 * @property {number} throttled_count
 * @property {Stretch[]} throttled
 */

/**
 * @typedef {object} Report
 * @property {Record<string, string | Maybe>} capture the rows of capture.csv
 * @property {Record<string, Maybe> & {hitch_caveat?: string}} summary
 * @property {Leader[]} costliest
 * @property {Leader[]} warm_up
 * @property {{reason: string, count: number, explanation: string}[]} unmeasured
 * @property {string} missed_window
 * @property {{text: string}[]} caveats
 * @property {string} bound
 * @property {Record<string, number>} bound_frames
 * @property {string} advice
 * @property {Stall[]} idle
 * @property {{text: string}[]} hints
 * @property {Hitch[]} hitches
 * @property {Mark[]} marks
 * @property {Sensors} [sensors]
 * @property {Counter[]} [counters]
 * @property {TimerRow[]} timers
 */

/**
 * @typedef {object} CapturePage
 * @property {"capture"} kind
 * @property {Report} report
 * @property {{text: string}[]} left_out
 * @property {Record<string, string>} causes what each cause of idle time means
 * @property {Record<string, string>} losses what each reason for a blank costs
 * @property {ViewSettings[]} views
 * @property {number[]} charted for each queue, the timer whose children its charts show
 * @property {Overview} overview
 * @property {Maybe[][]} [sensor_rows] time, 1 if throttled, MHz, degrees, mW and busy percentage,
 *     for each of the overview's rows if it has a strip. Blanks at the end are left off
 * @property {{recent: Lines, run: Lines}} history
 * @property {Shader[]} shaders
 */

/**
 * The timeline's rows, which are parsed only when it opens. A row leaves out its last cells if they
 * are unknown, and text is an index into `names`. model.js names the cells.
 * @typedef {object} Detail
 * @property {boolean} by_frame whether whole frames were kept, and not whole batches
 * @property {boolean} is_whole
 * @property {boolean} is_traced whether the capture has rows for all of the run or the range
 * @property {{text: string}[]} names
 * @property {number[][]} frames
 * @property {number[][]} batches
 * @property {number[][]} waits
 * @property {number[][]} spans
 * @property {number[][]} calls
 */

/**
 * This and the next two hold the JSON of `vklap annotate`, which docs/annotate.md describes.
 * @typedef {"executions" | "lane_use_pct" | "work_pct" | "flops" | "integer_ops" | "special_ops"
 *     | "buffer_read_bytes" | "buffer_write_bytes" | "shared_access_bytes" | "image_reads"
 *     | "image_writes" | "atomics" | "barriers"} CountName
 * @typedef {"gflops_per_s" | "integer_gops_per_s" | "special_gops_per_s" | "gb_per_s"
 *     | "flops_peak_pct" | "integer_peak_pct" | "special_peak_pct" | "memory_peak_pct"} RateName
 * @typedef {Record<CountName | RateName | "gpu_ns" | "busy_lanes_pct", Maybe>
 *     & Record<"title" | "hash" | "stage" | "findings" | "note", string>
 *     & Record<"bound" | "verdict" | "why_no_rates", string>
 *     & {shader: number, pipeline_ids: Maybe[]}} CountedShader
 * @typedef {Record<CountName | "line" | "loop" | "block" | "hot", Maybe>
 *     & Record<"file" | "function" | "source", string> & {shader: number}} CountedLine
 */

/**
 * @typedef {object} Listing one pipeline's
 * @property {string} title
 * @property {string} hash
 * @property {{shader: number, text: string}[]} findings
 * @property {{shader: number, text: string}[]} remarks
 * @property {CountedLine[]} lines
 */

/**
 * A page has this only if its run counted inside the shaders.
 * @typedef {object} Annotation
 * @property {boolean} has_source
 * @property {CountedShader[]} shaders
 * @property {Record<string, Maybe>} peaks
 * @property {{text: string}[]} caveats
 * @property {Listing[]} listings of as many pipelines as there was room for
 */

/**
 * @typedef {object} DiffRow
 * @property {string} title
 * @property {"frame" | "call" | "run"} per
 * @property {Maybe} base_ns
 * @property {Maybe} new_ns
 * @property {Maybe} change_pct
 * @property {Maybe} low_pct
 * @property {Maybe} high_pct
 * @property {string} name
 * @property {string} edited_from
 * @property {string} [unjudged] why it has no verdict
 * @property {Maybe} base_count
 * @property {Maybe} new_count
 * @property {string} verdict
 * @property {Maybe} base_total_ns
 * @property {Maybe} new_total_ns
 * @property {string} note
 */

/**
 * @typedef {{name: string, figure: string, base: Maybe, new: Maybe, change_pct?: Maybe}} DiffDetail
 */

/**
 * @typedef {object} DiffSide
 * @property {string} [name]
 * @property {string} [input]
 * @property {string} program
 * @property {string} device
 * @property {number} runs
 * @property {Maybe} frames
 * @property {Maybe} frame_p50_ns
 */

/**
 * @typedef {object} Diff
 * @property {DiffSide} base
 * @property {DiffSide} new
 * @property {{text: string}[]} warnings
 * @property {{change_pct: Maybe, low_pct: Maybe, high_pct: Maybe, verdict?: string}} frame_time
 * @property {Record<string, number>} verdicts how many timers have each
 * @property {DiffRow[]} timers
 * @property {DiffDetail[]} counts
 * @property {DiffDetail[]} shaders
 */

/** @typedef {{kind: "diff", diff: Diff, left_out: {text: string}[]}} DiffPage */

/**
 * @typedef {object} KanataStage
 * @property {string} lane
 * @property {string} name
 * @property {number} start
 * @property {number} end
 * @property {boolean} unfinished if the log ended first
 * @property {string} detail
 */

/**
 * @typedef {object} KanataOp
 * @property {number} id
 * @property {string} label
 * @property {string} detail
 * @property {number} start
 * @property {number} end where it retired, or else where the log ends
 * @property {boolean} retired
 * @property {boolean} flushed
 * @property {KanataStage[]} stages
 * @property {number[]} producers their ids
 */

/**
 * @typedef {object} KanataPage
 * @property {"kanata"} kind
 * @property {string} file
 * @property {number} op_count in the log, which may have more than the page
 * @property {number} problem_count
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
