#version 450
#extension GL_EXT_demote_to_helper_invocation : require
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 color;
layout(binding = 0) uniform sampler2D picture;

float cut(float x)
{
    if (x < 0.0)
        discard;
    if (x > 9.0)
        demote;
    return sqrt(x);
}

void main()
{
    for (int i = 0; i < int(v.x); i++) {
        switch (i) {
        case 1:
            color += cut(v.y);
        case 2:
            continue;
        default:
            color = normalize(texture(picture, v.zw));
        }
        if (v.z > 0.0 && color.x > 1.0)
            break;
    }
    do
        color.w = cut(color.w);
    while (color.w > 2.0);
}
