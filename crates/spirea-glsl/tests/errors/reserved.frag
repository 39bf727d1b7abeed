#version 450
float gl_Mine;
void main() {
    float half = 0.5;
}
