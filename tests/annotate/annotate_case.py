"""What the tests of annotate share: scripted counts, and modules that are put together by hand."""

import csv
import io
import json
import shutil
import struct
import subprocess
import sys

from synthetic import Shader, Synthetic, block, pipeline, write_csv
from vklap_test import SOURCE

sys.path.append(str(SOURCE / "tests" / "report"))
from command import MS, CommandTest, flowed

__all__ = ["MS", "AnnotateTest", "flowed"]

SHADERS = SOURCE / "tests/annotate/shaders"
OP_SOURCE_CONTINUED, OP_SOURCE, OP_STRING = 2, 3, 7
OP_EXT_INST_IMPORT, OP_EXT_INST = 11, 12
GLSLANG = 8
DEVICE = {"vendor_id": 1, "device_id": 2, "driver_id": 3, "driver_version": 4}

BLUR = """#version 450
void main() {
    float sum = secret_start();
    for (int i = 0; i < 10; i++)
        sum += values[i] * weight;
    if (sum < 0.0)
        sum = sqrt(-sum);
    result = sum;
}
"""


def compile_glsl(source, folder, *switches):
    compiler = shutil.which("glslangValidator") or "glslang"
    path = folder / f"{source.stem}.spv"
    subprocess.run([compiler, "--quiet", "-V", *switches, "-o", path, source], check=True)
    return path


def instruction(opcode, *operands):
    data = b""
    for operand in operands:
        if isinstance(operand, int):
            data += struct.pack("<I", operand)
        else:
            text = operand if isinstance(operand, bytes) else operand.encode()
            data += text + bytes(4 - len(text) % 4)
    return struct.pack("<I", (len(data) // 4 + 1) << 16 | opcode) + data


def module(*instructions, generator=GLSLANG):
    return struct.pack("<5I", 0x07230203, 0x10000, generator << 16, 100, 0) + b"".join(instructions)


def with_text(text, path="shaders/blur.comp"):
    """A module whose file has the id 1. With no text it only names the file."""
    source = instruction(OP_SOURCE, 2, 450, 1, *([] if text is None else [text]))
    return module(instruction(OP_STRING, 1, path), source)


def at(line, number, executions, file="blur.comp", file_id=1, **cells):
    """A row of shader_counts.csv that has a line."""
    return block(number, executions, file_id=file_id, file=file, line=line, **cells)


def blur_rows():
    """BLUR with 64 invocations. Its work is 640 + 1,280 + 2,560 / 4 + 256 / 4 = 2,624."""
    main = {"function_id": 4, "function": "secret_main"}
    loop = main | {"loop": 2}
    return [
        at(3, 1, 64, lanes=64, **main),
        at(4, 1, 64, lanes=64, **main),
        at(4, 2, 704, lanes=704, **loop),
        at(5, 3, 640, lanes=640, flops=1280, buffer_read_bytes=2560, **loop),
        at(4, 4, 640, lanes=640, integer_ops=640, **loop),
        at(6, 5, 64, lanes=64, **main),
        at(7, 6, 0, lanes=0, **main),
        at(8, 7, 64, lanes=64, buffer_write_bytes=256, **main),
    ]


def without_lines(rows):
    return [row | {"file_id": None, "file": "", "line": None} for row in rows]


def kernel(name, rows, ns=MS, stage="comp", launch=(1, 1, 1), **options):
    return pipeline(name, ns, stages=stage, launch=launch, shaders=[Shader(stage, rows, **options)])


def run_of(*work, allocated_bytes=None, **facts):
    capture = Synthetic(**DEVICE, **facts)
    if allocated_bytes:
        row = {"frame": 0, "thread": 1, "kind": "allocation", "call": "vkAllocateMemory"}
        capture.rows["host"].append(
            row | {"start_ns": 0, "duration_ns": 1, "bytes": allocated_bytes}
        )
    capture.submit(*work)
    return capture


def keep_peaks(home, facts=None, spread=0, **per_second):
    """Unless given: 1,000 GFLOP/s, 500 G integer and 250 G special operations, and 100 GB/s."""
    rates = {"fp32_flops": 10**12, "integer_ops": 5 * 10**11, "special_ops": 25 * 10**10}
    rates |= dict.fromkeys(("read_bytes", "write_bytes", "copy_bytes"), 10**11) | per_second
    device = DEVICE | {"device": "Scripted GPU", "driver_info": "1.0"}
    device = {key: (facts or device)[key] for key in device}
    rows = [{"peak": name, "per_second": rate} | device for name, rate in rates.items()]
    rows[0]["spread"] = str(spread)
    (home / ".cache/vklap").mkdir(parents=True, exist_ok=True)
    write_csv(home / ".cache/vklap/peaks.csv", list(rows[0]), rows)


class AnnotateTest(CommandTest):
    """Each helper writes a capture, which the later calls read."""

    def counted(self, *work, **facts):
        self.input = run_of(*work, **facts).write(self.temporary_folder())

    def paired(self, *work, counted=None, **facts):
        self.input = self.temporary_folder()
        run_of(*work, **facts).write_pair(self.input, counted=counted)

    def annotate(self, *arguments, **options):
        return self.vklap("annotate", self.input, *arguments, **options).stdout

    def csv(self, *arguments):
        text = self.annotate(*arguments, "--format", "csv")
        return list(csv.DictReader(io.StringIO(text, newline="")))

    def answer(self, *arguments):
        return json.loads(self.annotate(*arguments, "--format", "json"))
