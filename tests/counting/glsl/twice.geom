#version 460
#extension GL_GOOGLE_include_directive : require
// Two invocations for one triangle, which each emit it.
layout(triangles, invocations = 2) in;
layout(triangle_strip, max_vertices = 3) out;

void main()
{
    for (int i = 0; i < 3; i++) {                   // 2 * 4; 2 * 3: integer_ops=1
        gl_Position = gl_in[i].gl_Position * 2.0;   // 2 * 3: flops=4
        EmitVertex();
    }
    EndPrimitive();                                 // 2
}
