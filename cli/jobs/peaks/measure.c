#include "cli/jobs/peaks/measure.h"

#include "cli/jobs/peaks/rig.h"
#include "core/base/os/clock.h"

#include <stdlib.h>

/* Long enough to hide a launch, short enough to fall between other programs' work, and far from
 * any watchdog. */
#define ROUND_NS 10e6
#define MAX_GROWTH 8
#define MAX_SIZING_ROUNDS 12

/* One variant, and what has been seen of it. */
struct entrant {
    struct rig_kernel kernel;
    uint64_t groups; /* in its next round */
    double best_groups_per_ns, best_host_groups_per_ns;
    double groups_per_ns[PEAKS_MAX_ROUNDS];
};

struct contest {
    struct rig rig;
    struct peaks_measurement *result;
    struct entrant entrants[MAX_VARIANTS];
    size_t count;
    uint64_t steps_done;
};

static enum peak_kind kind_of(const struct entrant *entrant)
{
    return entrant->kernel.variant->kind;
}

static bool is_running(const struct contest *contest, const struct entrant *entrant)
{
    return contest->result->gaps[kind_of(entrant)] == PEAK_MEASURED;
}

/* Compiling, sizing and each round are a step. */
static void count_step(struct contest *contest)
{
    double steps = (double)(variant_count * (contest->result->rounds + 2));
    contest->rig.vk->job->done = (unsigned)((double)++contest->steps_done * JOB_WHOLE / steps);
}

/* Runs a round, and sizes the next by the best rate so far. Returns groups per ns. */
static double run_round(struct contest *contest, struct entrant *entrant)
{
    if (!is_running(contest, entrant))
        return 0;
    double groups = (double)entrant->groups;
    struct round round = rig_run(&contest->rig, &entrant->kernel, entrant->groups);
    if (!round.is_right)
        contest->result->gaps[kind_of(entrant)] = PEAK_WRONG_RESULT;
    double rate = round.device_ns > 0 ? groups / round.device_ns : 0;
    entrant->best_groups_per_ns = fmax(entrant->best_groups_per_ns, rate);
    entrant->best_host_groups_per_ns =
        fmax(entrant->best_host_groups_per_ns, groups / round.host_ns);

    /* The host's clock sets a limit too, in case the device's is wrong. */
    double wanted = fmin(entrant->best_groups_per_ns * ROUND_NS,
                         entrant->best_host_groups_per_ns * ROUND_NS * MAX_GROWTH);
    entrant->groups = lesser((uint64_t)fmin(wanted, groups * MAX_GROWTH) + 1,
                             rig_max_groups(&contest->rig, &entrant->kernel));
    return rate;
}

/* Grows the rounds from one workgroup until they are long enough. A driver may compile in the
 * first, and any may be disturbed, so that must be seen twice. */
static void find_size(struct contest *contest, struct entrant *entrant)
{
    for (int round = 0, steady = 0; round < MAX_SIZING_ROUNDS && steady < 2; round++) {
        uint64_t before = entrant->groups;
        run_round(contest, entrant);
        steady = round > 0 && entrant->groups < 2 * before ? steady + 1 : 0;
    }
}

/* The kernels take turns, so that a disturbance does not fall on all the rounds of one. The
 * device is busy throughout, so its clocks have risen long before the last rounds. */
static void run_heat(struct contest *contest, bool of_memory)
{
    struct entrant *chosen[MAX_VARIANTS];
    size_t count = 0;
    for (size_t i = 0; i < contest->count; i++)
        if (peak_is_memory(kind_of(&contest->entrants[i])) == of_memory)
            chosen[count++] = &contest->entrants[i];

    for (size_t i = 0; i < count; i++) {
        find_size(contest, chosen[i]);
        count_step(contest);
    }
    for (uint64_t round = 0; round < contest->result->rounds; round++)
        for (size_t i = 0; i < count; i++) {
            chosen[i]->groups_per_ns[round] = run_round(contest, chosen[i]);
            count_step(contest);
        }
}

static const struct rig_kernel *first_kernel(const struct contest *contest, enum peak_kind kind)
{
    const struct entrant *entrant = contest->entrants;
    while (kind_of(entrant) != kind)
        entrant++;
    return &entrant->kernel;
}

static void prepare_memory(struct contest *contest)
{
    rig_fill_blocks(&contest->rig, first_kernel(contest, PEAK_WRITE));
    contest->result->buffer_bytes = contest->rig.blocks.bytes;
    for (size_t i = 0; i < contest->count; i++) {
        const struct entrant *entrant = &contest->entrants[i];
        if ((kind_of(entrant) == PEAK_WRITE || kind_of(entrant) == PEAK_COPY) &&
            !rig_check_writer(&contest->rig, &entrant->kernel, first_kernel(contest, PEAK_READ)))
            contest->result->gaps[kind_of(entrant)] = PEAK_WRONG_RESULT;
    }
}

static int compare_rates(const void *a, const void *b)
{
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

/* The host waits for all of a round, so it cannot see a better rate than the device does. It may
 * see a worse one on a busy machine, but not ten times worse in every round. */
static bool clocks_agree(const struct entrant *entrant)
{
    double ratio = entrant->best_groups_per_ns / entrant->best_host_groups_per_ns;
    return ratio > 0.9 && ratio < 10;
}

static void judge(struct peaks_measurement *result, struct entrant *entrant)
{
    double *rates = entrant->groups_per_ns;
    qsort(rates, result->rounds, sizeof *rates, compare_rates);
    double best = entrant->best_groups_per_ns, median = rates[(result->rounds - 1) / 2];
    double per_second = best * variant_group_amount(entrant->kernel.variant) * SECOND_NS;
    struct peak *peak = &result->peaks.of[kind_of(entrant)];
    enum peak_gap *gap = &result->gaps[kind_of(entrant)];
    if (*gap == PEAK_MEASURED && !clocks_agree(entrant))
        *gap = PEAK_WRONG_CLOCK;
    if (*gap != PEAK_MEASURED)
        *peak = (struct peak){NAN, NAN};
    else if (isnan(peak->per_second) || per_second > peak->per_second)
        *peak = (struct peak){per_second, 1 - median / best};
}

static struct peaks blank_peaks(const struct job *job)
{
    struct peaks_device device = {
        .vendor_id = job->device.vendorID,
        .device_id = job->device.deviceID,
        .driver_id = number_if(job->driver.driverID, job->driver.driverID),
        .driver_version = job->device.driverVersion,
    };
    snprintf(device.name, sizeof device.name, "%s", job->device.deviceName);
    snprintf(device.driver_info, sizeof device.driver_info, "%s", job->driver.driverInfo);
    struct peaks peaks = peaks_blank(&device);
    struct tm utc, local;
    calendar_dates(calendar_ns(), &utc, &local);
    strftime(peaks.measured_utc, sizeof peaks.measured_utc, "%Y-%m-%dT%H:%M:%SZ", &utc);
    return peaks;
}

void peaks_measure(struct job *job)
{
    struct vulkan vk = vulkan_open(job);
    vulkan_open_device(&vk, VULKAN_ALL_FLOATS);
    struct peaks_measurement *result = job->data;
    result->peaks = blank_peaks(job);
    result->gaps[PEAK_FP16] = job->has_float16 ? PEAK_MEASURED : PEAK_NOT_OFFERED;
    result->gaps[PEAK_FP64] = job->features.shaderFloat64 ? PEAK_MEASURED : PEAK_NOT_OFFERED;

    struct contest *contest = must_calloc(1, sizeof *contest);
    contest->result = result;
    rig_open(&contest->rig, &vk);
    for (size_t i = 0; i < variant_count; i++) {
        if (result->gaps[variants[i].kind] == PEAK_MEASURED)
            contest->entrants[contest->count++] =
                (struct entrant){.kernel = rig_compile(&contest->rig, &variants[i]), .groups = 1};
        count_step(contest);
    }
    run_heat(contest, false);
    prepare_memory(contest);
    run_heat(contest, true);

    for (size_t i = 0; i < contest->count; i++) {
        judge(result, &contest->entrants[i]);
        kernels_destroy_pipeline(&contest->rig.kernels, contest->entrants[i].kernel.pipeline);
    }
    rig_close(&contest->rig);
    free(contest);
    vulkan_close(&vk);
}
