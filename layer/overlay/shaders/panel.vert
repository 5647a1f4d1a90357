#version 450
// One instance for each `struct shape` of core/overlay/picture.h, as a strip of four vertices.

// struct panel_constants of renderer.c
layout(push_constant) uniform Constants {
    vec4 to_x, to_y;
    uint glyph_width, glyph_height, primaries, curve, target_encodes;
};

layout(location = 0) in vec4 top_corners;
layout(location = 1) in vec4 bottom_corners;
layout(location = 2) in uint srgb;
layout(location = 3) in uvec4 bits_in[4];

layout(location = 0) out vec2 texel;
layout(location = 1) flat out uvec2 glyph_size;
layout(location = 2) flat out vec3 colour;
layout(location = 3) flat out uvec4 bits[4];

// The enums of renderer.c
const uint BT2020 = 1, DISPLAY_P3 = 2;
const uint LINEAR = 1, SCRGB = 2, PQ = 3, HLG = 4;

// In HDR the panel's white is the reference white of ITU-R BT.2408.
const float WHITE_NITS = 203.0, HLG_WHITE = 0.265;

vec3 decode_srgb(vec3 c)
{
    return mix(pow((c + 0.055) / 1.055, vec3(2.4)), c / 12.92, lessThan(c, vec3(0.04045)));
}

vec3 encode_srgb(vec3 c)
{
    return mix(1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, c * 12.92, lessThan(c, vec3(0.0031308)));
}

vec3 encode_pq(vec3 nits)
{
    vec3 y = pow(nits / 10000.0, vec3(0.1593017578125));
    return pow((0.8359375 + 18.8515625 * y) / (1.0 + 18.6875 * y), vec3(78.84375));
}

vec3 encode_hlg(vec3 c)
{
    vec3 high = 0.17883277 * log(max(12.0 * c - 0.28466892, 0.001)) + 0.55991073;
    return mix(high, sqrt(3.0 * c), lessThan(c, vec3(1.0 / 12.0)));
}

vec3 convert(vec3 c)
{
    c = max(decode_srgb(c), 1e-6);
    if (primaries == BT2020)
        c *= mat3(0.6274, 0.3293, 0.0433, 0.0691, 0.9195, 0.0114, 0.0164, 0.0880, 0.8956);
    if (primaries == DISPLAY_P3)
        c *= mat3(0.8225, 0.1775, 0.0, 0.0332, 0.9668, 0.0, 0.0171, 0.0724, 0.9105);

    if (curve == SCRGB)
        c *= WHITE_NITS / 80.0;
    else if (curve == PQ)
        c = encode_pq(c * WHITE_NITS);
    else if (curve == HLG)
        c = encode_hlg(c * HLG_WHITE);
    else if (curve != LINEAR)
        c = encode_srgb(c);
    return target_encodes != 0 ? decode_srgb(c) : c;
}

void main()
{
    uvec2 corner = uvec2(gl_VertexIndex & 1, gl_VertexIndex >> 1);
    vec4 pair = corner.y == 0 ? top_corners : bottom_corners;
    vec3 place = vec3(corner.x == 0 ? pair.xy : pair.zw, 1.0);
    gl_Position = vec4(dot(to_x.xyz, place), dot(to_y.xyz, place), 0.0, 1.0);
    glyph_size = uvec2(glyph_width, glyph_height);
    texel = vec2(corner * glyph_size);
    colour = convert(unpackUnorm4x8(srgb).bgr);
    bits = bits_in;
}
