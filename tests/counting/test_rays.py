"""The six ray-tracing stages, in each form of pipeline."""

from answers import shader
from counting_case import CountingTest

STAGES = ("rgen", "rmiss", "rcall", "rint", "rahit", "rchit")
LIBRARY = 0x800


def code(stage):
    return shader(f"cast.{stage}", env="vulkan1.2")


def files(*stages):
    return " ".join(str(code(stage)) for stage in stages)


class Rays(CountingTest):
    def test_every_stage(self):
        for counts in self.play("rays", f"make a {files(*STAGES)}", "run a size=16"):
            for number, stage in enumerate(STAGES, 1):
                self.assertEqual(counts.stage("a", stage).counted_as, number)
                self.check_lines(counts.rows("a", stage), code(stage))

    def test_deferred(self):
        steps = f"make a {files(*STAGES)} deferred", "run a size=16", "again"
        for counts in self.play("rays", *steps):
            for stage in STAGES:
                self.check_lines(counts.rows("a", stage), code(stage), 2)

    def test_pipelines_share_the_counts_of_their_library(self):
        for counts in self.play(
            "rays libraries",
            f"make hits {files(*STAGES[3:])} flags={LIBRARY}",
            f"make rest {files(*STAGES[1:3])} flags={LIBRARY}",
            f"make a {files('rgen')} with=rest with=hits + b {files(*STAGES[:3])} with=hits",
            "run a size=16",
            "run b size=16",
            "again",
        ):
            for name, times in (("a", 1), ("b", 2)):
                for stage in STAGES:
                    shared = stage in STAGES[3:]
                    self.check_lines(counts.rows(name, stage), code(stage), 3 if shared else times)
                self.assertEqual(counts.names[counts.stage(name, "rint").counted_in], "hits")
