// What player/desk.h offers.
#ifndef OWN_VALUES
layout(binding = 0) buffer Values { float values[]; };
#endif
layout(binding = 1) uniform Uniforms { vec4 zeros; };
layout(binding = 2) uniform sampler2D sampled;
layout(binding = 3, rgba8) uniform image2D stored;
#ifndef OWN_PUSHED
layout(push_constant) uniform Pushed { uint n; };
#endif
