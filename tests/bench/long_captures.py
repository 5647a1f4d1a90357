"""Long synthetic captures, made by repeating a few frames in every file that grows."""

import random
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
import synthetic

# Times then have as many digits as in a run of some minutes.
FIRST_NS = 100 * 10**9
DRAW_STATISTICS = ["ia_vertices", "ia_primitives", "vs_invocations"]
DRAW_STATISTICS += ["clip_invocations", "clip_primitives", "fs_invocations"]


def tree():
    """Frames of one batch, with 200 labels of 10 draws."""
    chance = random.Random(1)

    def draw(number):
        counts = {key: chance.randrange(100_000) for key in DRAW_STATISTICS}
        return synthetic.pipeline(f"material {number}", chance.randrange(500, 40_000), **counts)

    def frame():
        return [[synthetic.label(f"layer {i}", *map(draw, range(i, i + 10))) for i in range(200)]]

    return script(frame() for _ in range(2))


def small_batches():
    """Frames of three batches with one dispatch each."""
    chance = random.Random(2)

    def batch(name):
        return [synthetic.pipeline(name, chance.randrange(100_000, 600_000), cs_invocations=65_536)]

    return script(map(batch, ("simulate", "draw", "post")) for _ in range(100))


def dispatches():
    """Frames of one batch, with 500 dispatches of 40 pipelines, each with a size and statistics."""
    chance = random.Random(3)

    def dispatch():
        launch = chance.randrange(1, 4096), chance.choice((1, 1, 32)), 1
        counts = {"launch": launch, "cs_invocations": 64 * launch[0] * launch[1]}
        name = f"kernel_{chance.randrange(40)}_f32"
        return synthetic.pipeline(name, chance.randrange(2000, 90_000), **counts)

    return script([[dispatch() for _ in range(500)]] for _ in range(8))


def script(frames):
    """A frame is a list of batches, and a batch a list of work."""
    capture = synthetic.Synthetic()
    capture.idle(FIRST_NS)
    capture.end_frame()
    for batches in frames:
        for work in batches:
            capture.submit(*work)
        capture.idle(500_000)
        capture.end_frame()
    return capture


def write_repeated(capture, parent, name, least_bytes):
    """Repeats all but the first frame until the four files have that size. Returns the folder."""
    folder = capture.write(parent, name)
    rows = capture.rows | {"frames": capture.rows["frames"][1:]}
    steps = {"frame": len(rows["frames"]), "submit": len(rows["submits"])}
    steps |= dict.fromkeys(("start_ns", "submit_ns", "end_ns"), capture.now_ns - FIRST_NS)
    repeats = least_bytes // size_of(folder, synthetic.GROWING) + 1

    for file in synthetic.GROWING:
        columns = synthetic.COLUMNS[file]
        cells = [(row.get(key), steps.get(key)) for row in rows[file] for key in columns]
        moving = [(value, step) for value, step in cells if step]
        line = ",".join(["{}"] * len(columns)) + "\n"
        block = (line * len(rows[file])).format(
            *("%d" if step else "" if value is None else value for value, step in cells)
        )
        with (folder / f"{file}.csv").open("a") as out:
            for repeat in range(1, repeats):
                out.write(block % tuple(value + repeat * step for value, step in moving))

    shader = {"stage": "comp", "workgroup_size": 64, "subgroup_size": 64, "registers": 40}
    shader |= {"workgroup_x": 64, "workgroup_y": 1, "workgroup_z": 1, "gpu_model": "gcn2"}
    computing = [row for row in capture.pipelines.values() if row["kind"] == "compute"]
    synthetic.write_csv(
        folder / "occupancy.csv",
        synthetic.COLUMNS["occupancy"],
        (shader | {"pipeline_id": row["pipeline_id"], "name": row["name"]} for row in computing),
    )
    return folder


def size_of(folder, files):
    return sum((folder / f"{file}.csv").stat().st_size for file in files)
