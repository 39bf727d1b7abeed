@group(0) @binding(0) var<storage, read_write> s: array<u32, 4>;

override size = 8;
const TABLE = array(3u, 1u, 2u, 0u);

// Only a `return` leaves it.
fn find(start: u32) -> u32 {
    var i = start;
    loop {
        if i % 7 == 0 { return i; }
        i *= 2;
    }
}

@compute @workgroup_size(size)
fn may_not_end() {
    s[0] = find(s[1]);
}

@compute @workgroup_size(size)
fn ends() {
    let table = TABLE;
    for (var i = 0u; i < s[0]; i++) { s[1] += table[i]; }
}
