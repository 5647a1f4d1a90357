"""Makes a random shader from a seed, and works out its counts by running it in Python.

A statement writes itself as GLSL, with each part that costs anything on a line of its own. It also
runs itself, for a list of lanes in step, and returns the lanes that go on to the next statement.
Those that leave by another way wait in the `exits` of their loop, switch or function.
"""

import random
from collections import defaultdict
from dataclasses import dataclass

from answers import Line

MASK = 0xFFFFFFFF
SUBGROUP_SIZE = 8
IMAGE_SIDE = 16
FUNCTIONS = 2
CROWDED_LINES = 25  # a longer function nests no further, as lavapipe is slow to compile it


@dataclass(eq=False)
class Lane:
    id: int
    x: int
    f: int = 0  # a float, which only ever holds small whole numbers
    stored: int = 0


class Program:
    """`text` is the GLSL. After run(), `lines` is {number: Line}."""

    def __init__(self, seed, stage, demotes=True):
        self.random, self.stage = random.Random(seed), stage
        self.workgroup_size = self.random.choice((1, 5, 8, 13, 24))
        self.leave = ("discard", "demote" if demotes else "discard", "terminateInvocation")[
            seed % 3
        ]
        self.source = ["#version 460"]
        self.functions = []
        self.tallies = defaultdict(Line)  # by (line, part)
        if stage == "comp":
            self.write(f"layout(local_size_x = {self.workgroup_size}) in;")
            self.write("layout(binding = 0) buffer Values { uint values[]; };")
            identity = "gl_GlobalInvocationID.x"
        else:
            self.write("#extension GL_EXT_demote_to_helper_invocation : require")
            self.write("#extension GL_EXT_terminate_invocation : require")
            self.write("layout(location = 0) out vec4 color;")
            identity = f"uint(gl_FragCoord.y) * {IMAGE_SIDE}u + uint(gl_FragCoord.x)"
        self.write("uint id, x; float f;")
        for number in range(FUNCTIONS):
            self.function_line = self.write(f"void function{number}() {{")
            self.functions.append(self.block(1, ()))
            self.write("}")
        self.function_line = self.write("void body() {")
        self.body = self.block(3, (), length=4)
        self.write("}")
        self.write("void main() {")
        self.first = self.write(f"x = id = {identity}; f = 0.0;")
        self.write("body();")
        result = "values[id] = x" if stage == "comp" else "color = unpackUnorm4x8(x)"
        self.last = self.write(f"x ^= uint(f); {result};")
        self.write("}")
        self.text = "\n".join(self.source) + "\n"

    def write(self, text):
        self.source.append(text)
        return len(self.source)

    def count(self, line, lanes, part=0, **costs):
        tally = self.tallies[line, part]
        tally.runs = [sum(tally.runs) + len(lanes)]
        tally.subgroups = (tally.subgroups or 0) + bool(lanes)
        tally.costs.update({column: each * len(lanes) for column, each in costs.items()})

    def run(self, invocations):
        """Returns each invocation's result, in a compute shader."""
        lanes = [Lane(number, number) for number in range(invocations)]
        compute = self.stage == "comp"
        size = self.workgroup_size if compute else invocations
        for start in range(0, invocations, size):
            workgroup = lanes[start : start + size]
            for first in range(0, size, SUBGROUP_SIZE):
                subgroup = workgroup[first : first + SUBGROUP_SIZE]
                self.count(self.first, subgroup, integer_ops=0 if compute else 2)
                left = call(self.body, subgroup)
                self.count(self.last, left, integer_ops=1, buffer_write_bytes=4 * compute)
        return [lane.x ^ lane.f for lane in lanes]

    @property
    def lines(self):
        lines = defaultdict(Line)
        for (number, _), tally in self.tallies.items():
            line = lines[number]
            line.runs += tally.runs
            line.costs += tally.costs
            if self.stage == "comp":
                line.subgroups = max(line.subgroups or 0, tally.subgroups)
        return {number: line for number, line in lines.items() if max(line.runs)}

    def block(self, depth, jumps, length=None):
        """`jumps` are the statements that can leave it, beside a return."""
        nests = depth > 0 and len(self.source) - self.function_line < CROWDED_LINES
        makers = [self.mix, self.mix, self.add, self.jump]
        makers += [self.store] * (self.stage == "comp") + [self.call] * bool(self.functions)
        makers += [self.branch, self.branch, self.loop, self.loop, self.switch] * nests
        count = length or self.random.randint(1, 3)
        statements = [self.random.choice(makers)(depth - 1, jumps) for _ in range(count)]

        def run(lanes, exits):
            for statement in statements:
                lanes = statement(lanes, exits) if lanes else lanes
            return lanes

        return run

    def simple(self, text, change, **costs):
        line = self.write(text)

        def run(lanes, _):
            self.count(line, lanes, **costs)
            for lane in lanes:
                change(lane)
            return lanes

        return run

    def mix(self, *_):
        factor = self.random.randrange(3, 2**20, 2)

        def change(lane):
            lane.x = (lane.x * factor + lane.id + 1) & MASK

        return self.simple(f"x = x * {factor}u + id + 1u;", change, integer_ops=3)

    def add(self, *_):
        def change(lane):
            lane.f = min(lane.f * 2 + 1, 1000)

        return self.simple("f = min(f * 2.0 + 1.0, 1000.0);", change, flops=3)

    def store(self, *_):
        def change(lane):
            lane.x = lane.stored = lane.stored ^ lane.x

        costs = {"integer_ops": 1, "buffer_read_bytes": 4, "buffer_write_bytes": 4}
        return self.simple("values[id] = x = values[id] ^ x;", change, **costs)

    def call(self, *_):
        number = self.random.randrange(len(self.functions))
        line = self.write(f"function{number}();")

        def run(lanes, _):
            self.count(line, lanes)
            return call(self.functions[number], lanes)

        return run

    def number(self, limit):
        """Text that costs 2 integer operations, and its value from 0 to limit - 1 in a lane."""
        name, shift = self.random.choice(("x", "id")), self.random.randrange(4)
        return (
            f"({name} >> {shift}) % {limit}u",
            lambda lane: (getattr(lane, name) >> shift) % limit,
        )

    def condition(self, rarity):
        """Writes an `if`. The result splits lanes into those that enter and the rest."""
        (left, first), (right, second) = self.number(rarity), self.number(2)
        operator = self.random.choice(("", "", "&&", "||"))
        line = self.write(f"if ({left} == 0u {operator and f'{operator} {right} == 0u'}) {{")

        def split(lanes):
            self.count(line, lanes, integer_ops=2)
            undecided = [
                lane for lane in lanes if operator and (first(lane) == 0) == (operator == "&&")
            ]
            if undecided:
                self.count(line, undecided, part=1, integer_ops=2)
            entered = [
                lane for lane in lanes if (second if lane in undecided else first)(lane) == 0
            ]
            return entered, [lane for lane in lanes if lane not in entered]

        return split

    def branch(self, depth, jumps):
        split, then = self.condition(2), self.block(depth, jumps)
        otherwise = None
        if self.random.random() < 0.5:
            self.write("} else {")
            otherwise = self.block(depth, jumps)
        self.write("}")

        def run(lanes, exits):
            entered, rest = split(lanes)
            return then(entered, exits) + (otherwise(rest, exits) if otherwise else rest)

        return run

    def jump(self, _, jumps):
        way = self.random.choice((*jumps, *jumps, "return", *[self.leave] * (self.stage == "frag")))
        split, before = self.condition(5), self.mix()
        self.write(f"{way}; }}")

        def run(lanes, exits):
            entered, rest = split(lanes)
            exits.get(way, []).extend(before(entered, exits))
            return rest

        return run

    def loop(self, depth, _):
        form = self.random.choice(("for", "while", "do"))
        limit, rounds = self.number(4)
        i, end = f"i{len(self.source)}", f"end{len(self.source)}"
        start = self.write(f"uint {i} = 0u, {end} = {limit};")
        if form == "for":
            test = step = self.write(f"for (; {i} < {end}; {i}++) {{")
        else:
            test = self.write(f"while ({i} < {end}) {{" if form == "while" else "do {")
            step = self.write(f"{i}++;")
        body = self.block(depth, ("break", "continue"))
        closing = self.write(f"}} while ({i} < {end});" if form == "do" else "}")
        test = closing if form == "do" else test

        def run(lanes, outer):
            self.count(start, lanes, integer_ops=2)
            ends, done, finished = {lane: rounds(lane) for lane in lanes}, 0, []
            while lanes:
                if done or form != "do":
                    self.count(test, lanes)
                    finished += [lane for lane in lanes if done >= ends[lane]]
                    lanes = [lane for lane in lanes if done < ends[lane]]
                if form == "do":  # glslang gives the top of the loop the line of its `while`
                    self.count(test, lanes, part=2)
                entered, exits = lanes, outer | {"break": finished, "continue": []}
                lanes = body(lanes, exits) + exits["continue"]
                self.count(step, lanes if form == "for" else entered, part=1, integer_ops=1)
                done += 1
            return finished

        return run

    def switch(self, depth, jumps):
        selector, choice = self.number(4)
        line = self.write(f"switch ({selector}) {{")
        labels = [*self.random.sample(range(4), 2), *[None] * self.random.randrange(2)]
        cases = []
        for label in labels:
            self.write("default: {" if label is None else f"case {label}u: {{")
            body, breaks = self.block(depth, (*jumps, "break")), self.random.random() < 0.6
            self.write("break; }" if breaks else "}")
            cases.append((label, body, breaks))
        self.write("}")

        def run(lanes, outer):
            self.count(line, lanes, integer_ops=2)
            chosen = defaultdict(list)
            for lane in lanes:
                chosen[choice(lane) if choice(lane) in labels else None].append(lane)
            exits, falling = outer | {"break": []}, []
            for label, body, breaks in cases:
                falling = body(falling + chosen.pop(label, []), exits)
                if breaks:
                    exits["break"] += falling
                    falling = []
            return falling + exits["break"] + chosen[None]

        return run


def call(function, lanes):
    exits = {"return": []}
    return function(lanes, exits) + exits["return"]
