"""The workloads, and their sizes."""

from dataclasses import replace

from measure import Case

# Name: what a frame has, how many of them, and the threads that each record such frames.
WORKLOADS = {
    "draws": ("draws with one pipeline", 10_000, 1),
    "switches": ("draws, each after a pipeline change", 10_000, 1),
    "dispatches": ("small dispatches", 2_000, 1),
    "submits": ("submits of one dispatch", 100, 1),
    "varied_submits": ("submits of one to eight dispatches", 100, 1),
    "batches": ("buffers of one dispatch, twelve in a submit", 120, 1),
    "kernels": ("dispatches, each with its bindings and a barrier", 2_000, 1),
    "labels": ("draws, each in a label", 10_000, 1),
    "threads": ("draws on each of two threads", 10_000, 2),
    "reuse": ("draws in a command buffer that was recorded once", 10_000, 1),
    "pipelines": ("new compute pipelines", 100, 1),
    "vkd3d-gears": ("submits", 500, 1),
    "llama.cpp": ("submits", 100, 1),
}
# The layer is still making its objects in the first few milliseconds.
FRAMES = dict.fromkeys(["dispatches", "kernels", "submits", "varied_submits", "batches"], 50)
FRAMES |= {"threads": 25, "draws": 15, "switches": 15, "labels": 15}


def ratios(rounds, case, base, figure="cpu_ns"):
    return [getattr(each[case], figure) / getattr(each[base], figure) for each in rounds]


def workload_case(name, variant, scale):
    _, items, threads = WORKLOADS[name]
    case = Case("draws" if name == "threads" else name, int(items * scale), variant, threads)
    return replace(case, frames=FRAMES.get(name, case.frames) if scale <= 1 else 10)
