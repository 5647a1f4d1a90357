#version 460
#extension GL_GOOGLE_include_directive : require
#include "desk.glsl"
#include "square.glsl"

void main()
{
    values[0] = square(square(float(n))) + 1.0;
}
