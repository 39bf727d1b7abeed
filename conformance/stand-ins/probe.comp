#version 450
#extension GL_XYZ_feature : require
void main() {}
