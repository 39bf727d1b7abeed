// A thread group has limits on its size and on its memory.
// options: --spec-const 0=2048
// options: --spec-const 0=1024
// has: not 2048 by 1 by 1
// has: this one needs 65536
#version 450
layout(local_size_x_id = 0) in;
layout(binding = 0) buffer Data { mat4 result; } data;
shared mat4 tiles[gl_WorkGroupSize.x];
void main() { data.result = tiles[gl_LocalInvocationIndex]; }

//> === --spec-const 0=2048
//> error[unsupported-entry-point]: a thread group has from 1 to 1024 threads, and at most 64 along Z, not 2048 by 1 by 1 (in `OpEntryPoint`)
//> --> limits.comp
//>  |
//>  | OpEntryPoint GLCompute %main "main" %data %tiles %gl_LocalInvocationIndex
//>  | ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
//>  |
//>  = help: choose another size, with `--spec-const` if a constant gives it
//>
//> === --spec-const 0=1024
//> error[too-complex]: a thread group has 32768 bytes of memory, and this one needs 65536 (in `OpEntryPoint`)
//> --> limits.comp
//>  |
//>  | OpEntryPoint GLCompute %main "main" %data %tiles %gl_LocalInvocationIndex
//>  | ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
//>  |
//>  = help: use less; from model 6.2 a 16-bit number takes only its own size
