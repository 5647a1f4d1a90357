/* The occupancy model against published figures and formulas. */
#include "core/shader/rcp_occupancy.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>
#include <sys/param.h>

#include <cmocka.h>

static struct occupancy_input input_for(const char *gpu, uint32_t subgroup_size, uint32_t registers,
                                        uint32_t scalar_registers, uint32_t shared_bytes,
                                        uint32_t workgroup_size)
{
    assert_non_null(gpu_named(gpu));
    return (struct occupancy_input){
        .gpu = gpu_named(gpu),
        .subgroup_size = subgroup_size,
        .use = {registers, scalar_registers, shared_bytes, workgroup_size}};
}

static void expect(struct occupancy_input input, const char *percent, const char *limiters,
                   const char *next_step)
{
    char text[OCCUPANCY_TEXT_BYTES];
    struct occupancy result = occupancy_of(&input);
    struct occupancy_step step = occupancy_next_step(&input);
    assert_string_equal(format_basis_points(text, occupancy_basis_points(&result)), percent);
    assert_string_equal(format_limiters(text, result.limiters), limiters);
    assert_string_equal(format_step(text, &step), next_step);
}

/* A row that RCP wrote on a Hawaii GPU. */
static void test_rcp_row(void **state)
{
    (void)state;
    struct occupancy_device device = {"Hawaii", gpu_named("hawaii"), 44, 256, 4194304};
    struct shader shader = shader_blank(SHADER_BIT(COMPUTE));
    shader.figures[FIGURE_REGISTERS] = 42;
    shader.figures[FIGURE_SCALAR_REGISTERS] = 68;
    shader.figures[FIGURE_SHARED_BYTES] = 7040;
    shader.figures[FIGURE_SUBGROUP_SIZE] = 64;
    shader.figures[FIGURE_WORKGROUP_SIZE] = 256;

    struct csv_writer out = {0};
    rcp_write_launch(&out, &device, &(struct rcp_launch){5075, "filter", &shader, 65536});
    csv_end_row(&out);
    assert_true(ARRAY_PUSH(out.text, '\0'));
    assert_string_equal(out.text.items,
                        "5075,filter,Hawaii,44,40,16,256,104,65536,42,68,7040,64,256,"
                        "4,256,4,16777216,1073741824,20,28,36,40,50,7,4\n");
    csv_writer_free(&out);
}

static void test_worked_examples(void **state)
{
    (void)state;
    expect(input_for("hawaii", 64, 42, 68, 7040, 256), "50", "registers",
           "at most 40 registers gives 60%");
    expect(input_for("vega10", 64, 24, 102, 0, 64), "70", "scalar_registers",
           "at most 96 scalar registers gives 80%");
    expect(input_for("vega10", 64, 16, 16, 0, 128), "80", "workgroup_size",
           "a workgroup size of 64 gives 100%");
    expect(input_for("vega10", 64, 32, 16, 0, 1024), "80", "registers workgroup_size",
           "a workgroup size of 512 with at most 24 registers gives 100%");
    expect(input_for("polaris10", 64, 64, 16, 16384, 256), "50", "registers shared_memory",
           "at most 48 registers and 12800 bytes of shared memory gives 62.5%");
    expect(input_for("navi21", 32, 64, 128, 0, 256), "100", "none", "");
    expect(input_for("navi21", 64, 64, 128, 0, 64), "50", "registers",
           "at most 56 registers gives 56.25%");
    expect(input_for("rdna4", 32, 97, 0, 0, 32), "75", "registers",
           "at most 96 registers gives 100%");
    expect(input_for("ada", 32, 80, 0, 0, 256), "50", "registers",
           "at most 64 registers gives 66.67%");
    expect(input_for("ampere", 32, 16, 0, 0, 32), "33.33", "workgroup_size",
           "a workgroup size of 128 gives 100%");
    expect(input_for("pascal", 32, 16, 0, 65536, 256), "0", "shared_memory",
           "at most 49152 bytes of shared memory gives 25%");

    /* 40 KiB fits once in a CU, and three times in two that are paired. */
    struct occupancy_input large = input_for("navi21", 64, 16, 0, 40960, 256);
    expect(large, "12.5", "shared_memory", "at most 32768 bytes of shared memory gives 25%");
    large.paired_units = true;
    expect(large, "18.75", "shared_memory", "at most 32768 bytes of shared memory gives 25%");
}

static uint32_t up(uint32_t value, uint32_t step)
{
    return (value + step - 1) / step * step;
}

struct capability {
    const char *name;
    uint32_t warps, blocks, shared_kib, shared_step, reserved, partitions;
};

static void expect_cuda(const struct capability *sm, uint32_t registers, uint32_t shared,
                        uint32_t size)
{
    uint32_t warps = up(size, 32) / 32;
    uint32_t by_size = MIN(sm->blocks, sm->warps / warps);
    uint32_t by_registers =
        sm->partitions * (65536 / sm->partitions / up(32 * registers, 256)) / warps;
    uint32_t bytes = up(shared + sm->reserved, sm->shared_step);
    uint32_t by_shared = bytes ? sm->shared_kib * 1024 / bytes : UINT32_MAX;
    uint32_t blocks = MIN(by_size, MIN(by_registers, by_shared));
    unsigned limiters = (by_registers == blocks ? LIMITER_BIT(REGISTERS) : 0) |
                        (by_shared == blocks ? LIMITER_BIT(SHARED_MEMORY) : 0) |
                        (by_size == blocks ? LIMITER_BIT(WORKGROUP_SIZE) : 0);

    struct occupancy_input input = input_for(sm->name, 32, registers, 0, shared, size);
    struct occupancy result = occupancy_of(&input);
    assert_int_equal(result.subgroups, blocks * warps);
    assert_int_equal(result.max_subgroups, sm->warps);
    assert_int_equal(result.limiters, blocks * warps == sm->warps ? 0 : limiters);
}

static void test_cuda_formula(void **state)
{
    (void)state;
    static const struct capability capabilities[] = {
        {"sm_50", 64, 32, 64, 256, 0, 4},      {"sm_52", 64, 32, 96, 256, 0, 4},
        {"sm_60", 64, 32, 64, 256, 0, 2},      {"sm_61", 64, 32, 96, 256, 0, 4},
        {"sm_70", 64, 32, 96, 256, 0, 4},      {"sm_75", 32, 16, 64, 256, 0, 4},
        {"sm_80", 64, 32, 164, 128, 1024, 4},  {"sm_86", 48, 16, 100, 128, 1024, 4},
        {"sm_87", 48, 16, 164, 128, 1024, 4},  {"sm_89", 48, 24, 100, 128, 1024, 4},
        {"sm_90", 64, 32, 228, 128, 1024, 4},  {"sm_100", 64, 32, 228, 128, 1024, 4},
        {"sm_120", 48, 24, 100, 128, 1024, 4},
    };
    for (size_t i = 0; i < COUNT_OF(capabilities); i++)
        for (uint32_t registers = 1; registers <= 255; registers += 13)
            for (uint32_t shared = 0; shared <= 49152; shared += 129 + shared / 2)
                for (uint32_t size = 1; size <= 1024; size += 31)
                    expect_cuda(&capabilities[i], registers, shared, size);
}

/* The step gives what it says, and any more of what it cuts gives less. */
static void check_step(const struct occupancy_input *input)
{
    struct occupancy now = occupancy_of(input);
    struct occupancy_step step = occupancy_next_step(input);
    assert_int_equal(step.changes == 0, now.subgroups == now.max_subgroups);
    if (!step.changes)
        return;
    assert_in_range(occupancy_of(&step.input).subgroups, now.subgroups + 1, now.max_subgroups);
    assert_int_equal(occupancy_of(&step.input).subgroups, step.result.subgroups);
    for (int limiter = 0; limiter < LIMITER_WORKGROUP_SIZE; limiter++) {
        struct occupancy_input more = step.input;
        more.use[limiter]++;
        if (step.changes >> limiter & 1)
            assert_true(occupancy_of(&more).subgroups <= now.subgroups);
        else
            assert_int_equal(step.input.use[limiter], input->use[limiter]);
    }
}

static void test_next_step_on_every_chip(void **state)
{
    (void)state;
    unsigned seed = 4;
    for (size_t i = 0; gpu_at(i); i++) {
        for (int trial = 0; trial < 2000; trial++) {
            const struct gpu *gpu = gpu_at(i);
            struct occupancy_input input = {
                .gpu = gpu,
                .paired_units = gpu->pairs_units && trial % 3,
                .subgroup_size = gpu->subgroup_sizes[gpu->subgroup_sizes[1] && trial % 2],
                .use = {1 + rand_r(&seed) % (trial % 5 ? 64 : 255), rand_r(&seed) % 105,
                        rand_r(&seed) % (trial % 7 ? 2000 : 70000), rand_r(&seed) % 1025}};
            check_step(&input);
        }
    }
}

static const char *name_of(const struct gpu *gpu)
{
    return gpu ? gpu->name : "";
}

static void test_names(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"RDNA 2", "rdna2"},
        {"sm86", "sm_86"},
        {"NVIDIA GeForce RTX 4070 Ti SUPER", "sm_89"},
        {"AMD Radeon RX 7900 XTX", "rdna3"},
        {"gfx1102", "rdna3-small"},
        {"Tahiti", "gcn1"},
        {"rtx4000", ""},
        {"", ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(name_of(gpu_named(cases[i][0])), cases[i][1]);

    for (size_t i = 0; gpu_at(i); i++) {
        const struct gpu *gpu = gpu_at(i);
        assert_ptr_equal(gpu_named(gpu->name), gpu);
        for (const char *const *alias = gpu->aliases; *alias; alias++)
            assert_ptr_equal(gpu_named(*alias), gpu);
        for (const struct id_range *ids = gpu->device_ids; ids->last; ids++) {
            struct gpu_clues clues = {.vendor_id = gpu->vendor, .device_name = ""};
            for (clues.device_id = ids->first; clues.device_id <= ids->last; clues.device_id++)
                assert_ptr_equal(gpu_identify(&clues), gpu);
        }
    }
}

static void test_identification(void **state)
{
    (void)state;
    static const struct {
        struct gpu_clues clues;
        const char *expected;
    } cases[] = {
        {{0x10de, 0x2684, "NVIDIA GeForce RTX 4090", 0, 0, 0, 0, 48}, "sm_89"},
        {{0x10de, 0x2684, "limits that contradict its id", 0, 0, 0, 0, 64}, ""},
        {{0x10de, 0x7777, "NVIDIA GeForce of the future", 0, 0, 0, 0, 48}, ""},
        {{0x10de, 1, "NVIDIA Tegra Orin (nvgpu)", 0, 0, 0, 0, 48}, "sm_87"},
        {{0x1002, 1, "AMD Radeon RX Vega M GH Graphics (RADV VEGAM)", 4, 8, 800, 256, 0}, "gcn4"},
        {{0x1002, 1, "AMD Radeon Graphics", 4, 10, 800, 256, 0}, "gcn5"},
        {{0x1002, 1, "AMD Radeon Graphics", 2, 16, 2048, 1024, 0}, "rdna3-small"},
        {{0x1002, 1, "AMD Radeon Graphics", 2, 16, 2048, 768, 0}, "rdna4"},
        {{0x1002, 1, "AMD Instinct MI210 (RADV MI200)", 4, 8, 800, 1024, 0}, ""},
        {{0x1002, 1, "no limits given", 0, 0, 0, 0, 0}, ""},
        {{0x10005, 0x2684, "llvmpipe (ada)", 0, 0, 0, 0, 0}, ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(name_of(gpu_identify(&cases[i].clues)), cases[i].expected);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_rcp_row),      cmocka_unit_test(test_worked_examples),
        cmocka_unit_test(test_cuda_formula), cmocka_unit_test(test_next_step_on_every_chip),
        cmocka_unit_test(test_names),        cmocka_unit_test(test_identification),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
