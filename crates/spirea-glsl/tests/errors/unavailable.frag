#version 330
void main() {
    double wide = 1.0;
    float16_t narrow;
    float grid[2][2];
    int list[2] = { 1, 2 };
}
