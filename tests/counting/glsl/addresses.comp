#version 460
#extension GL_GOOGLE_include_directive : require
// One invocation.
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
#define OWN_PUSHED
#include "desk.glsl"
layout(buffer_reference) buffer Node;
layout(buffer_reference) buffer Node { Node next; uint counter; vec4 v; };
layout(push_constant) uniform Pushed { uint n; Node head; };

void main()
{
    head.next = head;                           // 1: buffer_write_bytes=8
    Node node = head.next;                      // 1: buffer_read_bytes=8
    node.v += float(n);                         // 1: flops=4 buffer_read_bytes=16 buffer_write_bytes=16
    atomicAdd(node.counter, 1);                 // 1: atomics=1
    head.next = Node(uvec2(0));                 // 1: buffer_write_bytes=8
}
