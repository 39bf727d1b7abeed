//! `spirea cfg`.

use crate::sandbox::{SHADER, Sandbox};

const NESTED: &str = "#version 450
layout(location = 0) flat in int count;
layout(location = 0) out float sum;
void add(float step) { sum += step; }
void main() {
    for (int i = 0; i < count; i++) {
        switch (i) { case -3: add(1.0); break; default: if (sum > 2.0) return; }
    }
}";

/// The frames' titles, each with its contents in brackets, where a dot is a block.
fn nesting(graph: &str) -> String {
    let piece = |line: &str| match line.split_once("label=\"") {
        Some((before, title)) if before.starts_with("fillcolor") => format!("{}[", title.trim_end_matches('"')),
        Some((before, _)) if !before.contains("->") => ".".to_owned(),
        _ => if line == "}" { "]" } else { "" }.to_owned(),
    };
    graph.trim_end().trim_end_matches('}').lines().map(piece).collect()
}

#[test]
fn constructs_are_frames_around_their_blocks() {
    let run = Sandbox::new().file("a.frag", NESTED).run("cfg a.frag --function main").exits(0);
    assert_eq!(nesting(run.text()), "function %main[loop[switch[case[.]case[selection[..].].]continue[.]...]..]");
    for words in ["\" -3\"", "\" default\"", "\" true\"", "\" merge\"", "\" continue\"", "dir=back"] {
        assert!(run.text().contains(words), "{words}");
    }
}

#[test]
fn a_function_is_picked_by_any_of_its_names() {
    let sandbox = Sandbox::new().file("a.frag", NESTED);
    let functions =
        |options| sandbox.run(&format!("cfg a.frag {options}")).exits(0).text().matches("function %").count();
    assert_eq!(["", "--function add", "--function %main", "-e shade --function shade"].map(functions), [2, 1, 1, 1]);
    sandbox.run("cfg a.frag --function other").exits(1).complains("error[cfg-function]");
}

#[test]
fn invalid_control_flow_is_drawn_too() {
    let text =
        SHADER.replace("OpReturn", "OpSelectionMerge %start None\nOpBranch %nowhere\n%lost = OpLabel\nOpBranch %start");
    let run = Sandbox::new().run_with_stdin("cfg -", text).exits(0);
    assert!(run.text().contains("style=dashed]"), "{}", run.text());
}
