#version 450
float missing();
float silent() {}
int down(int n) { return down(n - 1); }
void main() {
    missing();
    down(3);
}
