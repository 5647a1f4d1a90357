#version 460
#extension GL_GOOGLE_include_directive : require
// One workgroup, under the Vulkan memory model with no device scope.
#pragma use_vulkan_memory_model
#extension GL_KHR_memory_scope_semantics : require
#define OWN_VALUES
#include "desk.glsl"
layout(local_size_x = 8) in;
layout(binding = 0) workgroupcoherent buffer Values { uint counter, seen[8], values[8]; };

void main()
{
    uint id = gl_LocalInvocationID.x;
    atomicAdd(counter, 1, gl_ScopeWorkgroup, 0, 0);         // 8 in 1: atomics=1
    const int scope = gl_ScopeWorkgroup, storage = gl_StorageSemanticsBuffer;
    controlBarrier(scope, scope, storage, gl_SemanticsAcquireRelease); // 8: barriers=1
    uint all = atomicLoad(counter, gl_ScopeWorkgroup, 0, 0);// 8: atomics=1
    atomicStore(seen[id], all, gl_ScopeWorkgroup, 0, 0);    // 8: atomics=1
    values[id] = all;                                       // 8: buffer_write_bytes=4
}
