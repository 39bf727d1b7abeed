#version 450
#extension GL_XYZ_feature : enable
void main() {}
