"""Which of the host's time is a blocked call, and which is recording."""

from simulation import MS, PASS, SimulationTest, busy

US = 1000
READINGS_NS = 5 * US  # Scripted time moves by 100 ns whenever the clock is read.
KINDS = {
    "vkGetQueryPoolResults": "wait",
    "vkGetFenceStatus": "wait",
    "vkWaitForFences": "wait",
    "vkGetSemaphoreCounterValue": "wait",
    "vkMapMemory": "allocation",
    "vkUnmapMemory": "allocation",
    "vkFreeMemory": "allocation",
    "vkCreateShaderModule": "compile",
}


class HostTime(SimulationTest):
    scripted_time = True

    def assert_about(self, found_ns, expected_ns):
        self.assertAlmostEqual(found_ns, expected_ns + READINGS_NS / 2, delta=READINGS_NS / 2)


class BlockedCalls(HostTime):
    def rows(self, times, **settings):
        script = "".join(f"block {call} {time};" for call, time in times)
        capture = self.measure(script + busy("dispatch p 1"), **settings)
        return [row for row in capture.host if row.call in KINDS]

    def test_each_has_its_kind_and_time(self):
        times = [(call, ms) for ms, call in enumerate(KINDS, 1)]
        for detail in ("submit", "pipeline"):
            rows = self.rows(times, detail=detail)
            self.assertEqual([(row.call, row.kind) for row in rows], list(KINDS.items()))
            for row, (_, ms) in zip(rows, times):
                self.assert_about(row.duration_ns, ms * MS)

    def test_only_a_slow_one_has_a_row(self):
        quick = [(call, "99 us") for call in KINDS]
        rows = self.rows([("vkGetFenceStatus", "100 us"), *quick])
        self.assertEqual([row.call for row in rows], ["vkGetFenceStatus"])

    def test_it_explains_the_idle_gpu(self):
        script = busy("dispatch p 1", "a") + "idle; block vkGetQueryPoolResults 60;"
        capture = self.measure(script + "block vkFreeMemory 7;" + busy("dispatch p 1", "b"))
        idle_ns = {row.cause: row.idle_ns for row in capture.stalls}
        self.assertAlmostEqual(idle_ns["host_waiting"], 60 * MS, delta=MS)
        self.assert_about(idle_ns["host_allocating"], 7 * MS)


class Recording(HostTime):
    def test_a_buffer_that_stands_open_is_not_being_recorded(self):
        draws = "pass; draw d 1; sleep 2; draw d 1; end_pass"
        capture = self.measure(busy(f"sleep 50; {draws}; sleep 30; dispatch p 1; sleep 20"))
        self.assert_about(capture.queue.cpu_total_ns, 2 * MS)
        self.assert_about(capture.timer(PASS).cpu_total_ns, 2 * MS)
        (batch,) = capture.submits
        self.assert_about(batch.record_end_ns - batch.record_start_ns, 32 * MS)

    def test_short_pauses_between_commands_are_recording(self):
        commands = "dispatch p 1; block vkGetFenceStatus 300 us;" * 4
        self.assert_about(self.measure(busy(commands)).queue.cpu_total_ns, 3 * 300 * US)

    def test_a_rapid_run_of_commands_is_judged_sixteen_at_a_time(self):
        """The watch is read for the first 17, and for each 16th after them."""
        rapid, pause = "dispatch p 1;" * 20, "block vkGetFenceStatus {} us;".format
        for commands, expected_ns in (
            (rapid * 8, 0),
            (rapid + pause(900) + rapid, 900 * US),
            (rapid + pause(1100) + rapid, 0),
            (rapid + pause(500), 0),
            (rapid + pause(500) + "dispatch p 1;" * 13 + (pause(800) + "copy 1;") * 3, 2900 * US),
        ):
            found_ns = self.measure(busy(commands)).queue.cpu_total_ns
            self.assertAlmostEqual(found_ns, expected_ns, delta=4 * READINGS_NS)

    def test_each_of_many_quick_labels_has_its_own_time(self):
        quick = "label quick; dispatch p 1; end_label;" * 400
        slow = "label slow; dispatch p 1; block vkGetFenceStatus 3 us; end_label;"
        capture = self.measure(busy((quick + slow) * 5))
        self.assertAlmostEqual(capture.timer("quick").cpu_total_ns, 2000 * 100, delta=READINGS_NS)
        self.assertGreaterEqual(capture.timer("slow").cpu_total_ns, 5 * 3 * US)

    def test_all_of_a_label_counts_in_each_of_its_buffers(self):
        script = busy("sleep 9; label all; sleep 3; dispatch p 1; sleep 4", "a")
        capture = self.measure(script + busy("sleep 9; dispatch p 1; end_label; sleep 9", "b"))
        self.assert_about(capture.timer("all").cpu_total_ns, 7 * MS)
        self.assert_about(capture.queue.cpu_total_ns, 7 * MS)

    def test_a_suspended_pass_stops_the_clock(self):
        first = "pass suspend; draw d 1; sleep 2; end_pass; sleep 40;"
        capture = self.measure(busy(first + "pass resume; draw d 1; end_pass; sleep 40"))
        self.assert_about(capture.queue.cpu_total_ns, 2 * MS)

    def test_an_empty_buffer_costs_its_end_alone(self):
        self.assert_about(self.measure(busy("sleep 50")).queue.cpu_total_ns, 0)
