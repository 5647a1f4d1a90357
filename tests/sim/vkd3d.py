"""A script shaped like a Direct3D 12 game under vkd3d-proton."""

EXTENSIONS = """VK_KHR_swapchain VK_KHR_push_descriptor VK_KHR_present_id VK_KHR_present_wait
    VK_KHR_maintenance5 VK_KHR_maintenance6 VK_KHR_maintenance8 VK_KHR_calibrated_timestamps
    VK_KHR_present_id2 VK_KHR_present_wait2 VK_EXT_present_timing VK_KHR_device_address_commands
    VK_EXT_conditional_rendering VK_EXT_device_generated_commands VK_EXT_transform_feedback
    VK_EXT_mesh_shader VK_EXT_descriptor_buffer VK_EXT_memory_budget VK_EXT_descriptor_heap
    VK_AMD_buffer_marker VK_EXT_swapchain_maintenance1 VK_SIM_future"""

# vkd3d-proton puts each structure at the head, so the newest come first and the core ones last.
CHAIN = """descriptorHeap presentWait2 presentId2 swapchainMaintenance1 maintenance8 maintenance6
    maintenance5 presentWait presentId mesh deviceGeneratedCommands vulkan13
    vulkan12_host_reset"""

# The ticks of each piece of work in a frame.
UPLOAD = 700
DISPATCHES = {"particles": 5000, "cull": 3000, "lights": 8000}
DRAWS = {"depth": 6000, "opaque": 12000, "glass": 1800, "blit": 600}
MESH_GROUPS = 50

FIFO = 2


def frame(number, cpu_ms, present_id, compute, transfer):
    """Frames count from 1. As in vkd3d-proton, each queue has a timeline, and a blit to the
    swapchain follows the game's command lists. Four sets of command buffers take turns."""
    ticks, turn = DISPATCHES | DRAWS, number % 4
    return f"""
        await graphics:{max(0, number - 4)}; sleep {cpu_ms}
        queue {transfer} 0; begin upload{turn} once; copy {UPLOAD}; end
        submit2 upload{turn} signal=transfer:{number}
        queue {compute} 0; begin async{turn} once; dispatch particles {ticks["particles"]}; end
        submit2 async{turn} wait=transfer:{number} signal=compute:{number}
        queue 0 0; begin early{turn} once; dispatch cull {ticks["cull"]}; barrier; end
        begin scene{turn} once; label scene; pass; draw depth {ticks["depth"]} stages=vert
        draw opaque {ticks["opaque"]}; draw_mesh rocks {MESH_GROUPS}; draw glass {ticks["glass"]}
        end_pass; end_label; end
        begin late{turn} once; dispatch lights {ticks["lights"]} indirect; end
        submit2 early{turn} scene{turn} late{turn} wait=compute:{number}
        acquire 0 acquired{turn} switches
        begin blit{turn} once; pass; draw blit {ticks["blit"]}; end_pass; end
        submit2 blit{turn} wait=acquired{turn} signal=drawn{turn}
        submit2 signal=graphics:{number}
        present 0 wait=drawn{turn} {present_id}={number} switch={FIFO}"""


def game(frames, cpu_ms=0, helper="present_thread", present_id="id2", compute=2, transfer=1):
    """`helper` is the line that starts the present thread, if any. `present_id` is `id` or `id2`,
    for the version of present ids and waits. The families default to those of `profile=nvidia`."""
    device = f"device engine=vkd3d queues=0:1,{compute}:1,{transfer}:1 features=geometry,statistics"
    device += f" extensions={','.join(EXTENSIONS.split())} chain={','.join(CHAIN.split())}"
    loop = "".join(frame(n + 1, cpu_ms, present_id, compute, transfer) for n in range(frames))
    return f"{device}; look_up_unused; {helper}; {loop}; idle; close_window 0"
