#version 450
void put(int a, float b) {}
void put(float a, int b) {}
void main() {
    put(1, 2);
    put(true);
}
