#version 460
#extension GL_GOOGLE_include_directive : require
// Odd columns are demoted, and still feed the derivatives of the even ones.
#extension GL_EXT_demote_to_helper_invocation : require
layout(location = 0) out vec4 color;

void main()
{
    float x = gl_FragCoord.x;                   // 256
    if (int(x) % 2 == 1)                        // 256: integer_ops=1
        demote;
    if (x > 8.0)                                // 128
        demote;
    x = sqrt(x);                                // 64: special_ops=1
    color = vec4(dFdx(x));                      // 64: flops=1
}
