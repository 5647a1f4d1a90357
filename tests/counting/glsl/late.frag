#version 460
#extension GL_GOOGLE_include_directive : require
// Each macro is a reason why the depth test cannot simply come first.
#include "desk.glsl"
#ifdef EARLY
layout(early_fragment_tests) in;
#endif
layout(location = 0) out vec4 color;

void main()
{
    bool hole = gl_FragCoord.z == 0.0 && gl_FragCoord.x < 8.0;
    color = vec4(gl_FragCoord.z, 1, 1, hole ? 0 : 1);
#ifdef DISCARD
    if (hole)
        discard;
#endif
#ifdef MASK
    gl_SampleMask[0] = hole ? 0 : 1;
#endif
#ifdef DEPTH
    gl_FragDepth = 0.5 - gl_FragCoord.z;
#endif
#ifdef STORE
    if (gl_FragCoord.z > 0.2)
        values[0] = 1.0;
#endif
}
