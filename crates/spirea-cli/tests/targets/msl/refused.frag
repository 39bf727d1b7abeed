// has: MSL has no writes to multisampled textures
// has: MSL has no inputs or outputs of 64 bits
// has: Metal has only 8 colour attachments
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
layout(binding = 0, rgba8) uniform writeonly image2DMS target;
layout(location = 0) flat in uint64_t key;
layout(location = 8) out vec4 result;
void main() {
    imageStore(target, ivec2(0), 0, vec4(1.0));
    result = vec4(key);
}

//> error[unsupported-texture]: MSL has no writes to multisampled textures (in `OpImageWrite`)
//>   --> refused.frag:10:5
//>    |
//> 10 |     imageStore(target, ivec2(0), 0, vec4(1.0));
//>    |     ^^^^^^^^^^
//>    |
//>    = help: draw to the texture
//>
//> error[unsupported-interface]: MSL has no inputs or outputs of 64 bits (in `OpVariable`)
//>  --> refused.frag:7
//>   |
//> 7 | layout(location = 0) flat in uint64_t key;
//>   | ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
//>   |
//>   = help: pass each as two 32-bit integers
//>
//> error[unsupported-interface]: Metal has only 8 colour attachments (in `OpVariable`)
//>  --> refused.frag:8
//>   |
//> 8 | layout(location = 8) out vec4 result;
//>   | ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
//>   |
//>   = help: give it a location below 8
