"""The GPU time of the layer's own resets and copies."""

from simulation import MS, SimulationTest, stream

RESET_TICKS, COPY_TICKS = 7000, 50000
GPU = {"reset_ticks": RESET_TICKS, "copy_ticks": COPY_TICKS, "log_stream": 1}

# 1 ms of work, with timestamps and both kinds of statistics in each of two command buffers.
HALF = f"pass; draw a {MS // 4}; end_pass; dispatch b {MS // 4} indirect"


def batch(number, submit="", last=""):
    """Each has its own command buffers, so that all can be in the queue at once."""
    return f"""begin x{number}; {HALF}; end; begin y{number}; {HALF}; {last}; end
        submit x{number} y{number} {submit};"""


def held(batches):
    """The GPU starts when all is submitted, so the host causes no gap."""
    return f"submit wait=gate:1; {batches} sleep 1; signal gate:1;"


def own_ticks(run):
    """The ticks of resets and copies before and after each batch's work, by the driver's log."""

    def cost(text):
        return RESET_TICKS * text.count("+reset") + COPY_TICKS * text.count("+copy")

    # The queue's first timestamp needs a reset, which nothing can time.
    untimed, _, timed = " ".join(stream(run)).partition("+stamp")
    assert cost(untimed) <= RESET_TICKS, untimed
    batches = [text for text in timed.split("batch") if "draw" in text]
    before = [cost(text[: text.index("draw")]) for text in batches]
    return before, [cost(text) - head for text, head in zip(batches, before)]


class OwnTime(SimulationTest):
    BATCHES = 8

    def assert_total(self, run):
        """The last batch's copies end at a timestamp that no later batch reads."""
        before, after = own_ticks(run)
        self.assertEqual(len(before), self.BATCHES)
        self.assertGreaterEqual(min(before), RESET_TICKS)
        self.assertGreaterEqual(min(after), COPY_TICKS)
        self.assertEqual(run.capture.number("layer_gpu_ns"), sum(before) + sum(after[:-1]))
        self.assertEqual(run.capture.queue.gpu_total_ns, self.BATCHES * MS)
        return [tail + head for tail, head in zip(after, before[1:])]

    def idle(self, capture):
        return {row.cause: row.idle_ns for row in capture.stalls if row.idle_ns}

    def test_gaps_between_queued_batches_are_the_layers(self):
        run = self.play(held("".join(map(batch, range(self.BATCHES)))), GPU)
        gaps = self.assert_total(run)
        rows = [row for row in run.capture.submits if row.command_buffers][1:]
        self.assertEqual(
            [(row.idle_cause, row.idle_ns) for row in rows], [("layer", n) for n in gaps]
        )
        self.assertEqual(self.idle(run.capture), {"layer": sum(gaps)})

    def test_they_are_not_the_swapchains(self):
        batches = "".join(
            f"acquire 0 image{n};" + batch(n, f"wait=image{n}") for n in range(self.BATCHES)
        )
        run = self.play(f"device extensions=VK_KHR_swapchain; {held(batches)}", GPU)
        self.assertEqual(self.idle(run.capture), {"layer": sum(self.assert_total(run))})

    def test_an_idle_queue_adds_nothing_to_them(self):
        run = self.play("".join(batch(n) + "idle; sleep 5;" for n in range(self.BATCHES)), GPU)
        self.assertEqual(self.idle(run.capture).get("layer"), sum(self.assert_total(run)))

    def test_frames_on_the_gpus_clock_stay_bound_by_it(self):
        batches = "".join(batch(n, last="mark step") for n in range(self.BATCHES))
        run = self.play(held(batches), GPU, settings={"frame": "label:step"})
        self.assertGreater(min(self.assert_total(run)), MS / 9, "too cheap to change a verdict")
        bounds = [frame.bound for frame in run.capture.frames]
        self.assertEqual(bounds[1:], ["gpu"] * (self.BATCHES - 1))

    def test_presented_frames_stay_bound_by_the_gpu(self):
        """The host stays 100 batches ahead, so only a long stall can leave the GPU idle."""
        frames, length, ahead = 30, 20, 5
        script = "device extensions=VK_KHR_swapchain;"
        for frame in range(1, frames + 1):
            script += f"await done:{max(0, frame - ahead)};"
            script += "".join(batch(f"{frame % ahead}_{n}") for n in range(length))
            script += f"submit signal=done:{frame}; present 0;"
        capture = self.play(script, GPU | {"log_stream": 0}).capture
        self.assertGreaterEqual(capture.number("frames_bound_gpu"), frames * 2 / 3)
