/* demo [LIGHTING.spv]
 *
 * What scripts/demo profiles: a small headless "game", with labelled passes and kernels. The file
 * replaces its lighting shader. */
#include "tests/support/spirv_file.h"
#include "tests/support/support.h"

#include "lighting.comp.h"

#include <stdlib.h>

#define FRAMES 60

struct game {
    struct gpu gpu;
    struct buffer assets;
    struct kernel integrate, collide, lighting, bloom;
    struct canvas shadow_map, screen;
    struct brush depth, terrain, characters, smoke, text;
};

static void create_pipelines(struct game *game, struct spirv lighting)
{
    struct gpu *gpu = &game->gpu;
    game->integrate =
        kernel_create(gpu, &(struct kernel_options){.name = "integrate", .variant = 1});
    game->collide = kernel_create(gpu, &(struct kernel_options){.name = "collide", .variant = 2});
    game->lighting =
        kernel_create(gpu, &(struct kernel_options){.name = "lighting", .code = lighting});
    game->bloom = kernel_create(gpu, &(struct kernel_options){.name = "bloom", .variant = 3});
    game->shadow_map = canvas_create(
        gpu, &(struct canvas_options){.width = 128, .height = 128, .name = "shadows"});
    game->screen =
        canvas_create(gpu, &(struct canvas_options){.width = 320, .height = 180, .name = "scene"});
    game->depth = brush_create(gpu, &game->shadow_map,
                               &(struct brush_options){.name = "depth", .variant = 1});
    game->terrain =
        brush_create(gpu, &game->screen, &(struct brush_options){.name = "terrain", .variant = 2});
    game->characters = brush_create(gpu, &game->screen,
                                    &(struct brush_options){.name = "characters", .variant = 3});
    game->smoke =
        brush_create(gpu, &game->screen, &(struct brush_options){.name = "smoke", .variant = 4});
    game->text =
        brush_create(gpu, &game->screen, &(struct brush_options){.name = "text", .variant = 5});
}

static void load(struct game *game)
{
    game->assets = buffer_create(&game->gpu, 4 << 20, 0);
    VkCommandBuffer commands =
        commands_begin(&game->gpu, VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT);
    label_begin(&game->gpu, commands, "load");
    vkCmdFillBuffer(commands, game->assets.handle, 0, VK_WHOLE_SIZE, 1);
    label_end(&game->gpu, commands);
    commands_run(&game->gpu, commands);
}

static void record_scene(struct game *game, VkCommandBuffer commands)
{
    canvas_begin(commands, &game->screen, 0);
    label_begin(&game->gpu, commands, "opaque");
    brush_draw(commands, &game->terrain, 2, 20);
    for (int i = 0; i < 3; i++)
        brush_draw(commands, &game->characters, 1, 5);
    label_end(&game->gpu, commands);
    brush_draw(commands, &game->smoke, 3, 15);
    brush_draw(commands, &game->text, 1, 1);
    canvas_end(commands, &game->screen);
}

static void play_frame(struct game *game)
{
    struct gpu *gpu = &game->gpu;
    VkCommandBuffer commands = commands_begin(gpu, VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT);
    label_begin(gpu, commands, "physics");
    kernel_dispatch(commands, &game->integrate, 64, 50);
    kernel_dispatch(commands, &game->collide, 64, 300);
    label_end(gpu, commands);

    canvas_begin(commands, &game->shadow_map, 0);
    brush_draw(commands, &game->depth, 4, 10);
    canvas_end(commands, &game->shadow_map);
    record_scene(game, commands);
    kernel_dispatch(commands, &game->lighting, 384, 32);

    label_begin(gpu, commands, "post");
    for (uint32_t level = 0; level < 3; level++)
        kernel_dispatch(commands, &game->bloom, 256 >> (2 * level), 30);
    label_end(gpu, commands);
    commands_run(gpu, commands);
    queue_label_insert(gpu, gpu->queue, "frame");
}

int main(int argc, char **argv)
{
    struct game game;
    gpu_open(&game.gpu, &(struct gpu_options){.api_version = VK_API_VERSION_1_1});
    struct spirv given = argc > 1 ? spirv_from_file(argv[1]) : (struct spirv){0};
    create_pipelines(&game, given.words ? given : SPIRV(lighting_comp));
    free((void *)given.words);
    load(&game);
    for (int frame = 0; frame < FRAMES; frame++)
        play_frame(&game);
    kernel_print_checksum(&game.lighting);
    gpu_close(&game.gpu);
    return 0;
}
