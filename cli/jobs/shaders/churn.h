/* Work whose length can be chosen and whose result is known, in both GLSL and C. */
#ifndef VKLAP_CLI_JOBS_SHADERS_CHURN_H
#define VKLAP_CLI_JOBS_SHADERS_CHURN_H

#define CHURN_GROUP_SIZE 64
#define CHURN_OPS_PER_STEP 7 /* three shifts, three exclusive ors and the loop's own sum */

/* The integer operations of churn.comp and churn.frag outside the loop. */
#define CHURN_OTHER_COMPUTE_OPS 2 /* a sum and an or */
#define CHURN_OTHER_FRAGMENT_OPS                                                                   \
    11 /* a shift and two sums, then a shift and an and for each channel */

/* Marsaglia's xorshift, which no compiler can shorten, and which never turns a number into 0. */
#define CHURN(value, steps, counter)                                                               \
    for ((counter) = 0U; (counter) < (steps); (counter)++) {                                       \
        (value) ^= (value) << 13U;                                                                 \
        (value) ^= (value) >> 17U;                                                                 \
        (value) ^= (value) << 5U;                                                                  \
    }

#endif
