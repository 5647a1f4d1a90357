#include "layer/recording/passes.h"

#include "layer/objects/attachments.h"
#include "layer/recording/recorder.h"
#include "layer/recording/statistics_query.h"
#include "layer/support/chain.h"

static uint32_t count_views(uint32_t view_mask)
{
    return view_mask ? (uint32_t)__builtin_popcount(view_mask) : 1;
}

static void enter_subpass(struct command_buffer *cb, const struct render_pass *render_pass,
                          uint32_t subpass, VkSubpassContents contents)
{
    bool known = render_pass && subpass < render_pass->subpass_count;
    cb->state.pass = (struct pass_state){
        .inside = true,
        .takes_only_secondaries = contents == VK_SUBPASS_CONTENTS_SECONDARY_COMMAND_BUFFERS,
        .unknown = !known,
        .views = known ? count_views(render_pass->subpasses[subpass].view_mask) : 1,
        .render_pass = render_pass,
        .subpass = subpass,
    };
    recorder_mark(cb, PENDING_WORK);
}

static void append_begin(struct command_buffer *cb, unsigned flags, const char *name,
                         bool is_debug_name, const struct attachment_list *attachments,
                         VkExtent2D extent, uint32_t layers)
{
    struct event *event = recorder_append_scope(cb, EVENT_PASS_BEGIN, flags, name);
    if (!event)
        return;
    event->scope.area_pixels = (uint64_t)extent.width * extent.height * layers;
    event->scope.has_debug_name = is_debug_name;
    if (!event_list_attach(&cb->recording->list, event, attachments))
        recorder_give_up(cb);
}

void pass_begin(struct command_buffer *cb, const VkRenderPassBeginInfo *info,
                VkSubpassContents contents)
{
    struct objects *objects = &cb->device->objects;
    recorder_act(cb);
    recorder_cut(cb);
    struct render_pass *render_pass =
        handle_map_pointer(&objects->render_passes, HANDLE_KEY(info->renderPass));
    enter_subpass(cb, render_pass, 0, contents);

    uint32_t layers =
        (uint32_t)handle_map_get(&objects->framebuffers, HANDLE_KEY(info->framebuffer));
    if (!layers || !render_pass)
        recorder_give_up(cb);
    uint32_t all_views = 0;
    for (uint32_t i = 0; render_pass && i < render_pass->subpass_count; i++)
        all_views |= render_pass->subpasses[i].view_mask;
    char name[NAME_BYTES];
    bool is_debug_name = render_pass_name(name, render_pass, info->renderArea.extent);
    struct attachment_list attachments;
    render_pass_attachments(&attachments, objects, render_pass, info);
    append_begin(cb, 0, name, is_debug_name, &attachments, info->renderArea.extent,
                 all_views ? count_views(all_views) : layers);
}

void pass_begin_rendering(struct command_buffer *cb, const VkRenderingInfo *info)
{
    struct recorder *state = &cb->state;
    bool resumes = info->flags & VK_RENDERING_RESUMING_BIT;
    if (resumes && state->opening == OPENS_WITH_NOTHING)
        recorder_open_by_resuming(cb);
    recorder_act(cb);
    if (!resumes)
        recorder_cut(cb);

    state->suspended = false;
    state->pass = (struct pass_state){
        .inside = true,
        .takes_only_secondaries =
            (info->flags & VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT) &&
            !(info->flags & VK_RENDERING_CONTENTS_INLINE_BIT_EXT),
        .suspends = info->flags & VK_RENDERING_SUSPENDING_BIT,
        .views = count_views(info->viewMask),
    };
    recorder_mark(cb, PENDING_WORK);

    char name[NAME_BYTES];
    rendering_name(name, &cb->device->objects, info);
    struct attachment_list attachments;
    rendering_attachments(&attachments, &cb->device->objects, info);
    append_begin(cb, resumes ? EVENT_RESUMES : 0, name, false, &attachments,
                 info->renderArea.extent, info->viewMask ? state->pass.views : info->layerCount);
}

void pass_break(struct command_buffer *cb)
{
    statistics_end(cb);
    if (cb->state.in_stretch)
        recorder_cut(cb);
    series_end(cb);
}

void pass_next_subpass(struct command_buffer *cb, VkSubpassContents contents)
{
    pass_break(cb);
    /* The secondaries may have no timestamp, and this is the last place for one before them. */
    if (contents == VK_SUBPASS_CONTENTS_SECONDARY_COMMAND_BUFFERS && recorder_can_stamp(cb))
        recorder_cut(cb);
    enter_subpass(cb, cb->state.pass.render_pass, cb->state.pass.subpass + 1, contents);
}

void pass_before_end(struct command_buffer *cb)
{
    pass_break(cb);
    /* No timestamp may follow until the pass is resumed. */
    if (cb->state.pass.suspends)
        recorder_cut(cb);
}

void pass_after_end(struct command_buffer *cb)
{
    struct recorder *state = &cb->state;
    state->suspended = state->pass.suspends;
    state->pass = (struct pass_state){.views = 1};
    state->in_stretch = false;
    if (state->suspended && cb->recording) {
        recorder_read_watch(cb);
        stopwatch_enter(&cb->recording->stopwatch, false, cb->recording->stopwatch.open_labels);
    }
    if (state->suspended)
        return;
    recorder_append_scope(cb, EVENT_PASS_ENDING, 0, NULL);
    recorder_mark(cb, PENDING_WORK);
    state->pass.just_ended = true;
    recorder_cut(cb);
    state->pass.just_ended = false;
    recorder_append_scope(cb, EVENT_PASS_END, 0, NULL);
}

void pass_continue(struct command_buffer *cb, const VkCommandBufferInheritanceInfo *inherited)
{
    cb->state.continues_pass = true;
    recorder_act(cb);
    const struct render_pass *render_pass =
        handle_map_pointer(&cb->device->objects.render_passes, HANDLE_KEY(inherited->renderPass));
    enter_subpass(cb, render_pass, inherited->subpass, VK_SUBPASS_CONTENTS_INLINE);
    if (inherited->renderPass)
        return;
    const VkCommandBufferInheritanceRenderingInfo *rendering =
        chain_find(inherited->pNext, VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_RENDERING_INFO);
    cb->state.pass.unknown = !rendering;
    cb->state.pass.views = rendering ? count_views(rendering->viewMask) : 1;
}
