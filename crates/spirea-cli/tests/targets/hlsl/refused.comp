// Each refusal names the feature and a way on.
// options: --shader-model 5.1
// has: HLSL has no Sqrt of 64-bit floats
// has: use `--shader-model 6.0`
#version 450
#extension GL_KHR_shader_subgroup_vote : require
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { double number; uint vote; } data;
void main() {
    data.number = sqrt(data.number);
    data.vote = uint(subgroupAll(data.vote > 1));
}

//> error[unsupported-operation]: shader model 5.1 has no wave operations (in `OpGroupNonUniformAll`)
//>   --> refused.comp:11:5
//>    |
//> 11 |     data.vote = uint(subgroupAll(data.vote > 1));
//>    |     ^^^^
//>    |
//>    = help: use `--shader-model 6.0`
//>
//> error[unsupported-operation]: HLSL has no Sqrt of 64-bit floats (in `Sqrt`)
//>   --> refused.comp:10:5
//>    |
//> 10 |     data.number = sqrt(data.number);
//>    |     ^^^^
//>    |
//>    = help: convert the operands to 32 bits, or write the function out
