#version 460
#extension GL_GOOGLE_include_directive : require
// One invocation.
#define OWN_VALUES
#include "desk.glsl"

struct Padded { float x; vec3 v; mat3 m; };
layout(binding = 0) buffer Values {
    uint counter;
    vec3 v;
    mat3 m;
    Padded padded;
    float rest[];
};
shared Padded common_struct;
shared vec2 first[11], second[11];
shared uint common_counter;

void main()
{
    vec4 c = zeros + float(n);                  // 1: flops=4
    vec3 b = v;                                 // 1: buffer_read_bytes=12
    v = c.xyz;                                  // 1: buffer_write_bytes=12
    c.x = v.y;                                  // 1: buffer_read_bytes=4
    mat3 matrix = m;                            // 1: buffer_read_bytes=36
    m[1] = b;                                   // 1: buffer_write_bytes=12
    Padded whole = padded;                      // 1: buffer_read_bytes=4+12+36
    padded = whole;                             // 1: buffer_write_bytes=4+12+36
    rest[n] = float(rest.length());             // 1: buffer_write_bytes=4

    common_struct = whole;                      // 1: shared_access_bytes=52
    common_struct.x += 1.0;                     // 1: flops=1 shared_access_bytes=8
    first = second;                             // 1: shared_access_bytes=2*11*8
    common_counter = 0;                         // 1: shared_access_bytes=4

    atomicAdd(counter, 2);                      // 1: atomics=1
    atomicCompSwap(counter, 2, 3);              // 1: atomics=1
    atomicMax(common_counter, n);               // 1: atomics=1
    memoryBarrier();                            // 1
    barrier();                                  // 1: barriers=1

    c = textureLod(sampled, c.xy, 0);           // 1: image_reads=1
    c = textureGrad(sampled, c.xy, b.xy, b.xy); // 1: image_reads=1
    c = textureGather(sampled, c.xy);           // 1: image_reads=1
    c = texelFetch(sampled, ivec2(c), 0);       // 1: image_reads=1
    ivec2 size = textureSize(sampled, 0);       // 1
    c = imageLoad(stored, ivec2(c));            // 1: image_reads=1
    imageStore(stored, ivec2(n), c.wzyx);       // 1: image_writes=1
}
