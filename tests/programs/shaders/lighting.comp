#version 450
// The demo's lighting. It has a flaw, which docs/guide.md finds.
layout(local_size_x = 64) in;
layout(binding = 0) buffer picture { float pixels[]; };
layout(push_constant) uniform scene { uint light_count; };

float occlusion(vec2 place)
{
    float open = 0.0;
    for (int ray = 1; ray <= 40; ray++)
        open += abs(sin(place.x * ray) * cos(place.y * ray));
    return open / 40.0;
}

void main()
{
    uint id = gl_GlobalInvocationID.x;
    vec2 place = vec2(id % 64, id / 64);
    float brightness = 0.0;
    for (uint light = 0; light < light_count; light++) {
        vec2 lamp = vec2(light * 37 % 64, light * 59 % 64);
        float shade = occlusion(place);
        brightness += shade / (1.0 + distance(lamp, place));
    }
    pixels[id] = brightness;
}
