#version 460
#extension GL_GOOGLE_include_directive : require
// One invocation. Nothing here is a constant, so the compiler folds nothing.
#extension GL_KHR_shader_subgroup_arithmetic : require
#include "desk.glsl"

void main()
{
    float x = zeros.x, y = float(n), whole;
    vec2 a = zeros.xy;
    vec3 b = zeros.xyz;
    vec4 c = zeros;
    int i = int(n), power;
    uint u = n, carry;
    ivec3 j = ivec3(i);
    mat2 m2 = mat2(y);
    mat4 m4 = mat4(y);
    mat2x3 tall = mat2x3(y);
    mat4x2 wide = mat4x2(y);

    x = (x + y - y) * y / y;                    // 1: flops=4
    x = mod(-x, y);                             // 1: flops=2
    c = c + c * c;                              // 1: flops=8
    b = b * y;                                  // 1: flops=3
    b = min(abs(b), max(sign(b), b));           // 1: flops=3*4
    a = step(a, a);                             // 1: flops=2
    x = round(roundEven(trunc(ceil(floor(x)))));// 1: flops=5
    x = fract(x);                               // 1: flops=1
    x = modf(x, whole);                         // 1: flops=1
    a = frexp(a, j.xy);                         // 1: flops=2
    x = ldexp(x, i);                            // 1: flops=1
    x = degrees(radians(x));                    // 1: flops=2
    c = fma(c, c, c);                           // 1: flops=4*2
    b = clamp(b, b, b);                         // 1: flops=3*2
    a = mix(a, a, a);                           // 1: flops=2*3
    a = smoothstep(vec2(-1), vec2(1), a);       // 1: flops=2*9
    x = subgroupAdd(x);                         // 1: flops=1
    a = subgroupMax(a);                         // 1: flops=2

    x = dot(b, b);                              // 1: flops=5
    x = dot(c, c);                              // 1: flops=7
    c = m4 * c;                                 // 1: flops=4*7
    b = tall * a;                               // 1: flops=3*3
    a = b * tall;                               // 1: flops=2*5
    mat4x3 both = tall * wide;                  // 1: flops=12*3
    both = outerProduct(b, c);                  // 1: flops=12
    tall = tall * y;                            // 1: flops=6
    m2 = m2 + m2;                               // 1: flops=4
    m4 = transpose(m4);                         // 1
    x = length(b);                              // 1: flops=5 special_ops=1
    x = distance(b, b);                         // 1: flops=3+5 special_ops=1
    vec3 unit = normalize(vec3(y));             // 1: flops=5+3 special_ops=1
    b = cross(b, unit);                         // 1: flops=3*3
    b = reflect(b, unit);                       // 1: flops=5+1+3+3
    x = determinant(m2);                        // 1: flops=3

    y = inversesqrt(sqrt(y));                   // 1: special_ops=2
    y = log2(exp2(log(exp(pow(y, y)))));        // 1: special_ops=5
    a = atan(tan(acos(cos(asin(sin(a))))));     // 1: special_ops=2*6
    y = atan(tanh(cosh(sinh(y))), y);           // 1: special_ops=4

    i = -((i + i - 1) * i / i % 7);             // 1: integer_ops=6
    u = u / n % n;                              // 1: integer_ops=2
    j = (j << 1) >> 1;                          // 1: integer_ops=3*2
    u = ~((u & n) | (u ^ n));                   // 1: integer_ops=4
    j = min(abs(j), max(sign(j), j));           // 1: integer_ops=3*4
    u = clamp(u, n, n);                         // 1: integer_ops=2
    i = bitCount(bitfieldReverse(i));           // 1: integer_ops=2
    i = findMSB(findLSB(i));                    // 1: integer_ops=2
    u = bitfieldExtract(u, 1, 2);               // 1: integer_ops=1
    u = subgroupAdd(u);                         // 1: integer_ops=1

    bool less = x < y && i != 3;                // 1
    c = mix(c, zeros, lessThan(c, zeros));      // 1
    x = less ? x : uintBitsToFloat(floatBitsToUint(float(i)));
    values[u] = dot(vec4(x, y, a), vec4(b, c)); // 1: flops=7 buffer_write_bytes=4
}
