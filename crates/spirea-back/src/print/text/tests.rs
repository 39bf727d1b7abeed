use super::Text;

fn wrapped(line: &str) -> String {
    let mut text = Text::with_capacity(0);
    text.push(line);
    text.end_line();
    text.finish().0
}

/// `lines` must be what their joined form wraps to. Each capital stands for a name of 22 letters.
#[track_caller]
fn wraps_to(lines: &[&str]) {
    let spelt = |c: char| if c.is_ascii_uppercase() { c.to_string().repeat(22) } else { c.to_string() };
    let lines: Vec<String> = lines.iter().map(|line| line.chars().map(spelt).collect()).collect();
    let join = |all: String, line: &String| {
        let is_tight = all.ends_with(['(', '[']) || line.trim_start().starts_with([')', ']']);
        all + if is_tight { "" } else { " " } + line.trim_start()
    };
    assert_eq!(wrapped(&lines[1..].iter().fold(lines[0].clone(), join)), lines.join("\n") + "\n");
}

#[test]
fn a_line_that_fits_stays() {
    wraps_to(&["x = A + B + C + dddddddddddddddddddd;"]);
    wraps_to(&["x = A + B + C", "    + ddddddddddddddddddddd;"]);
}

#[test]
fn the_loosest_operator_starts_a_line() {
    wraps_to(&["    x = A * B + C", "        - D * -E + f;"]);
    wraps_to(&["if A < B && C", "    || D > E", "{"]);
    wraps_to(&["x = A * B * C", "        * D * E", "    + f;"]);
}

#[test]
fn a_value_that_fits_on_the_next_line_goes_there() {
    wraps_to(&["A[B] +=", "    C * D + E;"]);
}

#[test]
fn the_largest_brackets_open() {
    wraps_to(&["return A(", "    B, C, D, E", ").xy;"]);
    wraps_to(&[
        "return f(",
        "    g(A, B),",
        "    C + D,",
        "    h[",
        "        E + F + G",
        "            + H + I",
        "    ]",
        ");",
    ]);
    wraps_to(&["for (", "    var i = A;", "    i < B + C;", "    i += D", ") {"]);
    wraps_to(&["fn A(", "    B: ptr<function, C>, d: E", ") -> @location(0) f32 {"]);
}

#[test]
fn a_table_fills_its_lines() {
    wraps_to(&["const t = array<array<u32, 1>, 9>(", "    A, B, C, D,", "    E, F, G, H,", "    I", ");"]);
    wraps_to(&["case A, B, C, D,", "    E:", "{"]);
}

#[test]
fn comments_and_long_names_stay_whole() {
    wraps_to(&["// A + B + C + D + E"]);
    wraps_to(&["f(A + B); // C + D + E"]);
    wraps_to(&["ABCDE(x);"]);
}

#[test]
fn deep_code_keeps_some_room() {
    let indent = " ".repeat(200);
    wraps_to(&[&format!("{indent}return A + b"), &format!("{indent}    + C + d;")]);
}

#[test]
fn any_line_keeps_its_text_and_its_boundaries() {
    const PIECES: [&str; 16] =
        ["a", "long_name_of_a_thing", "(", "(", ")", ")", "[", "]", "<", ">", ", ", "; ", " = ", " + ", " && ", " {"];
    let mut state = 1_u64;
    let mut pick = || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        PIECES[(state >> 60) as usize]
    };
    for _ in 0..2000 {
        let pieces: Vec<_> = (0..80).map(|_| pick()).collect();
        let mut text = Text::with_capacity(0);
        for piece in &pieces {
            text.open(0);
            text.push(piece);
        }
        text.end_line();
        let (code, trail) = text.finish();
        let ends = trail.iter().skip(1).map(|boundary| boundary.offset).chain([code.len()]);
        for ((piece, start), end) in pieces.iter().zip(&trail).zip(ends) {
            assert_eq!(code[start.offset..end].trim(), piece.trim(), "{code}");
        }
    }
}
