"""The files that each export writes, from scripted captures."""

import hashlib
import re
import statistics

from exchange_case import ORIGIN_NS, ExchangeTest, Timeline, add_shaders, duration, small_game, sums
from synthetic import QUEUE, THREAD, Synthetic, label, pipeline
from test_import_rocprof import CALLS, COUNTERS, STATS, TRACES

TOTALS = {"blur": (6, 3 * 1001 + 6003), "lit": (3, 120_000)}
NAMES = ['say "hi", twice', "=1+1", "a\nb;c\td", "#1 <&> @é", "'tick", "back\\slash", "\x1b[2J"]


def named(names):
    capture = Synthetic()
    capture.submit(*(label(name, pipeline(name, 5)) for name in names))
    return capture


def partly_timed():
    capture = Synthetic()
    untimed = pipeline("k", None, cs_invocations=1, note="tiler")
    capture.submit(pipeline("k", 7, cs_invocations=2), untimed)
    return capture


class Perfetto(ExchangeTest):
    def test_more_events_than_are_sorted_at_once(self):
        capture = Synthetic()
        pairs = [label("pair", pipeline("a", 3), pipeline("b", 4))] * 3500
        for queue in ("one", "two"):
            capture.submit(*pairs, queue=queue)
        timeline = self.timeline(capture.write(self.root))
        for queue in ("one", "two"):
            found = sums(
                ((each["name"], each["parent"]["name"]), each["end"] - each["start"])
                for each in timeline.on(queue)[1:]
            )
            expected = {("pair", queue): 7, ("a", "pair"): 3, ("b", "pair"): 4}
            self.assertEqual(found, {key: (3500, 3500 * ns) for key, ns in expected.items()})

    def test_each_run_is_a_slice_under_its_parent(self):
        timeline = self.timeline(small_game().write(self.root))
        first = [
            (each["name"], each["parent"] and each["parent"]["name"], each["start"], each["end"])
            for each in timeline.on(QUEUE)
            if each["args"]["frame"] == 0
        ]
        expected = [
            (QUEUE, None, 500, 43_580),
            ("post", QUEUE, 500, 1501),
            ("blur", "post", 500, 1501),
            ("blur", QUEUE, 1501, 3501),
            ("vkCmdCopyBuffer", QUEUE, 3501, 3571),
            ("scene", QUEUE, 3571, 43_580),
            ("lit", "scene", 3571, 43_571),
        ]
        self.assertEqual(first, expected)
        arguments = timeline.on(QUEUE)[2]["args"]
        self.assertEqual((arguments["launch_y"], arguments["cs_invocations"]), (3, 7680))
        self.assertNotIn("vs_invocations", arguments)
        frames = [(each["name"], each["start"]) for each in timeline.on("frames")]
        self.assertEqual(frames, [(f"frame {i}", 100_000 * i) for i in range(3)])
        busy = [each["args"]["ms"] for each in timeline.of("C") if each["name"] == "GPU busy"]
        self.assertEqual([float(ms) for ms in busy], [0.043] * 3)
        self.assertEqual(timeline.whole["otherData"]["device"], "Scripted GPU")

    def test_threads_queues_and_arrows(self):
        capture = Synthetic()
        capture.submit(pipeline("a", 100))
        capture.submit(pipeline("b", 100), queue="async")
        capture.submit(pipeline("b", 100), queue="async")
        first, second, _ = capture.rows["host"]
        first |= {"duration_ns": 150}
        capture.rows["host"] = [first, second | {"thread": 7, "duration_ns": 20, "count": 2}]
        timeline = self.timeline(capture.write(self.root))
        self.assertEqual(
            sorted(timeline.tracks.values()), ["async", QUEUE, "main thread", "thread"]
        )
        self.assertEqual(
            [(s["name"], s["end"]) for s in timeline.on("thread")], [("vkQueueSubmit", 120)]
        )
        ends = [
            (each["id"], timeline.tracks[each["pid"], each["tid"]], each["ts"] * 1000)
            for each in timeline.of("s") + timeline.of("f")
        ]
        starts = [(1, "main thread", 0), (2, "thread", 100), (3, "thread", 100)]
        self.assertEqual(ends, [*starts, (1, QUEUE, 0), (2, "async", 100), (3, "async", 200)])

    def test_slices_that_would_not_nest_are_moved_and_kept(self):
        capture = small_game()
        capture.rows["trace"][2]["start_ns"] -= 10
        for name, rows in (
            ("bent", capture.rows["trace"]),
            ("sorted", capture.rows["trace"][::-1]),
        ):
            capture.rows["trace"] = rows
            run = self.vklap("export", capture.write(self.root, name), "--to=perfetto", "-o-")
            timeline = Timeline(run.stdout)
            self.assertIn("on tracks of their own", run.stderr)
            self.assertEqual(len(timeline.on(QUEUE)) + len(timeline.of("b")), 21)
            self.assertEqual(len(timeline.of("e")), len(timeline.of("b")))

    def test_names(self):
        slices = self.timeline(named(NAMES).write(self.root)).on(QUEUE)
        self.assertEqual([each["name"] for each in slices if each["cat"] == "label"], NAMES)

    def test_ranges(self):
        folder = small_game(5).write(self.root)
        for option in ("--frames=1:2", "--time=100us:250us"):
            timeline = self.timeline(folder, option)
            self.assertEqual({each["args"]["frame"] for each in timeline.slices}, {1, 2})
            self.assertEqual(len(timeline.slices), 2 * (7 + 1 + 1))
        capture = Synthetic()
        for name in "abc":
            capture.submit(pipeline(name, 1000))
        slices = self.timeline(capture.write(self.root, "b"), "--time=1us:1.5us").slices
        self.assertEqual({each["name"] for each in slices}, {QUEUE, "b", "vkQueueSubmit"})

    def test_gaps_are_said(self):
        folder = partly_timed().write(self.root)
        self.assertIn(
            "1 call could not be timed", self.vklap("export", folder, "--to=perfetto", "-ot").stderr
        )
        folder = small_game(trace_state="trace_limit", state="running").write(self.root, "cut")
        with open(folder / "trace.csv", "a") as file:
            file.write("3,4,1,30")
        run = self.vklap("export", folder, "--to=perfetto", "-o-")
        self.assertRegex(run.stderr, "(?s)stopped early.*was killed")
        self.assertEqual(len(Timeline(run.stdout).on(QUEUE)), 21)


class Rocprof(ExchangeTest):
    def setUp(self):
        super().setUp()
        self.folder = add_shaders(small_game().write(self.root))

    def test_todays_files(self):
        _, files = self.to_rocprof(self.folder)
        self.assertEqual(len(files), 10)
        for kind, columns in {
            "kernel_trace": TRACES[22],
            "counter_collection": COUNTERS[19],
            "kernel_stats": STATS,
            "marker_api_trace": CALLS,
            "hip_api_trace": CALLS,
        }.items():
            self.assertEqual(",".join(files[kind][0]), columns)

        kernels = files["kernel_trace"]
        self.assertEqual(sums((row["Kernel_Name"], duration(row)) for row in kernels), TOTALS)
        self.assertEqual([row["Dispatch_Id"] for row in kernels], list("123456789"))
        self.assert_cells(kernels[0], Start_Timestamp=ORIGIN_NS + 500, Agent_Id="Agent 1")
        self.assert_cells(kernels[0], Grid_Size_X=320, Grid_Size_Y=24, Workgroup_Size_X=32)
        self.assert_cells(kernels[0], LDS_Block_Size=7168, VGPR_Count=42, Thread_Id=THREAD)
        self.assert_cells(kernels[2], Kernel_Name="lit", Grid_Size_X="", VGPR_Count="")
        calls = {row["Correlation_Id"]: row for row in files["hip_api_trace"]}
        cause = calls[kernels[8]["Correlation_Id"]]
        self.assert_cells(cause, Function="vkQueueSubmit", Start_Timestamp=ORIGIN_NS + 200_500)

        values = [(r["Counter_Name"], r["Counter_Value"]) for r in files["counter_collection"][1:4]]
        expected = ["512.000000", "0.00000000e+00", "36.000000"]
        self.assertEqual(
            values, list(zip(("cs_invocations", "ia_vertices", "vs_invocations"), expected))
        )
        self.assertEqual([duration(row) for row in files["memory_copy_trace"]], [70] * 3)
        markers = files["marker_api_trace"]
        self.assertEqual(
            [(row["Function"], duration(row)) for row in markers], [("post", 1001)] * 3
        )
        self.assertFalse({row["Correlation_Id"] for row in markers} & calls.keys())
        (scratch,) = files["scratch_memory_trace"]
        self.assert_cells(scratch, Start_Timestamp=ORIGIN_NS + 500, Allocation_Size="")
        (agent,) = files["agent_info"]
        self.assertEqual(len(agent), 53)
        self.assert_cells(agent, Product_Name="Scripted GPU", Vendor_Name="AMD", Cu_Count=44)
        self.assert_cells(
            agent, Simd_Count=176, Max_Waves_Per_Cu=40, Wave_Front_Size=64, Num_Gws=""
        )

        basic = {row["Name"] for row in files["basic_metrics"]}
        self.assertEqual(basic, {name for name, _ in values})
        for row in files["derived_metrics"]:
            self.assertLessEqual(set(re.findall(r"\w+", row["Expression"])), basic)

    def test_statistics(self):
        lit, blur = self.to_rocprof(self.folder)[1]["kernel_stats"]
        deviation = statistics.stdev([1001] * 3 + [2000, 2001, 2002])
        self.assert_cells(blur, Calls=6, TotalDurationNs=9006, AverageNs="1501.000000", MinNs=1001)
        self.assert_cells(blur, Percentage="6.98", MaxNs=2002, StdDev=f"{deviation:.6f}")
        self.assert_cells(lit, Percentage="93.02", StdDev="0.00000000e+00")

    def test_the_columns_of_6_2(self):
        _, files = self.to_rocprof(self.folder, "--columns", "6.2")
        self.assertEqual(",".join(files["kernel_trace"][0]), TRACES[16])
        self.assertEqual(",".join(files["counter_collection"][0]), COUNTERS[15])
        self.assert_cells(files["kernel_trace"][0], Agent_Id=1, Group_Segment_Size=7040)
        self.assert_cells(files["counter_collection"][0], Counter_Value=7680, Grid_Size=7680)
        self.assertEqual(len(files["memory_copy_trace"][0]), 7)
        self.assertEqual(list(files["scratch_memory_trace"][0])[5:6], ["Alloc_flags"])

    def test_text_is_quoted_and_numbers_are_not(self):
        out, _ = self.to_rocprof(self.folder)
        for file in out.iterdir():
            header, *rows = file.read_bytes().decode().split("\n")
            self.assertRegex(header, r'^"\w+"(,"\w+")*$')
            for row in rows:
                self.assertRegex(row + ",", r'^(("[^"]*"|[0-9.e+-]*),)+$')
                self.assertNotRegex(row, r'"\d+"')

    def test_reading_back(self):
        for era in ("current", "6.2"):
            out, _ = self.to_rocprof(self.folder, "--columns", era)
            self.assertEqual(self.totals(out), TOTALS)
            self.assertEqual(self.totals(out, column="vs_invocations")["lit"], (3, 108))
            self.assertEqual(self.totals(out, "label"), {"post": (3, 3003)})
            self.assertEqual(list(self.totals(out, "transfer").values()), [(3, 210)])
            self.assertEqual(self.json(out)["summary"]["gpu_total_ns"], 129_006 + 210)
            self.assertEqual(self.totals(out / "game-1_kernel_stats.csv"), TOTALS)
            self.assert_cells(self.table("occupancy", out, "--filter=blur")[0], occupancy_pct=50)

    def test_a_capture_matches_its_export_by_pipeline(self):
        capture = Synthetic()
        unnamed = "comp " + hashlib.sha256(b"code").hexdigest()[:8]
        capture.submit(pipeline(unnamed, 700, code="code"), pipeline("named", 300))
        folder = capture.write(self.root, "pair")
        out, _ = self.to_rocprof(folder)
        for sides in ((folder, out), (out, folder)):
            rows = self.table("diff", *sides, "--by", "pipeline")
            found = {r["name"]: (r["base_ns"], r["new_ns"], r["edited_from"]) for r in rows}
            times = {unnamed: "700", "named": "300", "all queues": "1000"}
            self.assertEqual(found, {name: (ns, ns, "") for name, ns in times.items()})

    def test_a_label_over_several_batches_is_one_run(self):
        capture = Synthetic()
        for ns, continued in ((10, False), (20, True), (300, False)):
            capture.submit(label("long", pipeline("k", ns), continued=continued))
            capture.idle(1000)
        out, files = self.to_rocprof(capture.write(self.root, "b"))
        self.assertEqual([duration(row) for row in files["marker_api_trace"]], [10, 20, 300])
        self.assertEqual(self.totals(out, "label"), {"long": (2, 330)})

    def test_a_run_with_no_time_has_blank_timestamps(self):
        out, files = self.to_rocprof(partly_timed().write(self.root, "b"))
        self.assert_cells(files["kernel_trace"][1], Start_Timestamp="", End_Timestamp="")
        self.assert_cells(files["kernel_stats"][0], Calls=1, AverageNs="7.000000")
        self.assertEqual(self.totals(out, column="cs_invocations"), {"k": (2, 3)})
        self.assertEqual(self.totals(out), {"k": (2, 7)})

    def test_names(self):
        out, files = self.to_rocprof(named(NAMES).write(self.root, "b"))
        self.assertEqual(files["kernel_trace"][1]["Kernel_Name"], "'=1+1")
        self.assertEqual(self.totals(out), dict.fromkeys(NAMES, (1, 5)))
        self.assertEqual(self.totals(out, "label"), dict.fromkeys(NAMES, (1, 5)))

    def test_a_file_with_nothing_to_say_is_left_out(self):
        out, _ = self.to_rocprof(self.folder)
        (out / "mine.csv").write_text("kept")
        capture = Synthetic()
        capture.submit(pipeline("k", 5))
        self.vklap("export", capture.write(self.root / "again"), "--to=rocprof", "-o", out)
        kinds = ("agent_info", "hip_api_trace", "kernel_stats", "kernel_trace")
        expected = [*(f"game-1_{kind}.csv" for kind in kinds), "mine.csv"]
        self.assertEqual(sorted(file.name for file in out.iterdir()), expected)

    def test_summaries_alone_give_statistics(self):
        out, files = self.to_rocprof(small_game().write(self.root, "b", growing=False))
        self.assertEqual(set(files), {"kernel_stats", "agent_info"})
        self.assertEqual(self.totals(out), TOTALS)


class Rcp(ExchangeTest):
    def read(self, path):
        """As strictly as RCP: split at every comma, with no quoting and no long line."""
        text = path.read_bytes().decode()
        lines = text.removesuffix("\n").split("\n")
        self.assertTrue(text.endswith("\n") and all(len(line.encode()) <= 2047 for line in lines))
        comments = next(i for i, line in enumerate(lines) if not line.startswith("#"))
        names, *rows = ([cell.strip() for cell in line.split(",")] for line in lines[comments:])
        return lines[:comments], [dict(zip(names, row, strict=True)) for row in rows]

    def test_a_session(self):
        path = self.to_rcp(add_shaders(small_game().write(self.root)))
        head, rows = self.read(path)
        self.assertEqual(head[0], "#ProfileFileVersion=5.6")
        self.assertIn("#Application=game", head)
        self.assertEqual(len(rows), 9)
        self.assert_cells(
            rows[0], Method="blur", ExecutionOrder=1, ThreadID=THREAD, Time="0.001001"
        )
        self.assert_cells(rows[0], GlobalWorkSize="{    320      24       1}", LocalMemSize=7040)
        self.assert_cells(rows[0], WorkGroupSize="{   32     8     1}", VGPRs=42, ScratchRegs=4)
        self.assert_cells(
            rows[8], GlobalWorkSize="NULL", VGPRs="NA", CallIndex=3, vs_invocations=36
        )
        self.assertEqual(self.totals(path), TOTALS)
        self.assertEqual(self.totals(path, column="cs_invocations")["blur"], (6, 3 * 8192))
        self.assert_cells(self.table("occupancy", path, "--filter=blur")[0], occupancy_pct=50)

        head, rows = self.read(path.with_suffix(".occupancy"))
        self.assertEqual(head[4], "# KernelCount=9")
        self.assertEqual([row["Kernel occupancy"] for row in rows], ["50", "50", "-1"] * 3)
        self.assert_cells(rows[0], **{"Global work size": 7680, "Number of compute units": 44})
        self.assertEqual(len(self.table("occupancy", path.with_suffix(".occupancy"))), 9)

    def test_occupancy_rows_are_grouped_by_thread_in_order(self):
        capture, count = Synthetic(), 40_000  # more than the export keeps in memory
        for i in range(count):
            capture.submit(pipeline("blur", 1, launch=(i + 1, 1, 1)))
            capture.rows["host"][-1]["thread"] = capture.rows["submits"][-1]["thread"] = 1 + i % 3
        path = self.to_rcp(add_shaders(capture.write(self.root)))
        calls = [(int(row["ThreadID"]), int(row["CallIndex"])) for row in self.read(path)[1]]
        self.assertEqual(calls, [(1 + i % 3, i + 1) for i in range(count)])
        rows = self.read(path.with_suffix(".occupancy"))[1]
        found = [(int(row["Thread ID"]), int(row["Global work size"]) // 256) for row in rows]
        self.assertEqual(found, sorted(calls))

    def test_names(self):
        path = self.to_rcp(named([*NAMES, ", " * 250]).write(self.root))
        self.assertEqual(len(self.read(path)[1]), len(NAMES) + 1)
        self.assertEqual(list(self.totals(path))[:-1], NAMES)
        self.assertFalse(path.with_suffix(".occupancy").exists())

    def test_a_run_with_no_time_is_kept(self):
        self.assertEqual(self.totals(self.to_rcp(partly_timed().write(self.root))), {"k": (2, 7)})

    def test_into_a_folder(self):
        self.vklap("export", small_game().write(self.root), "--to=rcp", "-o", "new/folder")
        self.assertEqual(self.totals("new/folder/game-1.csv"), TOTALS)
