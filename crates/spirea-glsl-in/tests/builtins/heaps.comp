#version 460
#extension GL_EXT_descriptor_heap : require
#extension GL_EXT_structured_descriptor_heap : require
#extension GL_EXT_buffer_reference : require
layout(push_constant) uniform Push { uint start; };
layout(buffer_type) buffer Output { vec4 color; uint counts[]; };
layout(buffer_type) uniform Settings { float scale; } settings; //! has no instance
struct Material { float rough; texture2D albedo; mat2 turn; };
uint changing;

layout(heap_offset = start) resourceheap Resources {            //> OpUntypedAccessChainKHR * %_runtimearr_uchar %resource_heap
    bool is_on;                                                 //> OpMemberDecorateIdEXT %Resources 0 OffsetIdEXT %uint_0
    layout(descriptor_size = 64) Output outputs[2];             //> OpMemberDecorateIdEXT %Resources 1 OffsetIdEXT %uint_64
    layout(buffer_reference) buffer { uint value; } link;       //> OpMemberDecorateIdEXT %Resources 2 OffsetIdEXT %uint_192
    layout(r32ui) uimage2D counter;                             //> OpConstantSizeOfEXT
    Material materials[];                                       //> OpMemberDecorate %Material 2 MatrixStride 8
} heap;
samplerheap Samplers { sampler samplers[]; } all;                   //> BuiltIn SamplerHeapEXT
layout(heap_offset = 256) resourceheap Plain { uint a; vec3 b; } plain; //> OpMemberDecorate %Plain 1 Offset 4
layout(heap_offset = changing) resourceheap Moving { uint a; } moving; //! cannot be written
resourceheap Mixed { sampler s; } mixed;                        //! cannot hold `sampler`
resourceheap Many { uint a; } many[2];                          //! cannot be an array
resourceheap Odd { texture2D t; layout(offset = 66) uint a; } odd; //! must be a multiple of 4
resourceheap Tight { dvec2 a; layout(offset = 8) texture2D t; } tight; //! inside `a`
buffer Outer { buffer { uint x; } inner; };                     //! only a heap can hold a block
struct Odder { layout(r32f) uimage2D i; };                      //! does not suit the image's type
uniform Output loose;                                           //! only a member of a heap

void main() {
    if (!heap.is_on) return;
    vec2 uv = heap.materials[1].turn * plain.b.xy;
    heap.outputs[1].color = textureLod(sampler2D(heap.materials[1].albedo, all.samplers[2]), uv, 0); //> OpBufferPointerEXT
    imageAtomicAdd(heap.counter, ivec2(0), heap.link.value + heap.outputs[0].counts.length()); //> OpUntypedImageTexelPointerEXT
    plain.a = 1;                                                //! it is in a heap
    heap.materials.length();                                    //! is not known here
}
