#version 460
#extension GL_GOOGLE_include_directive : require
// One triangle.
layout(triangles) in;

void main()
{
    vec4 place = vec4(0);
    for (int i = 0; i < 3; i++)                             // 3 * 4; 3 * 3: integer_ops=1
        place += gl_in[i].gl_Position * gl_TessCoord[i];    // 3 * 3: flops=8
    gl_Position = place;                                    // 3
}
