"""Writes the layer's entry points and tables from vk.xml and newer_vulkan.list.

Usage: generate_hooks.py VK_XML HOOKS_FOLDER OUTPUT_FOLDER
"""

import re
import sys
from dataclasses import dataclass
from pathlib import Path

from newer_vulkan import Facts, merge, read_rows
from vulkan_registry import Command, Registry

BANNER = "/* Generated from vk.xml by generate_hooks.py. */\n"

# Actions that are no work of the program's: queries, markers, and the edges of scopes.
NOT_WORK = re.compile(r"Query|Timestamp|Marker|Label|Checkpoint|^CmdBegin|^CmdEnd")
BARRIER = re.compile(r"^Cmd(PipelineBarrier|WaitEvents)")

# The first match gives a work command its kind of timer, and of statistics query.
WORK_KINDS = [
    (r"ExecuteGenerated", "GENERATED", "NONE"),
    (r"^CmdDrawMesh", "DRAW", "MESH"),
    (r"^CmdDrawCluster", "DRAW", "NONE"),
    (r"^CmdDraw", "DRAW", "CLASSIC"),
    (r"^CmdDispatch(Base|Indirect\d*|Tile)?([A-Z]{2,})?$", "DISPATCH", "COMPUTE"),
    (r"^CmdTraceRays", "TRACE_RAYS", "NONE"),
    (r"^CmdBuild", "BUILD", "NONE"),
    (r"Video", "VIDEO", "NONE"),
    (
        r"^Cmd(Copy|Blit|Resolve|Clear|Fill|UpdateBuffer|UpdateMemory|Decompress)",
        "TRANSFER",
        "NONE",
    ),
    (BARRIER.pattern, "BARRIER", "NONE"),
    (r"", "OTHER", "NONE"),
]

LAUNCH_PARAMETERS = [
    ["groupCountX", "groupCountY", "groupCountZ"],
    ["width", "height", "depth"],
    ["vertexCount", "instanceCount"],
    ["indexCount", "instanceCount"],
    ["taskCount"],
]


@dataclass
class Work:
    command: Command
    kind: str
    query: str
    launch: list[str]
    indirect: bool


@dataclass
class Hook:
    """A line of hooks.list."""

    command: Command
    name: str
    need: str
    takes_device: bool
    slow_kind: str  # or ""
    is_hand_written: bool


def is_work(command: Command) -> bool:
    if command.tasks in ("action", "action,indirection"):
        return command.result == "void" and not NOT_WORK.search(command.name)
    return bool(BARRIER.search(command.name))


def classify(command: Command) -> Work:
    kind, query = next((k, q) for pattern, k, q in WORK_KINDS if re.search(pattern, command.name))
    names = {parameter.name for parameter in command.parameters}
    launches = kind in ("DRAW", "DISPATCH", "TRACE_RAYS")
    launch: list[str] = next(
        (each for each in LAUNCH_PARAMETERS if launches and names >= set(each)), []
    )
    return Work(command, kind, query, launch, launches and "Indirect" in command.name)


def read_hooks(path: Path, commands: dict[str, Command]) -> list[Hook]:
    hooks = []
    need = ""
    for line in path.read_text(encoding="utf-8").splitlines():
        words = line.partition("#")[0].split()
        if words and words[0].startswith("["):
            need = words[0].strip("[]").upper()
        elif words:
            command = commands[words[0]]
            on_device = command.parameters[0].type != "VkCommandBuffer" or "untracked" in words
            kind = "".join(word[5:].upper() for word in words if word.startswith("slow="))
            hooks.append(Hook(command, words[0], need, on_device, kind, "only" not in words))
    return hooks


def signature(command: Command, function: str) -> str:
    parameters = ", ".join(parameter.declaration for parameter in command.parameters)
    return f"static VKAPI_ATTR {command.result} VKAPI_CALL {function}({parameters})"


def arguments(command: Command, skip: int = 0) -> list[str]:
    return [parameter.name for parameter in command.parameters[skip:]]


def leave(command: Command, call: str) -> str:
    return f"{{ {call}; return; }}" if command.result == "void" else f"return {call};"


def work_entry(work: Work, name: str) -> str:
    """Each way is a function of its own, so that the shorter ones save no registers."""
    command = work.command
    handle = command.parameters[0].name
    declared = "".join(f", {parameter.declaration}" for parameter in command.parameters[1:])
    rest = "".join(f", {argument}" for argument in arguments(command, 1))
    described = ", ".join([f"COMMAND_{command.name}", *[*work.launch, "0", "0", "0"][:3]])
    onward = f"cb->next->{name}(cb->handle{rest});"
    shortcuts = short_way = ""
    long_way = f"bool cuts = work_begin(cb, {described}); {onward} if (cuts) work_end(cb);"
    if work.kind == "DRAW":
        group = f"draw_class(QUERY_{work.query}, {int(work.indirect)})"
        shortcuts = f"\n    else if (series_join(cb, {group})) cb->next->{name}({handle}{rest});"
        short_way = f"series_succeed(cb, {described}); {onward}"
        long_way = f"work_begin_draw(cb, {described}); {onward}"
    elif work.kind == "DISPATCH" and len(work.launch) == 3:
        group = "DISPATCH_CLASS"
        short_way = f"series_dispatch(cb, {described}); {onward} series_stamp(cb);"
        short_way += " recorder_watch(cb);"
    ways = "".join(
        f"""
__attribute__((noinline)) static void {way}_{name}(struct command_buffer *cb{declared})
{{
    {body}
}}
"""
        for way, body in (("time", long_way), ("succeed", short_way))
        if body
    )
    if short_way:
        shortcuts += f"\n    else if (series_can_succeed(cb, {group})) succeed_{name}(cb{rest});"
    return f"""{ways}
{signature(command, f"enter_{name}")}
{{
    struct command_buffer *cb = command_buffer_find({handle});
    if (__builtin_expect(!cb, 0)) device_find({handle})->next.{name}({handle}{rest});{shortcuts}
    else time_{name}(cb{rest});
}}
"""


def timed_call(hook: Hook, name: str, function: str) -> str:
    """A function that stands in for the driver's, so that a hook's own work is not in the time."""
    command = hook.command
    onward = f"owner->next.{name}({', '.join(arguments(command))})"
    end = "host_call_end_if_slow(owner, &call, {})"
    if command.result == "void":
        timed = f"{onward}; {end.format('VK_SUCCESS')};"
    else:
        timed = f"return {end.format(onward)};"
    return f"""
{signature(command, function)}
{{
    struct device *owner = device_find({command.parameters[0].name});
    if (!owner->active) {leave(command, onward)}
    struct host_call call = host_call_begin(owner, HOST_{hook.slow_kind}, "vk{hook.name}", 0);
    {timed}
}}
"""


def hook_entry(hook: Hook, name: str) -> str:
    if not hook.is_hand_written:
        return timed_call(hook, name, f"enter_{name}")
    command = hook.command
    timer = timed_call(hook, name, f"time_{name}") if hook.slow_kind else ""
    handle = command.parameters[0].name
    passed = ", ".join(arguments(command))
    rest = arguments(command, 0 if keeps_handle(hook) else 1)
    if hook.takes_device:
        find = f"struct device *owner = device_find({handle});"
        absent, onward = "!owner->active", f"owner->next.{name}"
        call = ", ".join(["owner", f"time_{name}" if timer else onward, *rest])
    else:
        find = f"struct command_buffer *cb = command_buffer_find({handle});"
        absent, onward = "!cb", f"device_find({handle})->next.{name}"
        call = ", ".join(["cb", f"cb->next->{name}", *rest])
    return f"""{timer}
{signature(command, f"enter_{name}")}
{{
    {find}
    if ({absent}) {leave(command, f"{onward}({passed})")}
    {leave(command, f"on_{hook.name}({call})")}
}}
"""


def keeps_handle(hook: Hook) -> bool:
    """Whether the hook needs the first argument: our own objects know their handles."""
    return hook.takes_device and hook.command.parameters[0].type != "VkDevice"


def prototype(hook: Hook) -> str:
    command = hook.command
    owner = "struct device *" if hook.takes_device else "struct command_buffer *"
    types = [
        re.sub(rf"\b{parameter.name}\b", "", parameter.declaration).strip()
        for parameter in command.parameters[0 if keeps_handle(hook) else 1 :]
    ]
    return f"{command.result} on_{hook.name}({', '.join([owner, command.pointer_type, *types])});\n"


def commands_header(commands: dict[str, Command], works: list[Work]) -> str:
    out = ['#pragma once\n#include "layer/support/vulkan.h"\n']
    for name, command in commands.items():
        if name == command.name and not command.pointer_type.startswith("PFN_vk"):
            parameters = ", ".join(parameter.declaration for parameter in command.parameters)
            out.append(
                f"typedef {command.result} (VKAPI_PTR *{command.pointer_type})({parameters});\n"
            )
    out.append("struct device_functions {\n")
    out += [f"    {command.pointer_type} {name};\n" for name, command in commands.items()]
    out.append("};\nenum command_id {\n")
    out += [f"    COMMAND_{work.command.name},\n" for work in works]
    return "".join(out) + "    COMMAND_NEWER,\n};\n"


def entry_points(commands: dict[str, Command], works: list[Work], hooks: list[Hook]) -> str:
    out = ['#include "layer/hooks/function_table.h"\n#include "layer/recording/work.h"\n']
    out.append('#include "layer/submission/host_call.h"\n#include "generated/hooks.h"\n')
    needs = {}
    for work in works:
        for name in work.command.names:
            out.append(work_entry(work, name))
            needs[name] = "RECORDING"
    for hook in hooks:
        for name in hook.command.names:
            out.append(hook_entry(hook, name))
            needs[name] = hook.need

    out.append("\nconst struct device_function device_function_table[] = {\n")
    for name in commands:
        entry = f"(PFN_vkVoidFunction)enter_{name}, NEED_{needs[name]}" if name in needs else "0, 0"
        out.append(f'    {{"vk{name}", offsetof(struct device_functions, {name}), {entry}}},\n')
    out.append("};\nconst size_t device_function_count = COUNT_OF(device_function_table);\n")

    out.append("\nconst struct command work_commands[] = {\n")
    for work in works:
        facts = f"TIMER_{work.kind}, QUERY_{work.query}, {len(work.launch)}, {int(work.indirect)}"
        out.append(f'    {{"vk{work.command.name}", {facts}}},\n')
    out.append('    {"(newer command)", TIMER_OTHER, QUERY_NONE, 0, 0},\n')
    return "".join(out) + "};\n"


def registry_facts(facts: Facts) -> str:
    out = ['#include "layer/support/registry_facts.h"\n']
    out.append(
        "size_t registry_structure_bytes(VkStructureType type)\n{\n    switch ((int)type) {\n"
    )
    for value, c_type in sorted(facts.structures.items()):
        out.append(f"    case {value}: return sizeof({c_type});\n")
    out.append("    default: return 0;\n    }\n}\n")
    out.append("const char *registry_format_name(VkFormat format)\n{\n    switch ((int)format) {\n")
    for value, name in sorted(facts.formats.items()):
        out.append(f'    case {value}: return "{name}";\n')
    return "".join(out) + "    default: return NULL;\n    }\n}\n"


def main() -> None:
    registry_path, hooks_folder, output = (Path(argument) for argument in sys.argv[1:])
    facts = merge(Registry(registry_path), read_rows(hooks_folder / "newer_vulkan.list"))
    commands = dict(sorted(facts.commands.items()))
    hooks = read_hooks(hooks_folder / "hooks.list", commands)
    works = [
        classify(each) for name, each in commands.items() if name == each.name and is_work(each)
    ]

    declarations = '#pragma once\n#include "generated/commands.h"\n'
    declarations += "struct command_buffer;\nstruct device;\n"
    output.mkdir(parents=True, exist_ok=True)
    for name, content in {
        "commands.h": commands_header(commands, works),
        "hooks.h": declarations + "".join(prototype(h) for h in hooks if h.is_hand_written),
        "entry_points.c": entry_points(commands, works, hooks),
        "registry_facts.c": registry_facts(facts),
    }.items():
        (output / name).write_text(BANNER + content, encoding="utf-8")


if __name__ == "__main__":
    main()
