#version 450

layout(location = 0) in vec2 texel;
layout(location = 1) flat in uvec2 glyph_size;
layout(location = 2) flat in vec3 colour;
layout(location = 3) flat in uvec4 bits[4];

layout(location = 0) out vec4 target;

void main()
{
    uvec2 at = min(uvec2(max(texel, 0.0)), glyph_size - 1);
    uint bit = at.y * glyph_size.x + at.x;
    uvec4 words = bit < 256 ? (bit < 128 ? bits[0] : bits[1]) : (bit < 384 ? bits[2] : bits[3]);
    if ((words[bit / 32 % 4] >> bit % 32 & 1) == 0)
        discard;
    target = vec4(colour, 1.0);
}
