#version 460
#extension GL_EXT_structured_descriptor_heap : require
// Each offset is the end of the member before, rounded up to the member's alignment, and so is the array's stride.
struct Entry { texture2D image; float weight; };
resourceheap Heap { uint count; Entry entries[]; } heap;
layout(binding = 0) buffer Result { float result; };
void main() { result = heap.entries[heap.count].weight; }
