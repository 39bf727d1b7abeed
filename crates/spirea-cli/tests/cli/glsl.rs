//! `spirea compile`, and GLSL as the input of other commands.

use crate::sandbox::{COLOR, SHADER, Sandbox};

fn color() -> Sandbox {
    Sandbox::new().file("a.frag", COLOR)
}

/// The disassembly of what `spirea compile` writes with these arguments.
#[track_caller]
fn compiled(sandbox: &Sandbox, arguments: &str) -> String {
    sandbox.run(&format!("compile {arguments} -o out.spv")).exits(0);
    sandbox.run("dis out.spv").exits(0).text().to_owned()
}

#[test]
fn a_module_goes_beside_its_source() {
    let sandbox = color().file("sub/b.vert.glsl", COLOR).file("sub/header.glsl", "no shader");
    sandbox.run("compile .").exits(0);
    assert_eq!(sandbox.files(), ["a.frag", "a.frag.spv", "sub/b.vert.glsl", "sub/b.vert.glsl.spv", "sub/header.glsl"]);
    sandbox.run("val --target-env vulkan1.0 .").exits(0);
}

#[test]
fn the_stage_comes_from_an_option_a_pragma_or_the_name() {
    let sandbox = color().file("b.txt", COLOR).file("c.frag", format!("{COLOR}#pragma shader_stage(vertex)"));
    for arguments in ["-S vert a.frag", "-fshader-stage=vertex b.txt", "c.frag"] {
        assert!(compiled(&sandbox, arguments).contains("OpEntryPoint Vertex"), "{arguments}");
    }
    sandbox.run("compile b.txt").exits(1).complains("glsl-stage");
    sandbox.run("compile -S pixel b.txt").exits(2).complains("frag");
    assert!(!sandbox.run_with_stdin("compile -S frag - -o -", COLOR).exits(0).stdout.is_empty());
}

#[test]
fn the_target_is_named_as_for_glslang_or_glslc() {
    let sandbox = color();
    for (arguments, version) in [
        ("-V", "1.0"),
        ("-c --target-env=vulkan1.2", "1.5"),
        ("--target-env spirv1.4 --target-env vulkan1.1", "1.4"),
        ("--target-env=vulkan --target-spv=spv1.3", "1.3"),
    ] {
        assert!(compiled(&sandbox, &format!("a.frag {arguments}")).contains(&format!("; Version: {version}")));
    }
    sandbox.run("compile --target-env opengl4.5 a.frag").exits(2);
    sandbox.run("val --target-env opengl4.5 a.frag").exits(3).complains("glsl-target");
}

#[test]
fn options_name_the_entry_point_and_record_the_source() {
    let sandbox = color();
    assert!(compiled(&sandbox, "a.frag -e shade").contains("\"shade\" %color"));
    assert!(!compiled(&sandbox, "a.frag").contains("OpLine"));
    let debug = compiled(&sandbox, "a.frag -g");
    assert!(debug.contains("OpLine") && debug.contains("OpString \"a.frag\"") && debug.contains("vec4(0.5)"));
}

#[test]
fn bindings_and_locations_are_automatic_only_when_asked_for() {
    let source =
        "#version 450\nuniform sampler2D image;\nout vec4 color;\nvoid main() { color = texture(image, vec2(0)); }";
    let sandbox = Sandbox::new().file("a.frag", source);
    sandbox.run("compile a.frag --auto-map-bindings").exits(1).complains("a.frag:3:");
    sandbox.run("compile a.frag --auto-map-locations").exits(1).complains("a.frag:2:");
    let text = compiled(&sandbox, "a.frag --amb -fauto-map-locations");
    assert!(text.contains("%image Binding 0") && text.contains("%color Location 0"));
}

#[test]
fn defines_reach_the_preprocessor() {
    let sandbox = Sandbox::new().file("a.frag", "#version 450\n[A] [B] F(3)\n");
    assert_eq!(
        sandbox.run("compile -E -DA=1=2 -D B -DF(x)=x*x a.frag").exits(0).text(),
        "#version 450\n[1=2] [] 3*3\n"
    );
    sandbox.run("compile -E -D=1 a.frag").exits(2).complains("name of a macro");
}

#[test]
fn quotes_look_beside_the_file_first_and_brackets_only_in_folders() {
    let sandbox = Sandbox::new()
        .file("src/a.frag", "#version 450\n#include \"x.h\"\n#include <x.h>\n#include \"y.h\"")
        .file("src/x.h", "beside")
        .file("one/x.h", "first")
        .file("two/x.h", "second")
        .file("two/y.h", "#include \"x.h\"");
    assert_eq!(sandbox.run("compile -E -Ione -I two src/a.frag").text(), "#version 450\nbeside\nfirst\nsecond\n");
    sandbox.run("compile -E src/a.frag").exits(1).complains("a.frag:3:").complains("-I DIR");
}

#[test]
fn pragma_once_knows_a_file_under_another_path() {
    let sandbox = Sandbox::new()
        .file("a.frag", "#version 450\n#include \"lib/x.h\"\n#include \"./lib/../lib\\x.h\"")
        .file("lib/x.h", "#pragma once\nonce");
    assert_eq!(sandbox.run("compile -E a.frag").exits(0).text(), "#version 450\nonce\n");
}

#[test]
fn a_depfile_lists_the_source_and_what_it_included() {
    let sandbox = Sandbox::new().file("a.frag", format!("{COLOR}#include \"my $lib.h\"")).file("my $lib.h", "");
    for (arguments, depfile, output) in [
        ("compile a.frag -MD", "a.frag.spv.d", "a.frag.spv"),
        ("compile a.frag -MD -MF deps -o a.bin", "deps", "a.bin"),
        ("wgsl a.frag --depfile a.d -o a.wgsl", "a.d", "a.wgsl"),
    ] {
        sandbox.run(arguments).exits(0);
        assert_eq!(sandbox.text(depfile), format!("{output}: a.frag my\\ $$lib.h\n"));
    }
    sandbox.run("compile a.frag --depfile a.frag").exits(2).complains("would replace the input");
    sandbox.run("val a.frag -MD").exits(2).complains("needs an output file");
    sandbox.file("b.frag", COLOR).run("compile . --depfile d").exits(2).complains("--depfiles");
}

#[test]
fn outputs_are_the_same_wherever_the_project_is() {
    let build = || {
        let sandbox = Sandbox::new().file("src/a.frag", format!("{COLOR}#include <x.h>")).file("lib/x.h", "float x;");
        let sandbox = sandbox.file("build/.keep", "");
        let mut command = sandbox.command("compile -g -MD -o a.spv -I");
        command.args(["lib", "src/a.frag"].map(|name| sandbox.path(name))).current_dir(sandbox.path("build"));
        crate::sandbox::Run::of(&mut command).exits(0);
        sandbox.bytes("build/a.spv")
    };
    assert_eq!(build(), build());
}

#[cfg(unix)]
#[test]
fn a_depfile_keeps_paths_as_they_were_given() {
    let sandbox = Sandbox::new().file("src/a.frag", format!("{COLOR}#include <x.h>")).file("lib/x.h", "");
    let source = sandbox.path("src/a.frag").display().to_string();
    sandbox.run(&format!("compile {source} -I src/../lib -MD -o a.spv")).exits(0);
    assert_eq!(sandbox.text("a.spv.d"), format!("a.spv: {source} src/../lib/x.h\n"));
}

#[test]
fn an_include_is_found_beside_an_outer_file_and_from_a_leading_slash() {
    let sandbox = Sandbox::new()
        .file("src/a.frag", "#version 450\n#include \"lib/a.h\"\n#include \"/lib/b.h\"\n#include </c.h>")
        .file("src/lib/a.h", "#include \"lib/b.h\"")
        .file("src/lib/b.h", "b")
        .file("more/c.h", "c");
    let run = sandbox.run("compile -E -I more src/a.frag").exits(0);
    assert_eq!(run.text().split_whitespace().skip(2).collect::<Vec<_>>(), ["b", "b", "c"]);
}

#[test]
fn debug_symbols_have_two_spellings_and_may_hold_the_source() {
    let sandbox = color();
    for (option, has_source) in
        [("-gVS", true), ("--debug-symbols", true), ("-gV", false), ("--debug-symbols=without-source", false)]
    {
        let run = sandbox.run(&format!("compile -V {option} a.frag --emit assembly -o -")).exits(0);
        assert!(run.text().contains("DebugLine"), "{option}");
        assert_eq!(run.text().contains("#version"), has_source, "{option}");
    }
}

#[test]
fn an_option_of_another_compiler_works_or_is_named() {
    let sandbox = color();
    for (arguments, option) in [
        ("-V a.frag -o a.spv", "`-V`"),
        ("wgsl -V a.frag -o a.wgsl", "`-V`"),
        ("val a.frag -V", "`-V`"),
        ("compile -V --quiet a.frag -o a.spv", "'--quiet'"),
        ("compile -fhlsl-iomap a.frag -o a.spv", "'-fhlsl-iomap'"),
        ("compile -g0 a.frag -o a.spv", "'-g0'"),
        ("compile -flimit=x a.frag -o a.spv", "'-flimit=x'"),
    ] {
        sandbox.run(arguments).exits(2).complains(option);
    }
    assert_eq!(sandbox.files(), ["a.frag"]);
    for arguments in ["-V", "--version", "val -V"] {
        assert!(sandbox.run(arguments).exits(0).text().contains(env!("CARGO_PKG_VERSION")));
    }
}

#[test]
fn a_search_passes_over_hidden_files_and_folders() {
    let sandbox = color().file("._a.frag", "\0\u{5}").file(".#a.frag", "").file(".old/b.frag", COLOR);
    assert_eq!(sandbox.run("compile . --format json").exits(0).column("input"), ["./a.frag"]);
    assert_eq!(sandbox.run("compile .old --format json").exits(0).column("input"), [".old/b.frag"]);
}

#[test]
fn an_error_in_a_header_names_it_and_writes_nothing() {
    let sandbox = Sandbox::new().file("a.frag", format!("{COLOR}#include \"x.h\"")).file("x.h", "\nfloat x = missing;");
    let line = sandbox.run("compile a.frag -MD --format json").exits(1).lines().remove(0);
    let error = &line["diagnostics"][0];
    assert_eq!(
        (error["file"].as_str(), error["line"].as_u64(), error["column"].as_u64()),
        (Some("x.h"), Some(2), Some(11))
    );
    assert_eq!(error["notes"][0], "included from a.frag:4");
    assert_eq!(sandbox.files(), ["a.frag", "x.h"]);
}

#[test]
fn a_comment_may_be_in_any_encoding() {
    let sandbox = color().file("b.frag", [COLOR.as_bytes(), b"// caf\xe9"].concat());
    assert_eq!(compiled(&sandbox, "b.frag"), compiled(&sandbox, "a.frag"));
}

#[test]
fn every_command_that_reads_modules_reads_glsl() {
    let sandbox = color();
    sandbox.run("val a.frag").exits(0);
    assert!(sandbox.run("wgsl a.frag").exits(0).text().contains("@fragment"));
    assert!(sandbox.run("reflect a.frag").exits(0).text().contains("color"));
    assert!(sandbox.run("dis a.frag").exits(0).text().contains("; Version: 1.5"));
    sandbox.run("val .").exits(2).complains("no `.spv` file");
    sandbox.run("wgsl . --from glsl --out-dir out").exits(0);
    assert_eq!(sandbox.files(), ["a.frag", "out/a.frag.wgsl"]);
}

#[test]
fn a_later_stage_points_into_the_glsl() {
    let source = "#version 450\nlayout(location = 0) out vec4 color;\nlayout(location = 0) in vec4 v;\nvoid main() {\n\
                  color = interpolateAtSample(v, 1);\n}";
    let run = Sandbox::new().file("a.frag", source).run("wgsl a.frag").exits(3);
    run.complains("--> a.frag:5").complains("color = interpolateAtSample(v, 1);");
}

#[test]
fn each_kind_of_text_is_refused_by_the_other_command() {
    let sandbox = color().file("b.spvasm", SHADER).file("c.spv", COLOR);
    sandbox.run("as a.frag").exits(1).complains("`spirea compile` reads GLSL");
    sandbox.run("compile b.spvasm").exits(1).complains("`spirea as` reads assembly");
    sandbox.run("compile c.spv -o d.spv").exits(1).complains("this is not GLSL");
}

#[test]
fn a_library_needs_neither_main_nor_every_body() {
    let source = "#version 450\nfloat gain(float x);\nfloat twice(float x) { return 2.0 * gain(x); }\n";
    let sandbox = Sandbox::new().file("a.comp", source);
    sandbox.run("compile a.comp").exits(1).complains("no `main`");
    sandbox.run("compile a.comp --library").exits(0);
    let run = sandbox.run("dis a.comp.spv").exits(0);
    assert!(run.text().contains("\"twice(float)\" Export") && run.text().contains("\"gain(float)\" Import"));
    sandbox.run("val a.comp --library").exits(0);
}
