"""How little the layer adds to a submit call, and that the results are right all the same."""

import random

from simulation import PASS, SimulationTest, busy, logged, stream
from small_buffers import resets_and_copies, small_batch

TWO_QUEUES = {"families": "gct:2:64"}
LAVAPIPE = {"driver_id": 13}  # which needs two timestamps for one


def added(run, function):
    return logged(run, "added").count(function)


class SharedCommands(SimulationTest):
    def twelve(self, order, gpu=None, device="device"):
        script = f"{device}; {small_batch(order)}"
        run = self.play(script, (gpu or {}) | {"log_stream": 1}, validation=True)
        for n in order:
            draw, dispatch = run.capture.timer(f"{PASS}/d{n}"), run.capture.timer(f"c{n}")
            self.assertEqual((draw.gpu_total_ns, draw.vs_invocations), (3 * n + 3, 3 * n + 3))
            self.assertEqual(dispatch.gpu_total_ns, 100 + n)
            self.assertEqual(dispatch.cs_invocations, (100 + n) * 64)
        return resets_and_copies(run)

    def test_a_batch_has_one_of_each_for_a_kind_of_query_and_one_for_the_layers_own(self):
        self.assertEqual(self.twelve(range(12)), (4, 4))

    def test_in_any_order(self):
        self.assertEqual(self.twelve(random.Random(1).sample(range(12), 12)), (4, 4))

    def test_in_a_family_with_several_queues(self):
        self.assertEqual(self.twelve(range(12), TWO_QUEUES, "device queues=0:2"), (4, 4))

    def test_the_queries_of_a_buffer_that_is_left_out_are_not_waited_for(self):
        self.assertEqual(self.twelve([n for n in range(12) if n != 5]), (7, 7))

    def test_a_large_frame_needs_no_more_as_it_is_repeated(self):
        names = [f"b{n}" for n in range(60)]
        frame = "".join(f"begin {name}; {'dispatch p 1;' * 20} end;" for name in names)
        frame += f"submit {' '.join(names)}; {busy('dispatch small 1')} idle; sleep 12;"
        frame += "".join(f"free {name};" for name in reversed(names))
        batches = " ".join(stream(self.play(frame * 20, {"log_stream": 1}))).split("batch")
        counts = [text.count("+copy") for text in batches if text.count("dispatch") > 1]
        self.assertEqual(counts, [2] * 20)  # its timestamps, which fit one pool, and the layer's

    def test_more_timestamps_between_buffers_than_a_group_can_hold(self):
        script = "device queues=0:2;"
        script += "".join(f"begin b{n} simultaneous; dispatch p {n + 1}; end;" for n in range(7))
        counts = (1, 3, 5, 70, 2, 7)
        for count in counts:
            script += "submit " + " ".join(f"b{n % 7}" for n in range(count)) + ";"
        expected = [sum(n % 7 + 1 for n in range(count)) for count in counts]
        self.assertEqual([row.gpu_ns for row in self.measure(script, TWO_QUEUES).submits], expected)


class UnmeasuredNeighbours(SimulationTest):
    """`a` and `b` have neighbouring queries. The window closes while `a` waits for its copy."""

    scripted_time = True

    def check(self, ending, gpu=None, pause_ms=20):
        script = f"""device queues=0:2; begin a; dispatch p 7; end; begin b; dispatch q 9; {ending}
            end; begin hold; dispatch r 50000000; end
            sleep 12; queue 0 1; submit b; idle; sleep {pause_ms}; queue 0 0; submit a hold
            sleep 1; queue 0 1; submit b; idle; submit b"""
        settings = {"frame": "submit", "frames": 2}
        run = self.play(script, TWO_QUEUES | (gpu or {}), settings=settings, validation=True)
        self.assert_times(run.capture, {"p": 7, "q": 9, "r": 50000000})
        return added(run, "vkAllocateCommandBuffers")

    def test_the_host_resets_just_its_queries_or_else_one_command_buffer_does(self):
        steps = 2 * 2
        self.assertEqual(self.check(""), steps)
        self.assertEqual(self.check("", {"without": "hostQueryReset"}), steps + 1)

    def test_the_host_does_not_while_a_copy_of_its_results_may_be_under_way(self):
        self.assertEqual(self.check("", pause_ms=0), 2 * 2 + 1)

    def test_the_host_does_not_if_the_program_can_know_early_that_it_is_done(self):
        self.assertEqual(self.check("set_event e;"), 2 * 2 + 1)


class Finishing(SimulationTest):
    def calls(self, gpu=None, device="device", forms=("submit", "submit2"), words=("",), **how):
        """After an exit, only what the layer has seen to be finished is measured."""
        script, count = f"{device}; begin a; dispatch p 10; end;", 0
        for form in forms:
            for word in words:
                count += 1
                script += f"{form} a fence=f {word.format(count)}; await_fence f;"
        run = self.play(script + "exit", gpu, **({"validation": True} | how))
        self.assert_times(run.capture, {"p": 10 * count})
        self.assertEqual(run.capture.number("added_submits"), added(run, "vkQueueSubmit"))
        return added(run, "vkQueueSubmit")

    def test_a_fenced_submit_needs_no_call_of_ours(self):
        self.assertEqual(self.calls(), 0)

    def test_whatever_else_it_signals(self):
        words = ("signal=done:{}", "signal=binary{}", "wait=done:1 signal=done:{}", "/ /")
        self.assertEqual(self.calls(words=words), 0)

    def test_with_a_structure_that_is_newer_than_vklap(self):
        words = ("future=1", "future=1 signal=done:{}")
        self.assertEqual(self.calls(words=words, validation=False), 0)

    def test_with_arrays_beside_its_signals(self):
        words = ("mask=1", "mask=1 signal=done:{}")
        self.assertEqual(self.calls(device="device gpus=1", words=words), 0)

    def test_before_vulkan_1_2_the_extension_is_used_and_hidden(self):
        self.assertEqual(self.calls(device="device minor=1", forms=("submit",) * 2), 0)
        names = "vkWaitSemaphoresKHR vkSignalSemaphoreKHR vkGetSemaphoreCounterValueKHR"
        script = f"device minor=1; has {names}"
        self.play(script, output=self.play(script, output=None, layer=False).stdout)

    def test_without_timeline_semaphores_each_needs_one(self):
        gpu = {"without": "VK_KHR_timeline_semaphore", "minor_version": 1}
        self.assertEqual(self.calls(gpu, "device minor=1", forms=("submit",) * 3), 3)


class Kits(SimulationTest):
    scripted_time = True

    def test_a_loop_of_small_submits_soon_records_nothing(self):
        def recorded(rounds):
            script = "".join(
                busy(f"dispatch p {n + 1}", "a") + "idle; sleep 6;" for n in range(rounds)
            )
            run = self.play(script, validation=True)
            self.assertEqual([row.gpu_ns for row in run.capture.submits], [*range(1, rounds + 1)])
            return added(run, "vkBeginCommandBuffer")

        self.assertEqual(recorded(200), recorded(20))

    def test_frames_of_any_length_need_fewer_than_two_kits_for_each_call(self):
        def recorded(calls):
            frame = "".join(busy(f"dispatch p {n + 1}", f"b{n}") for n in range(calls))
            frame += "idle; sleep 12;" + "".join(f"free b{n};" for n in range(calls))
            run = self.play(frame * 12)
            self.assertEqual(run.capture.timer("p").gpu_total_ns, 12 * sum(range(calls + 1)))
            return added(run, "vkBeginCommandBuffer")

        # A kit has two buffers. Batches take three turns, so with 31 or 32 calls in a frame each
        # call meets all three.
        for calls in (30, 31, 32):
            with self.subTest(calls=calls):
                self.assertLess(recorded(calls), 2 * 2 * calls)

    def test_calls_that_differ_only_after_their_first_timestamp_in_several_views(self):
        script, draws = "device features=multiview;", (1, 1, 1, 3, 3, 3) * 3
        for count in draws:
            commands = "".join(f"draw d{n} 5;" for n in range(count))
            script += busy(f"pass views=3; {commands} end_pass") + "idle; sleep 12;"
        run = self.play(script, settings={"statistics": "off"})
        self.assertEqual([row.gpu_ns for row in run.capture.submits], [5 * n for n in draws])

    def test_a_kit_is_not_used_again_before_its_results_are_read(self):
        script = "begin a; dispatch p 7; end;" + "submit a; idle;" * 30
        capture = self.measure(script)
        self.assertEqual([row.gpu_ns for row in capture.submits], [7] * 30)
        self.assertEqual(len({row.start_ns for row in capture.submits}), 30)

    def test_calls_of_many_shapes_get_their_own_results(self):
        chance = random.Random(7)
        for gpu in ({}, LAVAPIPE):
            script, expected = "", []
            for number in range(400):
                ticks = [chance.randint(1, 999) for _ in range(chance.choice([1, 1, 2, 3, 40]))]
                words = chance.choice(["", "", "indirect"])
                commands = "".join(f"dispatch p {each} {words};" for each in ticks)
                script += busy(commands, f"b{number % 4}", chance.choice(["", f"fence=f{number}"]))
                script += f"idle; sleep {chance.choice([0, 0, 0, 1, 6, 60])};"
                expected.append(sum(ticks))
            run = self.play(script, gpu, validation=True)
            self.assertEqual([row.gpu_ns for row in run.capture.submits], expected)
            self.assertEqual(run.capture.timer("p").cs_invocations, 64 * sum(expected))
            self.assertLess(added(run, "vkBeginCommandBuffer"), 2 * 400)


class Dispatches(SimulationTest):
    """Those that follow another take a short way, which anything between must be able to end."""

    def test_each_has_its_own_time_and_count_whatever_comes_between(self):
        between = {
            "": 0,
            "barrier": 0,
            "label l; end_label": 0,
            "reset times 0; stamp times 0; copy_results times 0 no_barrier": 5000,
            "dispatch other 11 indirect": 11,
            "copy 13": 13,
            "pass; draw d 3; end_pass": 3,
            "set_event e": 0,
        }
        chance = random.Random(3)
        for detail in ("pipeline", "draw"):
            script, own, other = "", {"a": 0, "b": 0}, 0
            for _ in range(700):
                name, ticks = chance.choice("ab"), chance.randint(1, 99)
                words = chance.choice([""] * 30 + list(between))
                script += f"dispatch {name} {ticks}; {words};"
                own[name] += ticks
                other += between[words]
            gpu = {"copy_ticks": 5000}
            capture = self.measure(
                busy(script + "dispatch z 1"), gpu, detail=detail, validate=False
            )
            self.assertEqual(capture.queue.gpu_total_ns, sum(own.values()) + other + 1)
            for name, ticks in own.items():
                timer = capture.timer(name)
                self.assertEqual((timer.gpu_total_ns, timer.cs_invocations), (ticks, 64 * ticks))
