"""Scripted runs with shader counts, for the tests of what reads them."""

from synthetic import Shader, Synthetic, block, label, pipeline

MS = 1_000_000


def shader(flops, stage="comp", executions=64, **options):
    """Its flops are on two lines of one block, so its executions must be taken once."""
    rows = [
        block(1, executions, line=1, flops=flops // 2, buffer_read_bytes=4 * executions),
        block(1, executions, line=2, flops=flops - flops // 2),
    ]
    return Shader(stage, rows, **options)


def uncounted(stage="comp"):
    return Shader(stage, count_note="no_spirv")


def solver(blur=1000, solve=90_000, frames=4, code="", ns=MS, **facts):
    """Each frame runs `blur` under two labels and `solve` under one. The arguments are the flops of
    one frame, or a Shader."""

    def stages(flops):
        return [flops if isinstance(flops, Shader) else shader(flops * frames)]

    capture = Synthetic(**facts)
    for _ in range(frames):
        blurring = pipeline("blur", ns, shaders=stages(blur), code=code, cs_invocations=8)
        solving = pipeline("solve", 3 * ns, shaders=stages(solve), cs_invocations=16)
        capture.submit(label("physics", solving, blurring), label("post", blurring))
        capture.end_frame(10 * ns)
    return capture


def linked(vertex=600, sky=100, grass=50_000, **facts):
    """Two pipelines from one vertex library, and a third that never runs."""
    capture = Synthetic(**facts)
    common = shader(vertex, "vert", library="common")
    work = [
        pipeline(name, MS, draws=1, shaders=[common, shader(flops, "frag")])
        for name, flops in {"sky": sky, "grass": grass}.items()
    ]
    capture.submit(label("scene", *work))
    capture.create(pipeline("unused", MS, draws=1, shaders=[common, uncounted("frag")]))
    return capture


def with_helper(folder, *work):
    """A run of two processes, of which `solver` is the busier. Returns the folder of each."""
    helper = Synthetic(
        run_id="both", program="helper", setting_shaders="count", shader_counts_rows=0
    )
    if any(each.shaders for each in work):
        del helper.facts["shader_counts_rows"]
    helper.submit(*work)
    return solver(run_id="both").write(folder), helper.write(folder, "helper-2")


def without_pipeline_timers(blur=1000, code="", extra=(), **facts):
    capture = Synthetic(setting_detail="submit", **facts)
    capture.submit(ns=MS)
    capture.create(pipeline("blur", None, shaders=[shader(blur)], code=code))
    capture.create(pipeline("solve", None, shaders=[shader(90_000)]))
    for work in extra:
        capture.create(work)
    return capture
