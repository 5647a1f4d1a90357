/* A pipeline's achieved rates, their shares of the device's peaks, and what those say. */
#ifndef VKLAP_CLI_MODEL_ANNOTATION_ROOFLINE_H
#define VKLAP_CLI_MODEL_ANNOTATION_ROOFLINE_H

#include "cli/model/capture/peaks.h"
#include "cli/model/capture/shader_counts.h"

enum roof {
    ROOF_FLOPS,
    ROOF_INTEGER,
    ROOF_SPECIAL,
    ROOF_MEMORY,
    ROOF_COUNT,
};

struct roof_words {
    const char *peak; /* as in "the memory peak" */
    const char *unit; /* of 10^9 in a second */
    const char *rate_column, *share_column;
};

extern const struct roof_words roof_words[ROOF_COUNT];

struct roofline_input {
    const struct count_totals *totals; /* whole, and of just the work that took `gpu_ns` */
    uint64_t gpu_ns;
    uint64_t commands;          /* its draws and dispatches, or BLANK */
    uint64_t warm_up_ns;        /* the extra time in its first call */
    uint64_t most_memory_bytes; /* see memory_use.h */
    unsigned arithmetic;        /* bits of enum arithmetic_kind */
};

struct roofline {
    double per_second[ROOF_COUNT]; /* NaN if blank */
    double share[ROOF_COUNT];      /* of the peak, or NaN */
    const char *bound;  /* "memory", "arithmetic", "caches", "neither", or "" for no verdict */
    char *verdict;      /* sentences, or NULL if a rate or the peaks are lacking */
    char *why_no_rates; /* a phrase, or NULL */
};

struct roofline roofline_make(const struct roofline_input *input, const struct peaks *peaks);

/* Copies the reason. */
struct roofline roofline_blank(const char *why_no_rates);

void roofline_free(struct roofline *roofline);

#endif
