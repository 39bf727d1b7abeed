//! `--source-map`, as another project's reader of the format sees it.

use oxc_sourcemap::SourceMap;
use serde_json::{Value, json};

use crate::sandbox::{SHADER, Sandbox, binary};

const MAIN: &str = "#version 450
#extension GL_GOOGLE_include_directive : require
layout(binding = 0) buffer Out { float a_rather_long_name_for_an_array[]; };
#define o a_rather_long_name_for_an_array
#include \"lib/twice.glsl\"
void main() {
    if (o[0] > 1.0) {
        o[1] = sin(o[2]) * o[3]
            + cos(o[4]) * o[5]
            + /* 🌸🌸 */ tan(o[6]);
    } else if (o[7] > 2.0) {
        o[8] = twice(o[9]) + determinant(inverse(mat2(o[10])));
    }
}
";
const TWICE: &str = "float twice(float x) {\n    return exp(x);\n}\n";

fn project() -> Sandbox {
    Sandbox::new().file("src/a.comp", MAIN).file("src/lib/twice.glsl", TWICE)
}

struct Mapped {
    code: String,
    json: String,
}

impl Mapped {
    fn read(sandbox: &Sandbox, output: &str) -> Self {
        Self { code: sandbox.text(output), json: sandbox.text(&format!("{output}.map")) }
    }

    fn field(&self, name: &str) -> Value {
        serde_json::from_str::<Value>(&self.json).unwrap()[name].take()
    }

    /// The file, the line from 1 and the column from 0 that the first `text` in the code comes from.
    #[track_caller]
    fn place(&self, text: &str) -> Option<(String, u32, u32)> {
        let found = self.code.lines().zip(0..).find_map(|(line, number)| Some((number, line.find(text)? as u32)));
        let (line, column) = found.unwrap_or_else(|| panic!("`{text}` is not in:\n{}", self.code));
        let map = SourceMap::from_json_string(&self.json).unwrap();
        let token = map.get_tokens().filter(|it| it.get_dst_line() == line && it.get_dst_col() <= column).last()?;
        Some((map.get_source(token.get_source_id()?)?.to_string(), token.get_src_line() + 1, token.get_src_col()))
    }

    #[track_caller]
    fn leads(&self, text: &str, file: &str, line: u32) -> &Self {
        assert_eq!(self.place(text).map(|it| (it.0, it.1)), Some((file.to_owned(), line)), "{text}\n{}", self.code);
        self
    }

    #[track_caller]
    fn leads_to_the_project(&self, folder: &str) {
        let (main, twice) = (format!("{folder}a.comp"), format!("{folder}lib/twice.glsl"));
        self.leads("> 1.0", &main, 7).leads("> 2.0", &main, 11).leads("exp(", &twice, 2);
        self.leads("sin(", &main, 8).leads("cos(", &main, 9).leads("tan(", &main, 10);
    }
}

#[test]
fn wrapped_code_leads_to_its_glsl_and_the_includes() {
    let sandbox = project();
    let plain = sandbox.run("wgsl src/a.comp").exits(0);
    sandbox.run("wgsl src/a.comp --source-map --out-dir out/web").exits(0);
    let mapped = Mapped::read(&sandbox, "out/web/a.comp.wgsl");
    assert_eq!(mapped.code, plain.text());
    assert!(mapped.code.lines().any(|line| line.trim_start().starts_with("+ ")), "{}", mapped.code);
    mapped.leads_to_the_project("../../src/");
    assert_eq!(mapped.place("fn inverse"), None);
    assert_eq!((mapped.field("version"), mapped.field("file")), (json!(3), json!("a.comp.wgsl")));
    assert_eq!(mapped.field("sourcesContent"), json!([MAIN, TWICE]));

    let line = MAIN.lines().nth(9).unwrap();
    let column = line[..line.find("tan").unwrap()].encode_utf16().count();
    assert_eq!(mapped.place("tan(").unwrap().2 as usize, column);
}

#[test]
fn lines_come_through_the_optimiser() {
    let sandbox = project();
    sandbox.run("wgsl src/a.comp --source-map -O -o src/a.wgsl").exits(0);
    let mapped = Mapped::read(&sandbox, "src/a.wgsl");
    assert_eq!(mapped.code, sandbox.run("wgsl src/a.comp -O").text());
    assert!(!mapped.code.contains("fn twice"));
    mapped.leads_to_the_project("");
}

#[test]
fn a_module_gives_the_lines_that_it_records() {
    for flag in ["-g", "--debug-symbols"] {
        let sandbox = project();
        sandbox.run(&format!("compile src/a.comp {flag} -o a.spv")).exits(0);
        sandbox.run("wgsl a.spv --source-map --out-dir out").exits(0);
        Mapped::read(&sandbox, "out/a.wgsl").leads_to_the_project("src/");
    }
}

#[test]
fn a_line_directive_renumbers_and_leaves_the_text_out() {
    let source = "#version 450\n#extension GL_GOOGLE_cpp_style_line_directive : require\nshared int a;
        void main() {\n#line 700\na = 1;\n#line 20 \"made.txt\"\na = 2; }";
    let sandbox = Sandbox::new().file("a.comp", source);
    sandbox.run("wgsl a.comp --source-map -o a.wgsl").exits(0);
    let mapped = Mapped::read(&sandbox, "a.wgsl");
    mapped.leads("a = 1", "a.comp", 700).leads("a = 2", "made.txt", 20);
    assert_eq!(mapped.field("sourcesContent"), json!([null, null]));
}

#[test]
fn each_linked_stage_has_its_own_map() {
    let vertex =
        "#version 450\nlayout(location = 0) out vec4 tint;\nvoid main() {\ntint = sin(vec4(gl_VertexIndex));\n}";
    let fragment = "#version 450\nlayout(location = 0) in vec3 tint;\nlayout(location = 0) out vec4 color;
        void main() {\ncolor = cos(tint.xyzz);\n}";
    let sandbox = Sandbox::new().file("a.vert", vertex).file("a.frag", fragment);
    sandbox.run("wgsl a.vert a.frag --link --reflect --source-map --out-dir .").exits(0);
    Mapped::read(&sandbox, "a.vert.wgsl").leads("sin(", "a.vert", 4);
    Mapped::read(&sandbox, "a.frag.wgsl").leads("cos(", "a.frag", 5);
}

#[test]
fn any_path_stays_text_and_any_number_fits() {
    let path = "../\"],\\\n\u{1b}[2J\u{2028}</script>🌸";
    let quoted = path.replace('\\', "\\\\").replace('"', "\\\"");
    let at = |line: u32, column: u32| {
        let module = SHADER
            .replace("%void = ", &format!("%file = OpString \"{quoted}\"\n%void = "))
            .replace("%main = ", &format!("OpLine %file {line} {column}\n%main = "));
        let sandbox = Sandbox::new().file("a.spv", binary(&module));
        sandbox.run("wgsl a.spv --source-map --out-dir out").exits(0);
        let mapped = Mapped::read(&sandbox, "out/a.wgsl");
        assert!(mapped.json.trim_end().bytes().all(|byte| matches!(byte, b' '..=b'~')));
        mapped.place("fn main")
    };
    assert_eq!(at(1 << 30, u32::MAX), Some((path.to_owned(), 1 << 30, 0)));
    assert_eq!([at(0, 0), at(u32::MAX, 1)], [None, None]);
}

#[test]
fn a_map_needs_a_place_and_may_be_empty() {
    let sandbox = Sandbox::with_modules(&["a.spv"]);
    sandbox.run("wgsl a.spv --source-map").exits(2).complains("the `.map` file needs an output file");
    let line = sandbox.run("wgsl a.spv --source-map --format json").exits(0).lines().remove(0);
    assert_eq!(line["sourceMap"]["sources"], json!([]));
    assert_eq!(sandbox.files(), ["a.spv"]);
}
