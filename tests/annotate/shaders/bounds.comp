#version 450
// Kernels with known bounds. `rounds` is the length of each one's loop.
layout(local_size_x = 64) in;
layout(binding = 0) buffer Values { vec4 values[]; };
layout(push_constant) uniform Push { uint rounds; };

void main() {
    uint id = gl_GlobalInvocationID.x, all = 64 * gl_NumWorkGroups.x;
    vec4 sum = vec4(0);
#if defined(STREAM)
    for (uint i = 0; i < rounds; i++)
        sum += values[(gl_WorkGroupID.x * rounds + i) * 64 + gl_LocalInvocationID.x];
#elif defined(POLYNOMIAL)
    vec4 x = values[id], other = x + 1;
    for (uint i = 0; i < rounds; i++) {
        sum = (((sum * x + 0.1) * x + 0.2) * x + 0.3) * x + 0.4;
        other = (((other * x + 0.5) * x + 0.6) * x + 0.7) * x + 0.8;
    }
    sum += other;
#elif defined(MATRIX)
    uint row = id / rounds, column = id % rounds;
    for (uint k = 0; k < rounds; k++)
        sum += values[all + row * rounds + k] * values[2 * all + k * rounds + column];
#elif defined(CHASE)
    uint at = id;
    for (uint i = 0; i < rounds; i++)
        at = (5 * at + 1 + floatBitsToUint(values[all + at].x)) % all;
    sum.x = uintBitsToFloat(at);
#endif
    if (sum.x + sum.y + sum.z + sum.w < 0)
        values[id] = sum;
}
