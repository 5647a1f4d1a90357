"""Puts lying_layer.c on top of the driver."""

import json

from vklap_test import BUILD


def lying(test, lies):
    """Variables that give the driver the faults that lying_layer.c names."""
    folder = test.temporary_folder()
    layer = {
        "name": "VK_LAYER_TEST_lying",
        "type": "GLOBAL",
        "library_path": str(BUILD / "tests/peaks/liblying_layer.so"),
        "api_version": "1.3.0",
        "implementation_version": "1",
        "description": "Faults",
    }
    manifest = {"file_format_version": "1.1.0", "layer": layer}
    (folder / "lying.json").write_text(json.dumps(manifest))
    return {"VK_LAYER_PATH": folder, "VK_INSTANCE_LAYERS": layer["name"], "LIES": lies}
