//! Files as people have them: the untidy ones read as clean ones do, and the wrong ones are named.

use crate::sandbox::{COLOR, SHADER, Sandbox, binary};

const MODULE_READERS: [&str; 5] = ["val", "wgsl", "reflect --format json", "dis", "cfg"];

/// `text`, after a line of comment that starts with `comment`, as editors and shells save it.
fn saved_forms(text: &str, comment: &str) -> Vec<Vec<u8>> {
    let whole = format!("{comment} A shader.\n{text}");
    let marked = format!("\u{feff}{}", whole.replace('\n', "\r\n"));
    vec![
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.into(),
        whole.replace('\n', "\r").into(),
        whole.trim_end().into(),
        [comment.as_bytes(), b" caf\xe9\n", text.as_bytes()].concat(),
    ]
}

/// Checks that each command prints for each of `forms` what it prints for `clean`.
#[track_caller]
fn read_alike(name: &str, clean: &[u8], forms: &[Vec<u8>], commands: &[&str]) {
    for command in commands {
        let printed = |bytes: &[u8]| Sandbox::new().file(name, bytes).run(&format!("{command} {name}")).exits(0).stdout;
        let wanted = printed(clean);
        for (index, form) in forms.iter().enumerate() {
            assert_eq!(printed(form), wanted, "form {index} of {name} under `{command}`");
        }
    }
}

#[test]
fn text_reads_alike_however_it_was_saved() {
    let [assembly, glsl] = ["as -o -", "compile -o -"].map(|own| [&[own][..], &MODULE_READERS].concat());
    read_alike("a.SPVASM", SHADER.as_bytes(), &saved_forms(SHADER, ";"), &assembly);
    read_alike("a.FRAG", COLOR.as_bytes(), &saved_forms(COLOR, "//"), &glsl);
    read_alike("a.txt", COLOR.as_bytes(), &saved_forms(COLOR, "//"), &["compile -S frag -o -"]);
}

#[test]
fn an_included_file_reads_alike_however_it_was_saved() {
    let compiled = |header: &[u8]| {
        let sandbox = Sandbox::new().file("a.frag", format!("{COLOR}#include \"x.h\"")).file("x.h", header);
        sandbox.run("compile a.frag -o -").exits(0).stdout
    };
    let header = "layout(location = 1) out float x;\n";
    assert!(saved_forms(header, "//").iter().all(|form| compiled(form) == compiled(header.as_bytes())));
}

#[test]
fn a_module_reads_alike_swapped_or_spelt_out() {
    let module = binary(SHADER);
    let words = || module.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word));
    let hex: String = words().map(|word| format!("{word:#010x},\r\n")).collect();
    let bytes: String = module.iter().map(|byte| format!("{byte:#04x}, ")).collect();
    let forms = [
        words().flat_map(u32::to_be_bytes).collect(),
        format!("// 1516.0.0\n{hex}").into(),
        format!("#pragma once\nconst uint32_t code[] = {{\n{hex}}};\n").into(),
        format!("unsigned char a_spv[] = {{ {bytes} }};\nunsigned int a_spv_len = 1;\n").into(),
    ];
    read_alike("a.SPV", &module, &forms, &MODULE_READERS);
    read_alike("a.h", &module, &forms, &["dis"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_path_may_have_spaces_and_need_not_be_text() {
    let sandbox = Sandbox::new().file("in/a b.frag", format!("{COLOR}#include \"x.h\"")).file("in/x.h", "");
    let script = r#"set -e; d=$(printf 'caf\351'); mv in $d
        "$SPIREA" compile $d -g -MD; "$SPIREA" dis $d --out-dir $d; "$SPIREA" as $d; "$SPIREA" val --format json $d
        "$SPIREA" wgsl $d --out-dir out; "$SPIREA" reflect $d --out-dir out; cp $d/*.d rule"#;
    assert_eq!(sandbox.shell(script).exits(0).column("input"), ["caf\u{fffd}/a b.frag.spv"]);
    assert_eq!(sandbox.bytes("rule"), b"caf\xe9/a\\ b.frag.spv: caf\xe9/a\\ b.frag caf\xe9/x.h\n");
    assert!(sandbox.text("out/a b.frag.wgsl").contains("@fragment"));
}

#[test]
fn a_file_of_another_kind_is_named_under_any_name_by_every_command() {
    let files: [(&[u8], &str); 4] = [
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12\n", "Git LFS pointer"),
        (b"DXBC\x9f\xfe\x01\0\0\0\0\0DXIL", "DXIL"),
        (b"@fragment\nfn main() -> @location(0) vec4f { return vec4f(1); }\n", "WGSL"),
        (b"#define ONE 1\nfloat4 main() : SV_Target { return ONE; }\n", "HLSL"),
    ];
    for (contents, cause) in files {
        let names = ["a.spv", "b.spvasm", "c.frag", "d.txt"];
        let sandbox = names.iter().fold(Sandbox::new(), |sandbox, name| sandbox.file(name, contents));
        let readers = MODULE_READERS.map(|command| (command, &names[..]));
        let writers = [("as", &["b.spvasm", "d.txt"][..]), ("compile", &["c.frag", "d.txt"])];
        for (command, names) in readers.into_iter().chain(writers) {
            for line in sandbox.run(&format!("{command} --format json {}", names.join(" "))).exits(1).lines() {
                assert!(line["diagnostics"][0]["message"].as_str().unwrap().contains(cause), "{command}: {line}");
            }
        }
    }
}

#[test]
fn damage_to_a_module_is_named() {
    let module = binary(&SHADER.replace("8 4 1", "10 4 1"));
    let converted = module.split(|&byte| byte == b'\n').collect::<Vec<_>>().join(&b"\r\n"[..]);
    let damaged = [
        (&module[..0], "empty"),
        (&module[..12], "cut off"),
        (&module[..41], "cut off"),
        (&module[..32], "ends after"),
    ];
    for (contents, cause) in damaged.into_iter().chain([(&converted[..], "newline conversion")]) {
        let sandbox = Sandbox::new().file("a.spv", contents);
        for command in ["val", "wgsl", "reflect", "dis", "cfg"] {
            sandbox.run(&format!("{command} a.spv")).exits(1).complains(cause);
        }
    }
    let between_instructions = Sandbox::new().file("a.spv", &module[..module.len() - 8]);
    for command in ["val", "wgsl", "reflect"] {
        between_instructions.run(&format!("{command} a.spv")).exits(1).complains("cut off");
    }
}

#[test]
fn an_empty_source_is_named() {
    let sandbox = Sandbox::new().file("a.spvasm", "").file("b.frag", "");
    for arguments in ["as a.spvasm", "as -", "val a.spvasm", "compile b.frag", "wgsl b.frag"] {
        sandbox.run(arguments).exits(1).complains("empty");
    }
}
