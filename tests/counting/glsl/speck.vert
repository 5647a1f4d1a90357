#version 460
#extension GL_GOOGLE_include_directive : require
// A triangle around the centre of the first of 16 x 16 pixels.
void main()
{
    const vec2 corners[] = {vec2(-0.98, -0.98), vec2(-0.85, -0.98), vec2(-0.98, -0.85)};
    gl_Position = vec4(corners[gl_VertexIndex], 0, 1);
}
