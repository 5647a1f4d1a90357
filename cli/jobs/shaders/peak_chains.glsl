// Independent chains of arithmetic on VECTOR, in registers. jobs/peaks/variants.c does the same
// sums on the host.
#include "peak_tally.glsl"

layout(constant_id = 0) const uint FORM = STEP_HORNER;
layout(constant_id = 1) const uint VECTORS = 4; // or 3, for a processor with 16 registers
// With too few the loop itself is slow. With too many, lavapipe runs one chain after another.
layout(constant_id = 2) const int STEPS_PER_TURN = 16;

// The compiler must not know these, or it would fold the steps, or do them once for all lanes.
layout(push_constant) uniform Given {
    int zero, one, minus_one, turns;
    int expected;
} given;

VECTOR next(VECTOR x, VECTOR y, VECTOR a, VECTOR b)
{
#ifdef IS_INTEGER
    if (FORM == STEP_BITS)
        return (x ^ y) + a;
#else
    if (FORM == STEP_FMA)
        return fma(x, a, b);
    if (FORM == STEP_ROOT)
        return sqrt(x);
    if (FORM == STEP_INVERSE_ROOT)
        return inversesqrt(x);
#endif
    return FORM == STEP_HORNER ? x * a + b : y * a + x;
}

ivec4 whole(VECTOR x)
{
#ifdef IS_INTEGER
    return x;
#else
    return ivec4(round(vec4(x)));
#endif
}

void main()
{
    ivec4 first = ivec4(1, 2, 3, 4) + (int(gl_LocalInvocationIndex) & given.zero);
    VECTOR p = VECTOR(first), q = VECTOR(first + 4), r = VECTOR(first + 8), s = VECTOR(first + 12);
    VECTOR a = VECTOR(given.one), b = VECTOR(given.minus_one);
    int turn = 0;
    for (; turn < given.turns; turn++) {
        [[unroll]] for (int i = 0; i < STEPS_PER_TURN; i++) {
            p = next(p, r, a, b);
            q = next(q, s, a, b);
            r = next(r, p, b, a);
            if (VECTORS == 4)
                s = next(s, q, b, a);
        }
    }
    ivec4 sum = whole(p) + whole(q) + whole(r) + whole(s);
    report(sum.x + sum.y + sum.z + sum.w + turn == given.expected);
}
