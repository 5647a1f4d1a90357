#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_ray_tracing : require
layout(location = 0) rayPayloadInEXT float payload;

void main()
{
    payload += 100.0;                           // 7: flops=1
}
