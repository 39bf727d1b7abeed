//! A name from a module stays text: whatever it is, nothing changes in a translation or a reflection but that name.

mod dialects;

use spirea::{ReflectOptions, wgsl};
use spirea_spirv::Module;
use spirea_spirv::grammar::{Op, OperandKind};

/// Every name in the shader starts with this.
const MARK: &str = "my";

/// Each kind of named thing, and the built-in functions and types that a name could hide.
const SHADER: &str = "#version 450
    layout(constant_id = 0) const int myConstant = 2;
    const int myDerived = myConstant + 1;
    struct MyStruct { vec3 myMember; float myPadded[2]; };
    layout(binding = 0) uniform MyUniforms { MyStruct myNested; layout(row_major) mat2x3 myMatrix; } myUniforms;
    layout(binding = 1) buffer MyBuffer { uint myAtomic; float myArray[]; };
    layout(push_constant) uniform MyPush { float myPushed; } myPush;
    layout(binding = 2) uniform sampler2D myTextures[2];
    layout(binding = 3, rgba8) uniform writeonly image2D myImage;
    layout(location = 0) in vec2 myInput;
    layout(location = 1) in MyBlock { float myVarying; } myBlock;
    layout(location = 0) out vec4 myOutput;
    layout(location = 1) out float myOutputs[2];
    float myPrivate;
    float myFunction(float myParameter, inout float myReference) {
        myReference += myPrivate;
        return length(vec2(myParameter, myReference));
    }
    void main() {
        float myVariable = myUniforms.myNested.myPadded[myDerived] + myUniforms.myMatrix[1].x;
        for (int myCounter = 0; myCounter < myConstant; myCounter++) myPrivate += myArray[myCounter];
        float myValue = myFunction(myBlock.myVarying, myVariable) * myPush.myPushed;
        myOutput = texture(myTextures[myConstant], myInput) * myValue * myVariable;
        myOutputs[1] = float(atomicAdd(myAtomic, 1u));
        imageStore(myImage, ivec2(0), myOutput);
    }";

/// These may name a member, where they hide nothing.
const PREDECLARED: &[&str] = &["length", "vec4f", "f32", "array", "textureSample", "rgba8unorm", "storage"];
const KEYWORDS: &[&str] = &["fn", "loop", "true", "self", "Self", "__x"];
const NOT_IDENTIFIERS: &[&[u8]] = &[
    b"a\n}fn b{",
    b"a\"b\\",
    b"a*/b/*//",
    b"a\x1b[2J\x07\r",
    "a\u{202e}b\u{2066}\u{2028}\u{85}".as_bytes(),
    b"a\xff\xc0b",
    b"0a",
];

fn shader() -> Vec<u32> {
    let mut options = spirea::glsl::Options::default();
    (options.file_name, options.entry_point) = (Some("a.frag".to_owned()), "myEntryPoint".to_owned());
    spirea::compile(SHADER, &options).unwrap().words
}

fn is_marked(text: &str) -> bool {
    text.to_ascii_lowercase().contains(MARK)
}

/// Calls `check` with each hostile name, and with the shader that gives it to one thing, for each thing.
fn with_each_name(check: impl Fn(&[u8], &[u32])) {
    let words = shader();
    let module = Module::from_words(&words[..]).unwrap();
    let mut count = 0;
    for inst in module.instructions().filter(|it| matches!(it.op(), Op::Name | Op::MemberName | Op::EntryPoint)) {
        let old = inst.operands().find(|it| it.kind == OperandKind::LiteralString).unwrap();
        if !is_marked(&inst.string(old.position)) {
            continue;
        }
        count += 1;
        for name in PREDECLARED.iter().chain(KEYWORDS).map(|it| it.as_bytes()).chain(NOT_IDENTIFIERS.iter().copied()) {
            let padded = [name, &[0; 4]].concat();
            let new = padded.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word));
            let (mut renamed, start) = (words.clone(), inst.word_offset() + 1 + old.position);
            renamed[inst.word_offset()] =
                ((1 + inst.args().len() - old.words.len() + new.len()) as u32) << 16 | inst.op().word();
            renamed.splice(start..start + old.words.len(), new);
            check(name, &renamed);
        }
    }
    assert!(count > 25, "only {count} things have a name");
}

/// Words, and each other character by itself. Spaces do not count, since a longer name may wrap its line.
fn tokens(text: &str) -> Vec<&[u8]> {
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    text.as_bytes().chunk_by(|a, b| is_in_word(a) && is_in_word(b)).filter(|it| !it[0].is_ascii_whitespace()).collect()
}

/// A debug format has a line for each field.
fn assert_only_names_differ(before: &str, after: &str) {
    assert_eq!(before.lines().count(), after.lines().count(), "{after}");
    for (old, new) in before.lines().zip(after.lines()) {
        assert!(old == new || is_marked(old), "`{old}` became `{new}`");
    }
}

fn translate(module: &[u32]) -> (String, String) {
    let mut options = wgsl::Options::default();
    options.reflect = true;
    let translation = spirea::to_wgsl(module, &options).unwrap_or_else(|error| panic!("{error}"));
    (translation.text, format!("{:#?}", translation.reflection))
}

#[test]
fn the_wgsl_keeps_every_other_token() {
    let (plain, plain_reflection) = translate(&shader());
    let before = tokens(&plain);
    with_each_name(|name, module| {
        let (text, reflection) = translate(module);
        assert_only_names_differ(&plain_reflection, &reflection);
        let after = tokens(&text);
        assert_eq!(before.len(), after.len(), "{text}");
        for (at, (&old, &new)) in before.iter().zip(&after).enumerate().filter(|it| it.1.0 != it.1.1) {
            let (old, new) = (str::from_utf8(old).unwrap(), str::from_utf8(new).unwrap());
            let is_member = after.windows(2).any(|pair| pair == [b".", new.as_bytes()]) || after[at + 1] == b":";
            let is_identifier = !new.starts_with(|it: char| it.is_ascii_digit()) && !KEYWORDS.contains(&new);
            let is_fine = is_marked(old) && is_identifier && (is_member || !PREDECLARED.contains(&new));
            assert!(is_fine, "with the name `{}`, `{old}` became `{new}`:\n{text}", name.escape_ascii());
        }
    });
}

#[test]
fn the_other_targets_keep_their_punctuation() {
    let punctuation = |text: &str| -> Vec<u8> {
        tokens(text).into_iter().map(|token| if token[0].is_ascii_alphanumeric() { b'_' } else { token[0] }).collect()
    };
    for dialect in dialects::DIALECTS.into_iter().filter(|it| ["3.1", "6.6", "450"].contains(&it.1)) {
        let translate =
            |module: &[u32]| dialects::translate(dialect, module.into()).unwrap_or_else(|it| panic!("{it}"));
        let plain = punctuation(&translate(&shader()));
        with_each_name(|name, module| {
            let text = translate(module);
            assert!(punctuation(&text) == plain, "with the name `{}`:\n{text}", name.escape_ascii());
        });
    }
}

#[test]
fn the_reflection_keeps_every_other_field_and_prints_safely() {
    let reflect = |module: &[u32]| spirea::reflect(module, &ReflectOptions::default()).unwrap();
    let plain = reflect(&shader());
    let (fields, rows) = (format!("{plain:#?}"), plain.to_string().lines().count());
    with_each_name(|_, module| {
        let reflection = reflect(module);
        assert_only_names_differ(&fields, &format!("{reflection:#?}"));
        let table = reflection.to_string();
        let is_safe = |it: char| it == '\n' || it == char::REPLACEMENT_CHARACTER || it.is_ascii() && !it.is_control();
        assert!(table.lines().count() == rows && table.chars().all(is_safe), "{}", table.escape_debug());
    });
}
