#include "cli/model/annotation/roofline.h"

#include "cli/support/units.h"

#include <string.h>

/* A bound is named only between these shares of a peak. */
#define LEAST_SHARE 0.5
#define MOST_SHARE 1.1

/* A program with no more memory than this may have all of it in a cache. */
#define CACHE_BYTES (16 << 20)

#define NOTABLE_WARM_UP 0.2

const struct roof_words roof_words[ROOF_COUNT] = {
    [ROOF_FLOPS] = {"floating-point", "GFLOP/s", "gflops_per_s", "flops_peak_pct"},
    [ROOF_INTEGER] = {"integer", "integer Gop/s", "integer_gops_per_s", "integer_peak_pct"},
    [ROOF_SPECIAL] = {"special-function", "special Gop/s", "special_gops_per_s",
                      "special_peak_pct"},
    [ROOF_MEMORY] = {"memory", "GB/s", "gb_per_s", "memory_peak_pct"},
};

struct roofline roofline_blank(const char *why_no_rates)
{
    return (struct roofline){{NAN, NAN, NAN, NAN},
                             {NAN, NAN, NAN, NAN},
                             .bound = "",
                             .why_no_rates = why_no_rates ? must_strdup(why_no_rates) : NULL};
}

void roofline_free(struct roofline *roofline)
{
    free(roofline->verdict);
    free(roofline->why_no_rates);
}

/* The counts do not tell the widths of floats apart, so this is the highest that may apply. */
static double flops_peak(const struct roofline_input *input, const struct peaks *peaks)
{
    if (input->arithmetic & ARITHMETIC_MATRIX)
        return NAN;
    double rate = peaks->of[PEAK_FP32].per_second;
    return input->arithmetic & ARITHMETIC_FP16 ? fmax(rate, peaks->of[PEAK_FP16].per_second) : rate;
}

static bool is_near(double share)
{
    return share >= LEAST_SHARE && share <= MOST_SHARE;
}

static double image_accesses(const struct roofline_input *input)
{
    const uint64_t *costs = input->totals->costs;
    return known_real(whole_sum(costs[COST_IMAGE_READS], costs[COST_IMAGE_WRITES]));
}

/* The counts cannot see caches. But a command that reads more than the program has must read some
 * bytes again, as a matrix product or a pointer chase does, and a stream does not. The caller frees
 * the phrase, which is NULL if nothing points to caches. */
static char *sign_of_caches(const struct roofline_input *input)
{
    const uint64_t *costs = input->totals->costs;
    uint64_t most_bytes = input->most_memory_bytes;
    uint64_t asked_bytes = known_quotient(
        greater(costs[COST_BUFFER_READ_BYTES], costs[COST_BUFFER_WRITE_BYTES]), input->commands);
    if (known(asked_bytes) && asked_bytes > most_bytes)
        return must_format("one command asks for %s, and the program has only %s, so it uses the "
                           "same bytes again",
                           show_bytes(asked_bytes).text, show_bytes(most_bytes).text);
    if (most_bytes <= CACHE_BYTES)
        return must_format("the program has only %s", show_bytes(most_bytes).text);
    return NULL;
}

/* Why a rate near the memory peak is still no verdict, or NULL. */
static const char *doubt_about_memory(const struct roofline_input *input, double buffer_bytes)
{
    if (image_accesses(input) * sizeof(float) > buffer_bytes)
        return "it uses images more than buffers, and their bytes are not counted";
    if (!known(input->most_memory_bytes) || !known(input->commands))
        return "the capture lacks the program's allocations, which could show that caches serve "
               "the bytes. Measure from the program's start";
    return NULL;
}

/* For a pipeline that is at or over the memory peak. */
static void judge_memory(struct roofline *roofline, const struct roofline_input *input,
                         double buffer_bytes)
{
    struct shown share = show_percent(roofline->share[ROOF_MEMORY]);
    char *sign = sign_of_caches(input);
    const char *doubt = doubt_about_memory(input, buffer_bytes);
    if (roofline->share[ROOF_MEMORY] > MOST_SHARE) {
        roofline->bound = "caches";
        roofline->verdict = must_format("Caches serve the bytes, unless the driver removed the "
                                        "accesses: it asks for them at %s of the memory peak.",
                                        share.text);
    } else if (sign) {
        roofline->bound = "caches";
        roofline->verdict = must_format(
            "Caches may serve the bytes, though it asks for them at %s of the memory peak: %s.",
            share.text, sign);
    } else if (doubt) {
        roofline->verdict =
            must_format("No verdict, though it asks for bytes at %s of the memory peak: %s.",
                        share.text, doubt);
    } else {
        roofline->bound = "memory";
        roofline->verdict =
            must_format("Bound by memory bandwidth, at %s of the peak, unless it uses the same "
                        "bytes again: the counts cannot see caches.",
                        share.text);
    }
    free(sign);
}

static void explain_neither(struct roofline *roofline, const struct roofline_input *input,
                            double buffer_bytes)
{
    char **text = &roofline->verdict;
    if (input->arithmetic & ARITHMETIC_MATRIX) {
        *text =
            must_strdup("No verdict: it uses cooperative matrices, whose peak is not measured.");
        return;
    }
    roofline->bound = "neither";
    *text = must_strdup("Neither arithmetic nor memory bandwidth explains the time.");
    for (enum roof roof = 0; roof < ROOF_MEMORY; roof++)
        if (roofline->share[roof] > MOST_SHARE)
            must_append(text, " ",
                        "It counts %s of the %s peak, so the driver must have removed some of "
                        "that work.",
                        show_percent(roofline->share[roof]).text, roof_words[roof].peak);
    if (input->arithmetic & ARITHMETIC_FP64)
        must_append(text, " ", "It may use 64-bit floats, whose peak is lower.");
    if (image_accesses(input) * sizeof(float) > buffer_bytes)
        must_append(text, " ", "It makes %s image accesses a second, which have no peak here.",
                    show_amount(1e9 * image_accesses(input) / (double)input->gpu_ns).text);
    double warm_up = known_ratio(input->warm_up_ns, input->gpu_ns);
    if (warm_up >= NOTABLE_WARM_UP)
        must_append(text, " ",
                    "Warm-up in its first call is %s of the time, so measure a longer run.",
                    show_percent(warm_up).text);
}

static void judge(struct roofline *roofline, const struct roofline_input *input,
                  double buffer_bytes)
{
    const double *share = roofline->share;
    enum roof nearest = ROOF_COUNT;
    for (enum roof roof = 0; roof < ROOF_MEMORY; roof++)
        if (is_near(share[roof]) && (nearest == ROOF_COUNT || share[roof] > share[nearest]))
            nearest = roof;

    if (share[ROOF_MEMORY] >= LEAST_SHARE)
        judge_memory(roofline, input, buffer_bytes);
    bool is_memory = roofline->verdict && strcmp(roofline->bound, "memory") == 0;
    if (nearest != ROOF_COUNT && !(is_memory && share[ROOF_MEMORY] >= share[nearest])) {
        free(roofline->verdict);
        roofline->bound = "arithmetic";
        roofline->verdict =
            must_format("Bound by arithmetic, at %s of the %s peak.",
                        show_percent(share[nearest]).text, roof_words[nearest].peak);
        if (share[ROOF_MEMORY] > MOST_SHARE)
            must_append(&roofline->verdict, " ", "Caches serve the bytes.");
    }
    if (!roofline->verdict)
        explain_neither(roofline, input, buffer_bytes);
}

struct roofline roofline_make(const struct roofline_input *input, const struct peaks *peaks)
{
    const uint64_t *costs = input->totals->costs;
    const uint64_t amounts[ROOF_COUNT] = {
        costs[COST_FLOPS], costs[COST_INTEGER_OPS], costs[COST_SPECIAL_OPS],
        whole_sum(costs[COST_BUFFER_READ_BYTES], costs[COST_BUFFER_WRITE_BYTES])};
    const double peak_rates[ROOF_COUNT] = {
        flops_peak(input, peaks), peaks->of[PEAK_INTEGER].per_second,
        peaks->of[PEAK_SPECIAL].per_second,
        peaks_memory_rate(peaks, known_real(costs[COST_BUFFER_READ_BYTES]),
                          known_real(costs[COST_BUFFER_WRITE_BYTES]))};

    struct roofline roofline = roofline_blank(NULL);
    for (enum roof roof = 0; roof < ROOF_COUNT; roof++) {
        roofline.per_second[roof] = 1e9 * known_ratio(amounts[roof], input->gpu_ns);
        roofline.share[roof] = roofline.per_second[roof] / peak_rates[roof];
    }
    if (isfinite(roofline.share[ROOF_MEMORY]) && isfinite(peaks->of[PEAK_FP32].per_second) &&
        known(amounts[ROOF_FLOPS]))
        judge(&roofline, input, known_real(amounts[ROOF_MEMORY]));
    return roofline;
}
