#version 450
layout(constant_id = 0) const int WIDTH = 4;
layout(constant_id = 1) const int HEIGHT = WIDTH * 2;
int count;
const int TWICE = count * 2;
float list[count];
void main() {
}
