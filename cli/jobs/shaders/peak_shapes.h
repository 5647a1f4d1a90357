/* What the kernels of `vklap peaks` and their host agree on. Both C and GLSL include this. */
#ifndef VKLAP_CLI_JOBS_SHADERS_PEAK_SHAPES_H
#define VKLAP_CLI_JOBS_SHADERS_PEAK_SHAPES_H

/* The most that every device allows. */
#define GROUP_SIZE 128

/* An invocation takes each of its 12 or 16 chains through this many steps. It is below
 * 2,048, up to which a 16-bit float holds every whole number. */
#define CHAIN_STEPS 1024

/* The forms of a step. */
#define STEP_HORNER 0     /* x = x * a + b */
#define STEP_FMA 1        /* the same with fma(), since a driver may fuse only that */
#define STEP_ACCUMULATE 2 /* x = y * a + x, which some GPUs issue two at a time */
#define STEP_BITS 3       /* x = (x ^ y) + a */
#define STEP_ROOT 4
#define STEP_INVERSE_ROOT 5

#define ACCESS_READ 0
#define ACCESS_WRITE 1
#define ACCESS_COPY 2

/* Of 32 bits, which an invocation reads, writes or copies. */
#define INVOCATION_WORDS 64

#endif
