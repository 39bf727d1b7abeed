#version 450
layout(binding = 0) buffer Data { int data[]; };

bool advance(inout int at, int step) {
    step *= 2;
    return (at += step) < data.length();
}

void main() {
    for (int at = 0; at < 8 && advance(at, 1); at++) {
        switch (data[at]) {
            case 0: data[at] = 1;
            case 1: case 2: continue;
            default: break;
        }
        if (at == 3) return; else if (at == 4) break;
    }
    do data[0] = data[1] > 0 ? data[2] : 0; while (data[0]-- > 0);
}
