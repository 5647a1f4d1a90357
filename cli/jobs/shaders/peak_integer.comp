#version 450
#extension GL_GOOGLE_include_directive : require
#define VECTOR ivec4
#define IS_INTEGER
#include "peak_chains.glsl"
