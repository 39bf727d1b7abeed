#version 450
#extension GL_EXT_buffer_reference2 : require

layout(buffer_reference) buffer Node;
layout(buffer_reference, buffer_reference_align = 8) buffer Node { Node next; uint count; };
layout(push_constant) uniform Start { Node first; };

void main() {
    Node node = first.next + 1;
    node.count += first[2].count;
}
