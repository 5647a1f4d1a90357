#version 460
#extension GL_GOOGLE_include_directive : require
// Two workgroups of 4, with every built-in that counting could want as well.
#extension GL_KHR_shader_subgroup_ballot : require
#define OWN_VALUES
#include "desk.glsl"
layout(local_size_x = 4) in;
layout(binding = 0) buffer Values { uvec4 values[]; };

void main()
{
    uvec4 facts = uvec4(gl_SubgroupSize, gl_SubgroupInvocationID, gl_SubgroupID, gl_NumSubgroups);
    if (subgroupElect())                        // 8 in 2
        facts += gl_SubgroupLtMask;             // 2 in 2: integer_ops=4
    facts.z = subgroupBallot(true).x;           // 8
    values[gl_GlobalInvocationID.x] = facts;    // 8: buffer_write_bytes=16
}
