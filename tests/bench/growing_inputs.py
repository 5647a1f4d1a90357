"""The inputs of growth.py. Each function fills a folder with files that grow along one axis."""

import random
import subprocess

import long_captures
from synthetic import (
    COLUMNS,
    GROWING,
    Shader,
    Synthetic,
    block,
    label,
    pipeline,
    read_csv,
    render_pass,
    write_csv,
)
from vklap_test import VKLAP

US = 1000
MS = 1_000_000
FRAME_BYTES = 440  # in the files of write_long_run
KERNEL_COLUMNS = (
    "Kind,Agent_Id,Queue_Id,Dispatch_Id,Kernel_Name,Start_Timestamp,End_Timestamp,LDS_Block_Size,"
    "Scratch_Size,VGPR_Count,SGPR_Count,Workgroup_Size_X,Workgroup_Size_Y,Workgroup_Size_Z,"
    "Grid_Size_X,Grid_Size_Y,Grid_Size_Z"
)
NAME_WORDS = [
    "vectorized_elementwise_kernel",
    "reduce_kernel",
    "native",
    "detail",
    "TensorIteratorBase",
    "BinaryFunctor",
    "OffsetCalculator",
    "Array",
    "rocprim",
    "device_scan",
    "block_load",
    "GridwiseGemm_xdl_cshuffle",
    "Tuple",
    "Sequence",
    "half",
    "integral_constant",
    "ThreadwiseTensorSliceTransfer",
    "lambda",
    "softmax_warp_forward",
]


def write_rows(folder, name, rows):
    write_csv(folder / f"{name}.csv", COLUMNS[name], rows)


def copy_run(capture, folder, number, **facts):
    """Another run of the same work. It shares all files but capture.csv."""
    folder.mkdir(parents=True)
    for file in capture.iterdir():
        if file.name != "capture.csv":
            (folder / file.name).symlink_to(file)
    rows = {row["key"]: row["value"] for row in read_csv(capture / "capture.csv")}
    started = f"2026-01-31T12:{number // 60_000:02}:{number % 60_000 / 1000:06.3f}Z"
    rows |= {"run_id": f"run-{number}", "started_utc": started} | facts
    facts = [{"key": key, "value": value} for key, value in rows.items()]
    write_csv(folder / "capture.csv", ["key", "value"], facts)


def write_sides(root, base, new, runs):
    """The sides take turns."""
    for number in range(2 * runs):
        side, capture = ("new", new) if number % 2 else ("base", base)
        copy_run(capture, root / side / f"game-{number}", number)


def write_mark(folder, first, last):
    """It names frames of the capture's own trace."""
    frames = read_csv(folder / "frames.csv")
    start_ns = int(frames[first]["start_ns"])
    end_ns = int(frames[last]["start_ns"]) + int(frames[last]["duration_ns"])
    mark = {"mark": 1, "name": "late", "first_frame": first, "last_frame": last}
    write_rows(folder, "marks", [mark | {"start_ns": start_ns, "duration_ns": end_ns - start_ns}])


def timers(root, count):
    """Passes of nine pipelines each, which all differ. In `edited`, each has other code."""
    chance = random.Random(1)

    def draw(number):
        return pipeline(f"material {number}", chance.randrange(US, 9 * US), cs_invocations=64)

    capture = Synthetic()
    for _ in range(2):
        passes = (range(first, first + 9) for first in range(0, count, 10))
        capture.submit(*(render_pass(f"view {each[0]}", *map(draw, each)) for each in passes))
        capture.end_frame()
    folder = capture.write(root, "capture")
    shader = {"stage": "comp", "workgroup_size": 64, "shared_bytes": 0, "subgroup_size": 64}
    shader |= {"occupancy_pct": 50, "gpu_model": "gcn2", "unit": "CU", "units": 44}
    rows = enumerate(capture.pipelines.values())
    write_rows(folder, "occupancy", (row | shader | {"registers": 24 + i % 80} for i, row in rows))
    write_mark(folder, 1, 1)
    write_sides(root, folder, folder, 3)
    copy_run(folder, root / "edited", 0)
    (root / "edited/pipelines.csv").unlink()
    edited = [row | {"hash": "h" + row["hash"][:0:-1]} for row in capture.pipelines.values()]
    write_rows(root / "edited", "pipelines", edited)


def places(root, count):
    """One pipeline under labels that never recur, with no frames."""
    capture = Synthetic()
    for number in range(count // 2):
        work = pipeline("step", 5 * US, cs_invocations=64, launch=(number + 1, 1, 1))
        capture.submit(label(f"Submit {number}", work))
    capture.write(root, "capture")


def depth(root, levels):
    """Ten chains of labels, each with a pipeline at every level."""
    capture = Synthetic()
    chains = [pipeline("leaf", US)] * 10
    for level in range(levels):
        name = f"level {level}"
        chains = [label(f"{name}.{i}", pipeline("step", US), each) for i, each in enumerate(chains)]
    for _ in range(4):
        capture.submit(*chains)
        capture.end_frame()
    capture.write(root, "capture")


def scene(ns):
    return label("scene", *(pipeline(name, ns, launch=(8, 1, 1)) for name in ("solve", "blur")))


def short_run():
    """Three frames, of which the last is a hitch."""
    capture = Synthetic()
    for ns in (3 * MS, 3 * MS, 30 * MS):
        capture.submit(scene(ns))
        capture.end_frame(10 * MS)
    return capture


def write_long_run(root, frames):
    """About that many frames, of which one in 50 is a hitch."""
    capture = long_captures.script([[scene(5 * MS + i * US if i else 30 * MS)]] for i in range(50))
    return long_captures.write_repeated(capture, root, "capture", frames * FRAME_BYTES)


def frames(root, count):
    """Some are marked, and there is a sample of the sensors for each frame."""
    folder = write_long_run(root, count)
    write_mark(folder, count // 2, count * 9 // 10)
    sample = {"temperature_c": 60, "busy_pct": 90}
    samples = (
        sample | {"time_ns": i * 10 * MS, "clock_mhz": 1500 + 500 * (i // 4 % 2)}
        for i in range(count)
    )
    write_rows(folder, "sensors", samples)


def hitch_folders(root, count):
    """A run with no trace, where each hitch has a folder."""
    capture = short_run()
    folder = capture.write(root, "capture", growing=False)
    hitches = []
    for number in range(count):
        frame, start_ns = 100 * number, 1000 * MS * number
        steps = {"frame": frame, "submit": frame}
        steps |= dict.fromkeys(("start_ns", "submit_ns", "end_ns"), start_ns)
        kept = folder / "hitches" / str(frame + 2)
        kept.mkdir(parents=True)
        for name in GROWING:
            rows = capture.rows[name]
            moved = (
                row | {k: row[k] + step for k, step in steps.items() if k in row} for row in rows
            )
            write_rows(kept, name, moved)
        hitch = {"frame": frame + 2, "start_ns": start_ns + 20 * MS, "duration_ns": 60 * MS}
        hitches.append(hitch | {"typical_ns": 10 * MS, "detail": "whole", "hitch": 1})
    write_rows(folder, "hitches", hitches)


def code_rows(lines):
    return [
        block(line, 64, file_id=1, file="blur.comp", line=line, lanes=64, flops=line % 97)
        | ({"loop": line - line % 10} if line >= 10 else {})
        for line in range(1, lines + 1)
    ]


def shaders(root, count):
    """A timed and a counted capture, with ten lines in each shader."""
    code = [Shader("comp", code_rows(10))]
    capture = Synthetic()
    capture.submit(
        *(pipeline(f"kernel {i}", US + i, cs_invocations=64, shaders=code) for i in range(count))
    )
    capture.write_pair(root / "run")


def lines(root, count):
    """One shader, and its source."""
    capture = Synthetic()
    capture.submit(pipeline("blur", MS, shaders=[Shader("comp", code_rows(count))]))
    capture.write_pair(root / "run")
    (root / "source").mkdir()
    (root / "source/blur.comp").write_text("    sum += weights[i] * values[i];\n" * count)


def runs(root, count):
    capture = short_run().write(root, "capture")
    write_sides(root, capture, capture, count)


def processes(root, count):
    """The captures of one `vklap run --annotate`."""
    capture = Synthetic()
    capture.submit(pipeline("blur", MS, shaders=[Shader("comp", code_rows(1))]))
    pair = capture.write_pair(root / "pair")
    for number in range(count):
        copy_run(pair[number % 2], root / "run" / f"game-{number}", number, run_id="a-annotate")


def kernel_name(number):
    """Mangled C++ of up to 850 bytes, and about 130 on average."""
    chance = random.Random(number)
    words = chance.choices(NAME_WORDS, k=min(1 + int(chance.expovariate(1 / 7)), 45))
    return "_ZN2at" + "".join(f"{len(word)}{word}" for word in words) + f"ILi{number}EEEvPKfPfm"


def write_kernel_trace(path, names, seed):
    chance = random.Random(seed)
    with path.open("w") as file:
        print(KERNEL_COLUMNS, file=file)
        for number, name in enumerate(names):
            start_ns = 10**15 + 50 * US * number
            end_ns = start_ns + chance.randrange(2 * US, 40 * US)
            file.write(
                f'"KERNEL_DISPATCH",1,1,{number},"{name}",{start_ns},{end_ns},'
                f"0,0,{16 + len(name) % 13 * 8},32,256,1,1,{256 * len(name)},1,1\n"
            )


def kernel_names(root, count):
    """Two calls of each. Half of the names in `half` are not in `base`, and none of `other`'s."""
    names = [kernel_name(number) for number in range(2 * count)]
    for side, first in {"base": 0, "new": 0, "half": count // 2, "other": count}.items():
        write_kernel_trace(root / f"{side}.csv", names[first : first + count] * 2, side)


def kernel_rows(root, count):
    write_kernel_trace(root / "base.csv", [kernel_name(i) for i in range(100)] * (count // 100), 1)


def foreign_runs(root, count):
    (root / "base").mkdir()
    for run in range(count):
        write_kernel_trace(root / f"base/{run}_kernel_trace.csv", ["blur", "solve"], run)


def write_counters(path, dispatches, counters):
    """Of 50 kernels, whose names differ in a number."""
    with path.open("w") as file:
        print("Dispatch_Id,Agent_Id,Grid_Size,Kernel_Name,Counter_Name,Counter_Value", file=file)
        file.writelines(
            f"{dispatch},1,4096,kernel_{dispatch % 50},SQ_COUNTER_{counter},{dispatch + counter}\n"
            for dispatch in range(dispatches)
            for counter in range(counters)
        )


def counters(root, count):
    write_counters(root / "base.csv", 50, count)


def other_formats(root, count):
    """Each other kind of file that is read, with about that many rows."""
    write_counters(root / "counters.csv", count // 4, 4)
    folder = write_long_run(root, count // 2)
    for form, path in {"rocprof": "rocprof", "rcp": "rcp.csv", "kanata": "kanata.log"}.items():
        command = [VKLAP, "export", folder, "--to", form, "-o", root / path]
        subprocess.run(command, check=True, capture_output=True)
    with (root / "kernel_stats.csv").open("w") as file:
        print("Name,Calls,TotalDurationNs,AverageNs,Percentage,MinNs,MaxNs,StdDev", file=file)
        file.writelines(f"kernel_{i},2,{2 * i},{i},0,{i},{i},0\n" for i in range(count // 4))


def repeats(root, count):
    """`vklap run` needs no file."""
