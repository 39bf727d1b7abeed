// Right: each invocation takes its own arm of 60, and comes out through every level that it went into.
// Expect: 0 = 0 0 0 160 32 16 170 34 17 590 118 59 -1 -1 60
#version 450
// lavapipe runs no more than 80 levels of branches.
layout(local_size_x = 5) in;
layout(binding = 0) buffer Out { int o[]; };
#define FIVE(each, n) each(n) each(n + 1) each(n + 2) each(n + 3) each(n + 4)
#define TWENTY(each, n) FIVE(each, n) FIVE(each, n + 5) FIVE(each, n + 10) FIVE(each, n + 15)
#define SIXTY(each) TWENTY(each, 0) TWENTY(each, 20) TWENTY(each, 40)
#define ELSE_IF(n) if (id == n) o[at] = 10 * (n); else
#define CHOICE(n) id == n ? id + o[100 + n] + (n) :
#define OPEN(n) if (id > n) {
#define CLOSE(n) o[at + 2]++; }
void main() {
    int id = int[](0, 16, 17, 59, 60)[gl_LocalInvocationIndex], at = 3 * int(gl_LocalInvocationIndex);
    SIXTY(ELSE_IF) o[at] = -1;
    o[at + 1] = SIXTY(CHOICE) -1;
    SIXTY(OPEN) SIXTY(CLOSE)
}
