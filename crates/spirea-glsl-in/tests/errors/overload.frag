#version 450
void put(int a, float b) {}
void put(float a, int b) {}
void main() {
    put(1, 2);
    put(true);
}

//> 5:5 glsl-overload: several overloads of `put` take `(int, int)` equally well
//>     candidate: `void put(int, float)`
//>     candidate: `void put(float, int)`
//> 6:5 glsl-overload: no overload of `put` takes `(bool)`
//>     candidate: `void put(int, float)`
//>     candidate: `void put(float, int)`
