/* Hooks for labels and object names, of both debug utils and debug marker. */
#include "generated/hooks.h"

#include "layer/objects/attachments.h"
#include "layer/objects/modules.h"
#include "layer/recording/recorder.h"
#include "layer/submission/queue.h"

/* The cut goes outside the label for other tools too: before its begin, and after its end. */
void on_CmdBeginDebugUtilsLabelEXT(struct command_buffer *cb, PFN_vkCmdBeginDebugUtilsLabelEXT next,
                                   const VkDebugUtilsLabelEXT *label)
{
    recorder_begin_label(cb, label ? label->pLabelName : NULL);
    next(cb->handle, label);
}

void on_CmdEndDebugUtilsLabelEXT(struct command_buffer *cb, PFN_vkCmdEndDebugUtilsLabelEXT next)
{
    next(cb->handle);
    recorder_end_label(cb);
}

void on_CmdInsertDebugUtilsLabelEXT(struct command_buffer *cb,
                                    PFN_vkCmdInsertDebugUtilsLabelEXT next,
                                    const VkDebugUtilsLabelEXT *label)
{
    recorder_insert_label(cb, label ? label->pLabelName : NULL);
    next(cb->handle, label);
}

void on_CmdDebugMarkerBeginEXT(struct command_buffer *cb, PFN_vkCmdDebugMarkerBeginEXT next,
                               const VkDebugMarkerMarkerInfoEXT *marker)
{
    recorder_begin_label(cb, marker ? marker->pMarkerName : NULL);
    next(cb->handle, marker);
}

void on_CmdDebugMarkerEndEXT(struct command_buffer *cb, PFN_vkCmdDebugMarkerEndEXT next)
{
    on_CmdEndDebugUtilsLabelEXT(cb, next);
}

void on_CmdDebugMarkerInsertEXT(struct command_buffer *cb, PFN_vkCmdDebugMarkerInsertEXT next,
                                const VkDebugMarkerMarkerInfoEXT *marker)
{
    recorder_insert_label(cb, marker ? marker->pMarkerName : NULL);
    next(cb->handle, marker);
}

static void label_queue(struct device *device, VkQueue handle, enum event_type type,
                        const VkDebugUtilsLabelEXT *label)
{
    struct queue *queue = queue_find(device, handle);
    if (queue)
        queue_label(queue, type, label ? label->pLabelName : NULL);
}

void on_QueueBeginDebugUtilsLabelEXT(struct device *device, PFN_vkQueueBeginDebugUtilsLabelEXT next,
                                     VkQueue queue, const VkDebugUtilsLabelEXT *label)
{
    label_queue(device, queue, EVENT_QUEUE_LABEL_BEGIN, label);
    next(queue, label);
}

void on_QueueEndDebugUtilsLabelEXT(struct device *device, PFN_vkQueueEndDebugUtilsLabelEXT next,
                                   VkQueue queue)
{
    label_queue(device, queue, EVENT_QUEUE_LABEL_END, NULL);
    next(queue);
}

void on_QueueInsertDebugUtilsLabelEXT(struct device *device,
                                      PFN_vkQueueInsertDebugUtilsLabelEXT next, VkQueue queue,
                                      const VkDebugUtilsLabelEXT *label)
{
    label_queue(device, queue, EVENT_FRAME_MARK, label);
    next(queue, label);
}

static void rename_object(struct device *device, VkObjectType type, uint64_t key, const char *name)
{
    if (type == VK_OBJECT_TYPE_PIPELINE) {
        pipelines_rename(device, &device->objects.pipelines, key, name);
    } else if (type == VK_OBJECT_TYPE_SHADER_EXT) {
        pipelines_rename(device, &device->objects.shaders, key, name);
    } else if (type == VK_OBJECT_TYPE_SHADER_MODULE) {
        module_rename(device, key, name);
    } else if (type == VK_OBJECT_TYPE_IMAGE_VIEW) {
        attachment_rename(device, &device->objects.view_names, key, name);
    } else if (type == VK_OBJECT_TYPE_IMAGE) {
        attachment_rename(device, &device->objects.image_names, key, name);
    } else if (type == VK_OBJECT_TYPE_RENDER_PASS) {
        render_pass_rename(&device->objects, key, name);
    } else if (type == VK_OBJECT_TYPE_QUEUE) {
        struct queue *queue = queue_find(device, (VkQueue)(uintptr_t)key);
        if (queue)
            queue_rename(queue, name);
    }
}

VkResult on_SetDebugUtilsObjectNameEXT(struct device *device, PFN_vkSetDebugUtilsObjectNameEXT next,
                                       const VkDebugUtilsObjectNameInfoEXT *info)
{
    rename_object(device, info->objectType, info->objectHandle, info->pObjectName);
    return next(device->handle, info);
}

VkResult on_DebugMarkerSetObjectNameEXT(struct device *device,
                                        PFN_vkDebugMarkerSetObjectNameEXT next,
                                        const VkDebugMarkerObjectNameInfoEXT *info)
{
    /* The two enumerations agree for the objects of Vulkan 1.0. */
    rename_object(device, (VkObjectType)info->objectType, info->object, info->pObjectName);
    return next(device->handle, info);
}
