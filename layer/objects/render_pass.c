#include "layer/objects/render_pass.h"

#include "layer/support/chain.h"
#include "layer/support/registry_facts.h"

#include <string.h>

/* Writes " 2*R8G8B8A8_UNORM+D32_SFLOAT", one attachment at a time. */
struct attachment_text {
    char *start, *end;
    VkFormat format;
    uint32_t repeats;
};

static void flush_repeats(struct attachment_text *text)
{
    const char *name = registry_format_name(text->format);
    size_t longest = 2 * DECIMAL_MAX_DIGITS + (name ? strlen(name) : 0) + sizeof "+*format";
    if (!text->repeats || (size_t)(text->end - text->start) + longest > ATTACHMENTS_TEXT_BYTES)
        return;
    *text->end = text->end == text->start ? ' ' : '+';
    text->end++;
    if (text->repeats > 1)
        text->end = stpcpy(format_decimal(text->end, text->repeats), "*");
    text->end = name ? stpcpy(text->end, name)
                     : format_decimal(stpcpy(text->end, "format"), (uint32_t)text->format);
}

static void add_attachment(struct attachment_text *text, VkFormat format)
{
    if (format != text->format) {
        flush_repeats(text);
        text->format = format;
        text->repeats = 0;
    }
    text->repeats++;
}

static void end_attachments(struct attachment_text *text)
{
    flush_repeats(text);
    *text->end = '\0';
}

static struct render_pass *create(uint32_t subpass_count, struct attachment_text *text)
{
    struct render_pass *pass = calloc(1, sizeof *pass + subpass_count * sizeof(struct subpass));
    if (pass) {
        os_lock_init(&pass->name_lock);
        pass->subpass_count = subpass_count;
        *text = (struct attachment_text){.start = pass->attachments, .end = pass->attachments};
    }
    return pass;
}

static void publish(struct objects *objects, VkRenderPass handle, struct render_pass *pass,
                    struct attachment_text *text)
{
    end_attachments(text);
    if (!handle_map_add(&objects->render_passes, HANDLE_KEY(handle), (uintptr_t)pass))
        free(pass);
}

/* The two versions of a subpass's description have these members in common. */
#define DESCRIBE_SUBPASS(subpass, description)                                                     \
    do {                                                                                           \
        for (uint32_t color = 0; color < (description).colorAttachmentCount; color++)              \
            (subpass).has_color |=                                                                 \
                (description).pColorAttachments[color].attachment != VK_ATTACHMENT_UNUSED;         \
        (subpass).has_depth =                                                                      \
            (description).pDepthStencilAttachment &&                                               \
            (description).pDepthStencilAttachment->attachment != VK_ATTACHMENT_UNUSED;             \
    } while (0)

static void give_role(uint8_t roles[PASS_MAX_ATTACHMENTS], uint32_t index,
                      enum attachment_role role)
{
    if (index < PASS_MAX_ATTACHMENTS && role < roles[index])
        roles[index] = role;
}

struct attachment attachment_with(VkFormat format, VkAttachmentLoadOp load,
                                  VkAttachmentStoreOp store)
{
    /* The enums agree with Vulkan's, but for the value that an extension added to each. */
    return (struct attachment){.format = format ? registry_format_name(format) : NULL,
                               .load = (uint32_t)load < LOAD_NONE ? (uint8_t)load : LOAD_NONE,
                               .store = (uint32_t)store < STORE_NONE ? (uint8_t)store : STORE_NONE};
}

/* A stencil aspect has operations of its own, and so is listed apart. */
static void describe_attachment(struct attachment_list *list, uint8_t index, uint8_t role,
                                struct attachment attachment, struct attachment stencil)
{
    const char *aspect = stencil.format ? strstr(stencil.format, "S8_UINT") : NULL;
    attachment.index = stencil.index = index;
    attachment.role = role;
    stencil.role = role == ATTACHMENT_DEPTH ? ATTACHMENT_STENCIL : role;
    if ((!aspect || aspect != stencil.format) && list->count < PASS_MAX_ATTACHMENTS)
        list->items[list->count++] = attachment;
    if (aspect && (role == ATTACHMENT_DEPTH || aspect == stencil.format) &&
        list->count < PASS_MAX_ATTACHMENTS)
        list->items[list->count++] = stencil;
}

/* Likewise for the two versions of a create info. */
#define DESCRIBE_ATTACHMENTS(list, info)                                                           \
    do {                                                                                           \
        uint8_t roles[PASS_MAX_ATTACHMENTS];                                                       \
        memset(roles, ATTACHMENT_OTHER, sizeof roles);                                             \
        for (uint32_t at = 0; at < (info)->subpassCount; at++) {                                   \
            __typeof__((info)->pSubpasses) used = &(info)->pSubpasses[at];                         \
            for (uint32_t color = 0; color < used->colorAttachmentCount; color++) {                \
                give_role(roles, used->pColorAttachments[color].attachment, ATTACHMENT_COLOR);     \
                if (used->pResolveAttachments)                                                     \
                    give_role(roles, used->pResolveAttachments[color].attachment,                  \
                              ATTACHMENT_RESOLVE);                                                 \
            }                                                                                      \
            if (used->pDepthStencilAttachment)                                                     \
                give_role(roles, used->pDepthStencilAttachment->attachment, ATTACHMENT_DEPTH);     \
        }                                                                                          \
        for (uint32_t at = 0; at < (info)->attachmentCount && at < PASS_MAX_ATTACHMENTS; at++) {   \
            __typeof__((info)->pAttachments) one = &(info)->pAttachments[at];                      \
            describe_attachment(                                                                   \
                list, at, roles[at], attachment_with(one->format, one->loadOp, one->storeOp),      \
                attachment_with(one->format, one->stencilLoadOp, one->stencilStoreOp));            \
        }                                                                                          \
    } while (0)

void render_pass_add(struct objects *objects, VkRenderPass handle,
                     const VkRenderPassCreateInfo *info)
{
    struct attachment_text text;
    struct render_pass *pass = create(info->subpassCount, &text);
    if (!pass)
        return;
    const VkRenderPassMultiviewCreateInfo *multiview =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO);
    for (uint32_t i = 0; i < info->subpassCount; i++) {
        DESCRIBE_SUBPASS(pass->subpasses[i], info->pSubpasses[i]);
        if (multiview && i < multiview->subpassCount)
            pass->subpasses[i].view_mask = multiview->pViewMasks[i];
    }
    for (uint32_t i = 0; i < info->attachmentCount; i++)
        add_attachment(&text, info->pAttachments[i].format);
    DESCRIBE_ATTACHMENTS(&pass->described, info);
    publish(objects, handle, pass, &text);
}

void render_pass_add2(struct objects *objects, VkRenderPass handle,
                      const VkRenderPassCreateInfo2 *info)
{
    struct attachment_text text;
    struct render_pass *pass = create(info->subpassCount, &text);
    if (!pass)
        return;
    for (uint32_t i = 0; i < info->subpassCount; i++) {
        DESCRIBE_SUBPASS(pass->subpasses[i], info->pSubpasses[i]);
        pass->subpasses[i].view_mask = info->pSubpasses[i].viewMask;
    }
    for (uint32_t i = 0; i < info->attachmentCount; i++)
        add_attachment(&text, info->pAttachments[i].format);
    DESCRIBE_ATTACHMENTS(&pass->described, info);
    publish(objects, handle, pass, &text);
}

void render_pass_rename(struct objects *objects, uint64_t key, const char *name)
{
    struct render_pass *pass = handle_map_pointer(&objects->render_passes, key);
    if (!pass)
        return;
    os_lock_take(&pass->name_lock);
    pass->debug_name[0] = '\0';
    if (name && name[0])
        name_shorten(pass->debug_name, name);
    os_lock_release(&pass->name_lock);
}

static char *put_area(char *out, VkExtent2D area)
{
    out = format_decimal(stpcpy(out, "pass "), area.width);
    return format_decimal(stpcpy(out, "x"), area.height);
}

bool render_pass_name(char name[NAME_BYTES], struct render_pass *render_pass, VkExtent2D area)
{
    name[0] = '\0';
    if (render_pass) {
        os_lock_take(&render_pass->name_lock);
        stpcpy(name, render_pass->debug_name);
        os_lock_release(&render_pass->name_lock);
    }
    if (name[0])
        return true;
    stpcpy(put_area(name, area), render_pass ? render_pass->attachments : "");
    return false;
}

static VkImageView view_of(const VkRenderingAttachmentInfo *attachment)
{
    return attachment ? attachment->imageView : VK_NULL_HANDLE;
}

static void add_view(struct attachment_text *text, const struct objects *objects, VkImageView view)
{
    if (view)
        add_attachment(text, (VkFormat)handle_map_get(&objects->image_views, HANDLE_KEY(view)));
}

void rendering_name(char name[NAME_BYTES], const struct objects *objects,
                    const VkRenderingInfo *info)
{
    char *end = put_area(name, info->renderArea.extent);
    struct attachment_text text = {.start = end, .end = end};
    for (uint32_t i = 0; i < info->colorAttachmentCount; i++)
        add_view(&text, objects, info->pColorAttachments[i].imageView);
    add_view(&text, objects, view_of(info->pDepthAttachment));
    if (view_of(info->pStencilAttachment) != view_of(info->pDepthAttachment))
        add_view(&text, objects, view_of(info->pStencilAttachment));
    end_attachments(&text);
}
