"""The layer in screen.c."""

from vklap_test import BUILD
from vklap_test.environment import SYSTEM_DATA, clean_environment
from vklap_test.validation import LAYER as VALIDATION


def screen_variables(validation=False):
    """They put it beneath the implicit layers, and above validation."""
    layers = {"VK_LAYER_TEST_screen": str(BUILD / "tests" / "overlay" / "screen")}
    if validation:
        system = ":".join(f"{data}/vulkan/explicit_layer.d" for data in SYSTEM_DATA.split(":"))
        layers[VALIDATION] = clean_environment("").get("VK_LAYER_PATH", system)
    return {"VK_INSTANCE_LAYERS": ":".join(layers), "VK_LAYER_PATH": ":".join(layers.values())}
