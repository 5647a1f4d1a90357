"""Past a bound, only what lacks queries or room goes untimed, and batches keep their times."""

from simulation import SimulationTest, busy


class LocalShortage(SimulationTest):
    def test_only_the_buffer_that_gets_no_queries_goes_untimed(self):
        # One pool is the layer's own, and the other has 2,048 timestamps.
        script = "begin early; dispatch a 100; end;"
        script += f"begin kept; {'dispatch b 1;' * 2047} end;"
        script += "begin late; dispatch c 2000; end; submit early late; idle; submit early"
        capture = self.measure(script, {"query_pools": 2})
        self.assertEqual([row.gpu_ns for row in capture.submits], [2100, 100])
        self.assert_times(capture, {"a": 200, "c": None})
        self.assert_blank(capture, capture.timer("c"), "out_of_resources")
        self.assertEqual(capture.timer("c").cs_invocations, 2000 * 64)

    def test_a_batch_whose_results_do_not_fit_keeps_its_time_its_frames_and_its_labels(self):
        # 9,000 timestamps of 16 bytes are more than the 128 KiB that can be had.
        many = "label big;" + "dispatch p 1;" * 9000 + "end_label;"
        script = busy("label old; dispatch q 5", "first")
        script += busy(f"end_label; label tick; {many} end_label; label new", "second")
        script += busy("label tick; dispatch q 70; end_label; end_label", "third")
        capture = self.measure(script, {"largest_allocation": 128 << 10}, frame="label:tick")
        self.assertEqual([row.gpu_ns for row in capture.submits], [5, 9000, 70])
        self.assertEqual([row.note for row in capture.submits], ["", "out_of_resources", ""])
        self.assertEqual([row.gpu_busy_ns for row in capture.frames], [9005, 70])
        expected = {"old": 5, "old/q": 5, "new": 70, "new/tick": 70, "new/tick/q": 70}
        self.assert_times(capture, expected)
        self.assertEqual([row.dispatches for row in capture.frames], [None, 1])

    def test_memory_that_maps_to_no_address_is_not_used(self):
        capture = self.measure(busy("dispatch p 100"), {"maps_nowhere": 1}, validate=False)
        self.assert_blank(capture, capture.timer("p"), "out_of_resources")
