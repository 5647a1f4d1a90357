#include "layer/overlay/target.h"

#include "layer/device/device.h"
#include "layer/overlay/own_objects.h"

#define LAST_DRAWS_WAIT_NS (5 * SECOND_NS)

bool target_init(struct target *target, struct device *device, const struct renderer *renderer,
                 VkSwapchainKHR swapchain, const VkSwapchainCreateInfoKHR *made)
{
    target->device = device;
    target->renderer = renderer;
    target->screen = (struct screen){made->imageExtent, made->imageColorSpace, made->preTransform};
    target->has_mutable_format = made->flags & VK_SWAPCHAIN_CREATE_MUTABLE_FORMAT_BIT_KHR;
    uint32_t count = 0;
    if (device->next.GetSwapchainImagesKHR(device->handle, swapchain, &count, NULL) != VK_SUCCESS)
        return false;
    target->handles = calloc((size_t)count + 1, sizeof *target->handles);
    target->images = calloc((size_t)count + 1, sizeof *target->images);
    target->picture = calloc(1, sizeof *target->picture);
    if (!target->handles || !target->images || !target->picture ||
        device->next.GetSwapchainImagesKHR(device->handle, swapchain, &count, target->handles) !=
            VK_SUCCESS)
        return false;
    target->image_count = count;
    return true;
}

/* Makes whatever it still lacks. */
static bool prepare_image(const struct target *target, uint32_t index)
{
    const struct device *device = target->device;
    struct target_image *image = &target->images[index];
    if (image->drawn)
        return true;
    /* Such an image may have uses that its own format lacks, and that our view must not inherit. */
    static const VkImageViewUsageCreateInfo usage = {VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO,
                                                     NULL, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT};
    VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                  .pNext = target->has_mutable_format ? &usage : NULL,
                                  .image = target->handles[index],
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                  .format = target->renderer->format,
                                  .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    VkFramebufferCreateInfo framebuffer = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                           .renderPass = target->renderer->pass,
                                           .attachmentCount = 1,
                                           .pAttachments = &image->view,
                                           .width = target->screen.extent.width,
                                           .height = target->screen.extent.height,
                                           .layers = 1};
    VkSemaphoreCreateInfo semaphore = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    return (image->view || MAKE_OWN(device, CreateImageView, &view, &image->view)) &&
           (image->framebuffer ||
            MAKE_OWN(device, CreateFramebuffer, &framebuffer, &image->framebuffer)) &&
           MAKE_OWN(device, CreateSemaphore, &semaphore, &image->drawn);
}

static void free_sheet(const struct device *device, struct target_sheet *sheet)
{
    DESTROY_OWN(device, DestroyCommandPool, sheet->pool);
    DESTROY_OWN(device, DestroyFence, sheet->fence);
    mapped_buffer_free(device, &sheet->shapes);
    *sheet = (struct target_sheet){0};
}

static bool make_sheet(const struct device *device, struct target_sheet *sheet,
                       struct family *family)
{
    VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    VkBufferCreateInfo buffer = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                 .size = PICTURE_MAX_SHAPES * sizeof(struct shape),
                                 .usage = VK_BUFFER_USAGE_VERTEX_BUFFER_BIT};
    free_sheet(device, sheet);
    sheet->commands = family_new_command_buffer(family, &sheet->pool);
    if (!sheet->commands || !MAKE_OWN(device, CreateFence, &fence, &sheet->fence) ||
        !mapped_buffer_make(device, &sheet->shapes, &buffer, 0))
        return false;
    sheet->family = family;
    return true;
}

/* See the collector's signal lock. If that is taken, the sheets are looked at next time. */
static void land_sheets(struct device *device, struct target_image *image)
{
    if (!os_lock_try(&device->collector.signal_lock))
        return;
    for (struct target_sheet *sheet = image->sheets; sheet < image->sheets + SHEETS_PER_IMAGE;
         sheet++)
        if (sheet->is_in_flight &&
            device->next.GetFenceStatus(device->handle, sheet->fence) == VK_SUCCESS)
            sheet->is_in_flight = false;
    os_lock_release(&device->collector.signal_lock);
}

static bool record_sheet(const struct target *target, const struct target_image *image,
                         struct target_sheet *sheet)
{
    const struct device *device = target->device;
    const struct picture *picture = target->picture;
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    if (device->next.BeginCommandBuffer(sheet->commands, &begin) != VK_SUCCESS)
        return false;
    memcpy(sheet->shapes.words, picture->shapes, picture->shape_count * sizeof *picture->shapes);
    renderer_record(device, target->renderer, sheet->commands, image->framebuffer, &target->screen,
                    picture, sheet->shapes.handle);
    sheet->edition = target->edition;
    return device->next.EndCommandBuffer(sheet->commands) == VK_SUCCESS;
}

VkResult target_draw(struct target *target, uint32_t image_index, VkQueue queue,
                     struct family *family, VkPresentInfoKHR *present, struct arena *arena)
{
    struct device *device = target->device;
    VkPipelineStageFlags *stages =
        arena_take(arena, (size_t)present->waitSemaphoreCount + 1, sizeof *stages);
    if (!stages || image_index >= target->image_count || !prepare_image(target, image_index))
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    for (uint32_t i = 0; i < present->waitSemaphoreCount; i++)
        stages[i] = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;

    struct target_image *image = &target->images[image_index];
    land_sheets(device, image);
    struct target_sheet *sheet = image->sheets;
    while (sheet->is_in_flight)
        if (++sheet == image->sheets + SHEETS_PER_IMAGE)
            return VK_NOT_READY;

    VkSubmitInfo batch = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .waitSemaphoreCount = present->waitSemaphoreCount,
                          .pWaitSemaphores = present->pWaitSemaphores,
                          .pWaitDstStageMask = stages,
                          .commandBufferCount = 1,
                          .pCommandBuffers = &sheet->commands,
                          .signalSemaphoreCount = 1,
                          .pSignalSemaphores = &image->drawn};
    sheet->is_in_flight =
        (sheet->family == family || make_sheet(device, sheet, family)) &&
        (sheet->edition == target->edition || record_sheet(target, image, sheet)) &&
        device->next.ResetFences(device->handle, 1, &sheet->fence) == VK_SUCCESS &&
        device_check(device, device->next.QueueSubmit(queue, 1, &batch, sheet->fence)) ==
            VK_SUCCESS;
    if (!sheet->is_in_flight) {
        free_sheet(device, sheet);
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    }
    present->waitSemaphoreCount = 1;
    present->pWaitSemaphores = &image->drawn;
    return VK_SUCCESS;
}

static bool await_sheet(const struct device *device, const struct target_sheet *sheet,
                        uint64_t until_ns)
{
    if (!sheet->is_in_flight ||
        device->next.GetFenceStatus(device->handle, sheet->fence) == VK_SUCCESS)
        return true;
    uint64_t now_ns = monotonic_ns();
    VkResult result = device->next.WaitForFences(device->handle, 1, &sheet->fence, VK_TRUE,
                                                 until_ns > now_ns ? until_ns - now_ns : 0);
    return result == VK_SUCCESS || result == VK_ERROR_DEVICE_LOST;
}

static void retire(const struct device *device, struct retired_semaphores *retired,
                   VkSemaphore semaphore)
{
    VkSemaphore oldest =
        atomic_exchange(&retired->ring[retired->count++ % COUNT_OF(retired->ring)], semaphore);
    DESTROY_OWN(device, DestroySemaphore, oldest);
}

void retired_semaphores_free(const struct device *device, struct retired_semaphores *retired)
{
    for (size_t i = 0; i < COUNT_OF(retired->ring); i++)
        retire(device, retired, VK_NULL_HANDLE);
}

void target_free(struct target *target, struct retired_semaphores *retired)
{
    const struct device *device = target->device;
    uint64_t until_ns = monotonic_ns() + LAST_DRAWS_WAIT_NS;
    for (uint32_t i = 0; i < target->image_count; i++) {
        struct target_image *image = &target->images[i];
        bool is_idle = true;
        for (size_t j = 0; j < SHEETS_PER_IMAGE; j++)
            is_idle &= await_sheet(device, &image->sheets[j], until_ns);
        /* It is safer to leak what the GPU may still use. */
        if (!is_idle)
            *image = (struct target_image){0};
        for (size_t j = 0; j < SHEETS_PER_IMAGE; j++)
            free_sheet(device, &image->sheets[j]);
        DESTROY_OWN(device, DestroyFramebuffer, image->framebuffer);
        DESTROY_OWN(device, DestroyImageView, image->view);
        if (image->drawn)
            retire(device, retired, image->drawn);
    }
    free(target->handles);
    free(target->images);
    free(target->picture);
}
