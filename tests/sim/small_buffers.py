"""A batch of small command buffers, each with timestamps and two kinds of statistics."""

from simulation import busy, stream


def small_batch(order):
    """Records twelve, and submits those. A batch comes before, so that it is like any later one."""
    script = busy("dispatch first 1") + "idle;"
    for n in range(12):
        script += f"begin b{n}; pass; draw d{n} {3 * n + 3}; end_pass;"
        script += f"dispatch c{n} {100 + n} indirect; end;"
    return script + "submit " + " ".join(f"b{n}" for n in order)


def resets_and_copies(run):
    """That the layer added to it. Needs log_stream=1."""
    (batch,) = (text for text in " ".join(stream(run)).split("batch") if "draw" in text)
    return batch.count("+reset"), batch.count("+copy")
