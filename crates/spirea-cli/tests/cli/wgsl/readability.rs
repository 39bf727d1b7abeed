//! Output that reads like its source.

use super::{Line, run_glsl};

const BUFFER: &str = "layout(binding = 0) buffer Out { uint o[]; };";

fn translated(declarations: &str, body: &str) -> Line {
    run_glsl(&format!("{BUFFER}\n{declarations}\nvoid main() {{ {body} }}"), "", 0)
}

#[test]
fn a_logical_operator_keeps_its_call() {
    let functions = "uint g; bool f(uint x) { g += x; return g > 9; }";
    translated(functions, "bool a = o[0] > 1; a = a || f(o[1]); a = a && !f(2); o[2] = uint(a);")
        .has("a = a || f(out.o[1]);")
        .has("a = a && !f(2u);");
    // A language may take the operands of `>` in either order.
    translated(functions, "if (o[0] > 1 || uint(f(1)) > g) o[1] = 0;").has("} else {");
}

#[test]
fn a_logical_operator_whose_result_is_unused_keeps_its_effect() {
    // In a loop, each removal of dead code finds only the last of these to be unused.
    let body = "for (int i = 0; i < 2; i++) {
        bool a = i > 0 || f(); if (i > 5) a = true;
        bool b = a; if (i > 6) b = true;
        bool c = b; if (i > 7) c = true;
    }";
    translated("bool f() { o[1]++; return true; }", body).has("_ = i > 0 || f();");
}

#[test]
fn an_expression_of_overrides_stays_one() {
    let constants = "layout(constant_id = 0) const uint WIDE = 0; layout(constant_id = 1) const int S = 1;
        const uint STEP = WIDE != 0 ? 4 : 1;";
    let body = "o[1] = o[0] / STEP; o[2] %= WIDE; o[3] = WIDE / 2 + 1; o[4] >>= WIDE; o[5] = int(o[6]) / S;";
    translated(constants, body)
        .has("override STEP = select(1u, 4u, WIDE != 0u);")
        .has("out.o[1] = out.o[0] / STEP;")
        .has("out.o[2] %= max(WIDE, 1u);")
        .has("out.o[3] = WIDE / 2u + 1u;")
        .has("out.o[4] >>= WIDE & 31u;")
        .has("/ select(S, 1, S == 0)");
}

#[test]
fn a_swizzled_store_is_one_statement_unless_others_see_the_vector() {
    let body = "uvec4 a = uvec4(o[0]); a.xyz *= o[1]; a.yz = uvec2(0); s.xy = a.zw; o[2] = a.x + s.z;";
    translated("shared uvec4 s;", body)
        .has("a = vec4u(a.xyz * vec3u(out.o[1]), a.w);")
        .has("a = vec4u(a.x, 0u, 0u, a.w);")
        .has("s[0] = ")
        .has("s[1] = ");
}

#[test]
fn no_return_is_unreachable() {
    translated("uint f(uint x) { switch (x) { case 1: return 5; default: return 6; } }", "o[0] = f(o[1]);")
        .has("            return 6u;\n        }\n    }\n}\n");
    translated("uint f(uint x) { for (;;) { if (x++ > o[2]) return x; } }", "o[0] = f(o[1]);")
        .has("break if false;\n        }\n    }\n    return 0u;\n}\n");
    let fragment = "layout(location = 0) out vec4 color; void main() { for (;;) { color = vec4(1); return; } }";
    let line = run_glsl(fragment, "--stage frag", 0);
    assert_eq!(line.0["text"].as_str().unwrap().matches("return").count(), 1);
}

#[test]
fn long_expressions_and_tables_wrap() {
    let numbers: Vec<_> = (1000..1100).map(|it| it.to_string()).collect();
    let table = format!("const uint T[] = uint[]({});", numbers.join(", "));
    let line = translated(&table, &format!("o[0] = {};", ["T[o[1]] * o[2]"; 8].join(" + ")));
    line.has("(\n    1000u, 1001u, ").has("\n        + ");
    assert!(line.0["text"].as_str().unwrap().lines().all(|line| line.len() <= 100));
}
