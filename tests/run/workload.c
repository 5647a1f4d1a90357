/* A program for the tests of vklap run and vklap diff. */
#include "tests/support/support.h"

#include <signal.h>

static void instance_only(void)
{
    VkInstance instance;
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO};
    VK_CHECK(vkCreateInstance(&info, NULL, &instance));
    vkDestroyInstance(instance, NULL);
}

static void device_only(void)
{
    struct gpu gpu;
    gpu_open(&gpu, NULL);
    gpu_close(&gpu);
}

/* Arguments: submits, or 0 for no end; the iterations of "steady" and of "varied"; and a variant,
 * which unless 0 makes "varied" a pipeline with no name. */
static void work(void)
{
    uint32_t submits = scenario_number(0, 3), variant = scenario_number(3, 0);
    struct gpu gpu;
    gpu_open(&gpu, NULL);
    struct kernel steady = kernel_create(&gpu, &(struct kernel_options){.name = "steady"});
    struct kernel varied = kernel_create(
        &gpu, &(struct kernel_options){.name = variant ? NULL : "varied", .variant = variant});
    for (uint32_t i = 0; i < submits || submits == 0; i++) {
        VkCommandBuffer commands = commands_begin(&gpu, 0);
        label_begin(&gpu, commands, "step");
        kernel_dispatch(commands, &steady, 16, scenario_number(1, 10));
        kernel_dispatch(commands, &varied, 16, scenario_number(2, 10));
        label_end(&gpu, commands);
        commands_run(&gpu, commands);
    }
    gpu_close(&gpu);
}

static void stubborn(void)
{
    signal(SIGTERM, SIG_IGN);
    work();
}

static void killed_at_once(void)
{
    struct gpu gpu;
    gpu_open(&gpu, NULL);
    kernel_create(&gpu, &(struct kernel_options){0});
    raise(SIGKILL);
}

int main(int argc, char **argv)
{
    static const struct scenario scenarios[] = {{"instance", instance_only},
                                                {"device", device_only},
                                                {"work", work},
                                                {"stubborn", stubborn},
                                                {"killed", killed_at_once}};
    return run_scenario(argc, argv, scenarios, COUNT_OF(scenarios));
}
