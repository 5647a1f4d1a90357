#version 460
#extension GL_GOOGLE_include_directive : require
// 16 columns of 16 fragments, with n = 10. LEAVE is discard, terminateInvocation or demote.
#ifdef EXTENDED
#extension GL_EXT_demote_to_helper_invocation : require
#extension GL_EXT_terminate_invocation : require
#endif
#include "desk.glsl"
layout(location = 0) out vec4 color;

float inner(float x, uint column, uint leaver)
{
    x = sin(x);                                 // 16 * 58 + 16 * 12: special_ops=1
    if (column == leaver)
        LEAVE;
    return fract(x);                            // 16 * 54 + 16 * 11: flops=1
}

float outer(float x, uint column)
{
    x = inner(x, column, 4);                    // 16 * 12
    return cos(x);                              // 16 * 11: special_ops=1
}

void main()
{
    uint column = uint(gl_FragCoord.x);         // 256
    float x = gl_FragCoord.y;
    for (uint i = 0; i < n && i < 4; i++) {     // 16 * 70; 16 * 54: integer_ops=1
        x = inner(x, column, i);
        x = exp(x);                             // 16 * 54: special_ops=1
    }
    x = outer(x, column);
    for (uint i = 5; i < n; i++) {              // 16 * 51; 16 * 40: integer_ops=1
        x = abs(x);                             // 16 * 45: flops=1
        if (column == i)
            LEAVE;
        x = sin(x);                             // 16 * 40: special_ops=1
    }
    if (column == 15)                           // 16 * 6
        LEAVE;
    color = vec4(sqrt(abs(x)));                 // 16 * 5: flops=1 special_ops=1
}
