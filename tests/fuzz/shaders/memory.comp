#version 450
#extension GL_NV_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
layout(constant_id = 1) const int size = 4;
struct item {
    mat3 turn;
    float weights[8];
};
layout(binding = 0) buffer data { uint count; float values[256]; item items[]; };
shared item own;

void main()
{
    own = items[atomicAdd(count, 1)];
    barrier();
    items[0].turn = inverse(own.turn) * own.turn * determinant(own.turn);
    fcoopmatNV<32, gl_ScopeSubgroup, size, size> tile;
    coopMatLoadNV(tile, values, 0, size, false);
    coopMatStoreNV(coopMatMulAddNV(tile, tile, tile) * 2.0, values, 0, size, false);
}
