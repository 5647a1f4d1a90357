#version 460
#extension GL_GOOGLE_include_directive : require
// One patch, which stays one triangle.
layout(vertices = 3) out;

void main()
{
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position * 1.5; // 3: flops=4
    barrier();                                  // 3: barriers=1
    if (gl_InvocationID != 0)
        return;
    for (int i = 0; i < 3; i++)                 // 4; 3: integer_ops=1
        gl_TessLevelOuter[i] = 1.0;
    gl_TessLevelInner[0] = 1.0;                 // 1
}
