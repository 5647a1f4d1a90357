#version 450
// Each workgroup reads, writes or copies a block of its own. Every block holds the same pattern,
// which writing and copying keep, and reading checks.
#extension GL_GOOGLE_include_directive : require
#include "peak_tally.glsl"

layout(constant_id = 0) const uint ACCESS = ACCESS_READ;
layout(constant_id = 1) const uint WIDTH = 4; // words in an item: 1 or 4
// From one item of an invocation to its next. GPUs want GROUP_SIZE, so that neighbouring lanes
// take neighbouring items. A CPU may do better with 1.
layout(constant_id = 2) const uint STRIDE = GROUP_SIZE;

layout(binding = 1) restrict readonly buffer SourceWords { uint source_words[]; };
layout(binding = 1) restrict readonly buffer SourceVectors { uvec4 source_vectors[]; };
layout(binding = 2) restrict writeonly buffer TargetWords { uint target_words[]; };
layout(binding = 2) restrict writeonly buffer TargetVectors { uvec4 target_vectors[]; };

const uint ITEMS = INVOCATION_WORDS / WIDTH;

// A word holds this times its place in the block, which leaves little to compress.
const uint SCRAMBLE = 2654435761u;

void main()
{
    uint block = gl_WorkGroupID.x * GROUP_SIZE * ITEMS;
    uint first = gl_LocalInvocationIndex * (STRIDE == 1 ? ITEMS : 1);
    uvec4 sum = uvec4(0);
    [[unroll]] for (uint i = 0; i < ITEMS; i++) {
        uint place = first + i * STRIDE, at = block + place;
        uvec4 item = (place * WIDTH + uvec4(0, 1, 2, 3)) * SCRAMBLE;
        if (ACCESS != ACCESS_WRITE)
            item = WIDTH == 4 ? source_vectors[at] : uvec4(source_words[at], 0, 0, 0);
        if (ACCESS == ACCESS_READ)
            sum += item;
        else if (WIDTH == 4)
            target_vectors[at] = item;
        else
            target_words[at] = item.x;
    }
    uint places = ITEMS * first + STRIDE * ITEMS * (ITEMS - 1) / 2;
    uint words = WIDTH * WIDTH * places + ITEMS * WIDTH * (WIDTH - 1) / 2;
    report(ACCESS != ACCESS_READ || sum.x + sum.y + sum.z + sum.w == words * SCRAMBLE);
}
