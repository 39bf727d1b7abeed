// Right: a pipeline may set each length. Only the local array is held to the room of its default.
// Run: defaults
// Expect: 0 = 3 11 0 1 0
// Run: longer
// Constant: 0 = 4
// Constant: 1 = 5
// Expect: 0 = 3 34 0 1 2 3 0
// Run: shorter local array
// Constant: 2 = 2
// Expect: 0 = 1 11 0 1 0
#version 450
layout(constant_id = 0) const uint ROWS = 2;
layout(constant_id = 1) const uint COLUMNS = 2;
layout(constant_id = 2) const int TERMS = 3;
layout(binding = 0) buffer Out { int total; uint corner; uint rows[ROWS]; };
shared uint grid[ROWS][COLUMNS];
void main() {
    int terms[TERMS];
    for (int i = 0; i < TERMS; i++) terms[i] = i;
    for (int i = 0; i < terms.length(); i++) total += terms[i];
    for (uint row = 0; row < ROWS; row++) {
        for (uint column = 0; column < COLUMNS; column++) grid[row][column] = 10 * row + column;
    }
    corner = grid[ROWS - 1][COLUMNS - 1];
    for (uint row = 0; row < ROWS; row++) rows[row] = grid[row][0] / 10;
}
