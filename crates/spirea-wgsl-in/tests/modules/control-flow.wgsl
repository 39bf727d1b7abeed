var<private> n: i32;

fn first_even(limit: i32) -> i32 {
    loop {
        var fresh: i32;
        fresh += n;
        switch fresh % 4 {
            case 0, 2 { return fresh; }
            case 1 { continue; }
            default { break; }
        }
        continuing {
            n++;
            break if n > limit && fresh != 0;
        }
    }
    if n < 0 { return -1; } else { return 1; }
}

@compute @workgroup_size(1) fn main() {
    const table = array(1, 2, 3);
    while first_even(table[n]) > 0 {}
}
