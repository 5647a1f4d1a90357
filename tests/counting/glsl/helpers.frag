#version 460
#extension GL_GOOGLE_include_directive : require
// One fragment. Its helpers take the branch that it does not, and feed its derivatives.
#ifdef MODEL
#pragma use_vulkan_memory_model
#extension GL_KHR_shader_subgroup_basic : require
#endif
#include "desk.glsl"
layout(location = 0) out vec4 color;

void main()
{
    vec2 place = gl_FragCoord.xy;               // 1 in 1
    if (gl_HelperInvocation)
        place = sqrt(place);                    // 0 in 0: special_ops=2
    for (uint i = 0; i < n; i++)                // 11; 10: integer_ops=1
        place.x = cos(place.x);                 // 10 in 10: special_ops=1
    color.xy = dFdx(place);                     // 1: flops=2
    color.z = fwidth(place.y);                  // 1: flops=3
    color.w = texture(sampled, place).x;        // 1 in 1: image_reads=1
#ifdef MODEL
    color.w = gl_SubgroupInvocationID < gl_SubgroupSize ? 1.0 : 0.0;
#endif
}
