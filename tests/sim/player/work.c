/* Commands that take time. */
#include "tests/sim/player/player.h"

#define COPY_BUFFER_BYTES (1U << 30)

static void bind(const struct line *line, VkPipelineBindPoint point, const char *stages)
{
    VkPipeline pipeline = named_pipeline(line, stages);
    CALL(vkCmdBindPipeline, player.commands, point, pipeline);
}

/* draw PIPELINE TICKS [stages=vert,frag] [like=PIPELINE] */
static void draw(const struct line *line)
{
    bind(line, VK_PIPELINE_BIND_POINT_GRAPHICS, "vert,frag");
    CALL(vkCmdDraw, player.commands, line_number(line, 1), 1, 0, 0);
}

/* draw_mesh PIPELINE TICKS */
static void draw_mesh(const struct line *line)
{
    bind(line, VK_PIPELINE_BIND_POINT_GRAPHICS, "mesh,frag");
    CALL_EXTENSION(vkCmdDrawMeshTasksEXT, player.commands, line_number(line, 1), 1, 1);
}

/* dispatch PIPELINE TICKS [like=PIPELINE] [indirect] */
static void dispatch(const struct line *line)
{
    bind(line, VK_PIPELINE_BIND_POINT_COMPUTE, "comp");
    if (line_has(line, "indirect")) {
        VkBuffer buffer = named_buffer("source", COPY_BUFFER_BYTES, 0);
        CALL(vkCmdDispatchIndirect, player.commands, buffer,
             line_number(line, 1) * sizeof(uint32_t));
    } else {
        CALL(vkCmdDispatch, player.commands, line_number(line, 1), 1, 1);
    }
}

/* destroy_pipeline NAME */
static void destroy_pipeline(const struct line *line)
{
    uint64_t *handle = named("pipeline", line_argument(line, 0));
    GPU_DISOWN(&player.gpu, PIPELINE, *handle);
    CALL(vkDestroyPipeline, player.gpu.device, (VkPipeline)*handle, NULL);
    *handle = 0;
}

/* copy TICKS: each to bytes of its own, so that none needs a barrier. */
static void copy(const struct line *line)
{
    uint64_t *used_bytes = named("copied", "");
    VkBufferCopy region = {0, *used_bytes, line_number(line, 0)};
    VkBuffer source = named_buffer("source", COPY_BUFFER_BYTES, 0);
    VkBuffer destination = named_buffer("destination", COPY_BUFFER_BYTES, 0);
    *used_bytes += region.size;
    CALL(vkCmdCopyBuffer, player.commands, source, destination, 1, &region);
}

/* barrier [indirect]: one that takes the GPU's barrier_ticks. */
static void barrier(const struct line *line)
{
    VkPipelineStageFlags stage = player.in_pass ? VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT
                                                : VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
    VkMemoryBarrier memory = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_SHADER_WRITE_BIT,
                              VK_ACCESS_SHADER_READ_BIT};
    VkPipelineStageFlags waiting = stage;
    if (line_has(line, "indirect")) {
        memory.dstAccessMask = VK_ACCESS_INDIRECT_COMMAND_READ_BIT;
        waiting = VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT;
    }
    CALL(vkCmdPipelineBarrier, player.commands, stage, waiting, VK_DEPENDENCY_BY_REGION_BIT, 1,
         &memory, 0, NULL, 0, NULL);
}

/* video on|off. There is no session, which only the simulated GPU forgives. */
static void video(const struct line *line)
{
    VkVideoBeginCodingInfoKHR on = {.sType = VK_STRUCTURE_TYPE_VIDEO_BEGIN_CODING_INFO_KHR};
    VkVideoEndCodingInfoKHR off = {.sType = VK_STRUCTURE_TYPE_VIDEO_END_CODING_INFO_KHR};
    if (line_has(line, "on"))
        CALL_EXTENSION(vkCmdBeginVideoCodingKHR, player.commands, &on);
    else
        CALL_EXTENSION(vkCmdEndVideoCodingKHR, player.commands, &off);
}

/* decode TICKS */
static void decode(const struct line *line)
{
    VkVideoDecodeInfoKHR info = {.sType = VK_STRUCTURE_TYPE_VIDEO_DECODE_INFO_KHR,
                                 .srcBufferRange = line_number(line, 0)};
    CALL_EXTENSION(vkCmdDecodeVideoKHR, player.commands, &info);
}

/* draw_future TICKS */
static void draw_future(const struct line *line)
{
    CALL_EXTENSION(vkCmdDrawFutureSIM, player.commands, line_number(line, 0));
}

/* set_future VALUE */
static void set_future(const struct line *line)
{
    CALL_EXTENSION(vkCmdSetFutureSIM, player.commands, line_number(line, 0));
}

const struct verb work_verbs[] = {
    {"draw", draw},
    {"draw_mesh", draw_mesh},
    {"dispatch", dispatch},
    {"destroy_pipeline", destroy_pipeline},
    {"copy", copy},
    {"barrier", barrier},
    {"video", video},
    {"decode", decode},
    {"draw_future", draw_future},
    {"set_future", set_future},
    {0},
};
