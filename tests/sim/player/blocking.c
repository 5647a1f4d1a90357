/* Calls that usually return at once, made to take long. */
#include "tests/sim/player/queues.h"

#include <string.h>

static void ask_for_results(void)
{
    uint64_t *pool = named("queries", "asked");
    VkQueryPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                  .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                  .queryCount = 1};
    CREATE_ONCE(pool, QUERY_POOL, QueryPool, &info);
    /* It asks for no query, since one would first have to be reset. */
    uint64_t ticks = 0;
    VK_CHECK(CALL(vkGetQueryPoolResults, player.gpu.device, (VkQueryPool)*pool, 0, 0, sizeof ticks,
                  &ticks, 0, VK_QUERY_RESULT_64_BIT));
}

static void ask_fence(void)
{
    VkFence fence = named_fence("asked");
    REQUIRE(CALL(vkGetFenceStatus, player.gpu.device, fence) == VK_NOT_READY);
}

static void wait_for_no_time(void)
{
    VkFence fence = named_fence("asked");
    REQUIRE(CALL(vkWaitForFences, player.gpu.device, 1, &fence, VK_TRUE, 0) == VK_TIMEOUT);
}

static void ask_semaphore(void)
{
    VkSemaphore semaphore = parse_semaphore("asked:0").semaphore;
    uint64_t value = 1;
    VK_CHECK(CALL(vkGetSemaphoreCounterValue, player.gpu.device, semaphore, &value));
    REQUIRE(value == 0);
}

static void use_memory(void)
{
    const uint32_t host_visible_type = 2;
    VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, 64,
                                 host_visible_type};
    VkDeviceMemory memory;
    void *bytes = NULL;
    VK_CHECK(CALL(vkAllocateMemory, player.gpu.device, &info, NULL, &memory));
    VK_CHECK(CALL(vkMapMemory, player.gpu.device, memory, 0, VK_WHOLE_SIZE, 0, &bytes));
    REQUIRE(bytes);
    CALL(vkUnmapMemory, player.gpu.device, memory);
    CALL(vkFreeMemory, player.gpu.device, memory, NULL);
}

static const struct {
    const char *function;
    void (*call)(void);
} calls[] = {
    {"vkGetQueryPoolResults", ask_for_results},
    {"vkGetFenceStatus", ask_fence},
    {"vkWaitForFences", wait_for_no_time},
    {"vkGetSemaphoreCounterValue", ask_semaphore},
    {"vkMapMemory", use_memory},
    {"vkUnmapMemory", use_memory},
    {"vkFreeMemory", use_memory},
    {"vkCreateShaderModule", NULL}, /* the script's next new pipeline calls it */
};

/* block FUNCTION MILLISECONDS [us]: calls one of the functions above, without asking it to wait,
 * and the driver takes that long. With `us` the time is in microseconds. */
static void block(const struct line *line)
{
    size_t i = 0;
    while (strcmp(calls[i].function, line_argument(line, 0)) != 0)
        REQUIRE(++i < COUNT_OF(calls));
    sim_block_next(calls[i].function,
                   line_number(line, 1) * (line_has(line, "us") ? 1000 : 1000000));
    if (calls[i].call)
        calls[i].call();
}

const struct verb blocking_verbs[] = {{"block", block}, {0}};
