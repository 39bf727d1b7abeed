#version 450
struct Pair { int a; float a; };
float half_of(float x);
int half_of(float x) { return 1; }
void main() {
    int count;
    float count;
}
