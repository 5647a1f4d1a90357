"""What these tests share with those of occupancy, whose `compile` program makes any pipeline."""

import sys

from vklap_test import SOURCE, program

sys.path.append(str(SOURCE / "tests" / "occupancy"))
from drivers import RTX_4090, nvidia
from occupancy_case import OccupancyTest, graphics, kernel, logged, table
from shaders import assembled, glsl, tool

__all__ = [
    "RTX_4090",
    "ShowTest",
    "nvidia",
    "assembled",
    "compile_file",
    "glsl",
    "graphics",
    "kernel",
    "logged",
    "table",
]

# Older validation asks a library with no output part for blend state, with or without the layer.
LIBRARY_MISREADINGS = ("VUID-VkGraphicsPipelineCreateInfo-renderPass-06054",)


def compile_file(source, flag):
    """The path of the module, which has the source's own path in its debug information."""
    path = source.with_name(f"module.{source.name.split('.')[1]}")
    tool("glslangValidator", "-V", flag, "-o", path, source)
    return str(path)


class ShowTest(OccupancyTest):
    def validated(self, *command, **settings):
        """The capture of one run with validation beneath the layer."""
        allowed = LIBRARY_MISREADINGS if any("libraries" in word for word in command) else ()
        return self.launch(
            program(*command), validation=True, allowed=allowed, settings=settings
        ).capture
