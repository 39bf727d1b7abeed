use spirea_spirv::{MAGIC, Version};
use spirea_text::{AssembleOptions, assemble};

use crate::{SHADER, words};

fn body(source: &str) -> Vec<u32> {
    words(source).split_off(5)
}

#[test]
fn the_header_has_the_version_and_the_bound() {
    let options = AssembleOptions { version: Version::V1_3, ..AssembleOptions::default() };
    let assembled = assemble("%a = OpUndef %b", &options).unwrap();
    assert_eq!(assembled.words, [MAGIC, 0x1_0300, 0, 3, 0, 3 << 16 | 1, 1, 2]);
}

#[test]
fn names_fill_the_gaps_between_preserved_ids() {
    let options = AssembleOptions { preserve_numeric_ids: true, ..AssembleOptions::default() };
    let words = assemble("%s = OpTypeStruct %a %9 %b %2", &options).unwrap().words;
    assert_eq!((words[3], &words[6..]), (10, &[1, 3, 9, 4, 2][..]));
}

#[test]
fn a_byte_order_mark_and_line_ends_change_nothing() {
    assert_eq!(words(&format!("\u{feff}{}", SHADER.replace('\n', "\r\n"))), words(SHADER));
    assert_eq!(words("OpCapability\nShader OpNop;done"), words("OpCapability Shader\nOpNop"));
}

#[test]
fn an_alias_is_the_same_as_its_name() {
    assert_eq!(
        body("OpDecorateStringGOOGLE %a HlslSemanticGOOGLE \"x\""),
        body("OpDecorateString %a UserSemantic \"x\"")
    );
}

#[test]
fn strings_are_unescaped_and_end_in_a_zero() {
    assert_eq!(body(r#"OpExtension "a\"\\\b""#)[1..], [u32::from_le_bytes(*br#"a"\b"#), 0]);
    assert_eq!(body("OpExtension \"é;\"")[1..], [0x3b_a9c3]);
}

#[test]
fn the_parameters_of_a_mask_follow_its_bits_from_the_lowest() {
    assert_eq!(body("OpStore %a %b MakePointerAvailable|Aligned 16 %scope")[3..], [0xa, 16, 3]);
}

#[test]
fn a_case_is_as_wide_as_its_selector() {
    let words = body("%t = OpTypeInt 64 1 %x = OpUndef %t OpSwitch %x %default -2 %case");
    assert_eq!(words[8..], [2, 3, 0xffff_fffe, 0xffff_ffff, 4]);
}

#[test]
fn raw_words_end_the_grammar_for_their_instruction() {
    assert_eq!(body("%r = OpLoad !7 %p 1.5 -1 \"a\" OpNop"), [7 << 16 | 61, 7, 1, 2, 0x3fc0_0000, !0, 0x61, 1 << 16]);
    assert_eq!(body("!0x00020011 1"), body("OpCapability Shader"));
    assert_eq!(body("OpUnknown(17, 2) 1"), body("OpCapability Shader"));
}

#[test]
fn a_non_semantic_set_takes_numbers_and_any_ids() {
    let words = body("%s = OpExtInstImport \"NonSemantic.Mine\" %r = OpExtInst %t %s 77 %r %r");
    assert!(words.ends_with(&[7 << 16 | 12, 2, 3, 1, 77, 3, 3]));
}

#[test]
fn each_word_knows_its_text() {
    let source = "OpNop ; first\n  %a = OpTypeInt 8 0\n";
    let assembled = assemble(source, &AssembleOptions::default()).unwrap();
    let text = |offset| assembled.source_of_word(offset).map(|bytes| &source[bytes]);
    assert_eq!([text(4), text(5), text(9)], [None, Some("OpNop"), Some("%a = OpTypeInt 8 0")]);
}

#[test]
fn an_error_marks_its_token() {
    let too_long = format!("OpExtension \"{}\"", "a".repeat(4 << 16));
    let cases = [
        ("", "assembly-syntax", (1, 1), ""),
        ("OpNop\n\tOpNope", "assembly-name", (2, 2), "OpNope"),
        ("OpNop 5", "assembly-syntax", (1, 7), "5"),
        ("%a = OpNop", "assembly-syntax", (1, 1), "%a"),
        ("OpTypeVoid", "assembly-syntax", (1, 1), "OpTypeVoid"),
        ("%a=OpTypeVoid", "assembly-syntax", (1, 1), "%a=OpTypeVoid"),
        ("%a =\n\n", "assembly-syntax", (1, 5), ""),
        ("%a = OpTypeInt 32\nOpNop", "assembly-syntax", (1, 16), "32"),
        ("OpName %a \"é\nOpNop", "assembly-syntax", (1, 11), "\"é"),
        ("OpName %a \"é\" OpName %a.b \"\"", "assembly-id", (1, 22), "%a.b"),
        ("OpStore %a %b Volatile|Alined", "assembly-name", (1, 24), "Alined"),
        ("OpDecorate %a Location -1", "assembly-number", (1, 24), "-1"),
        ("%t = OpTypeFloat 24 %c = OpConstant %t 1", "assembly-number", (1, 40), "1"),
        ("%c = OpConstant %t 1", "assembly-id", (1, 20), "1"),
        ("%t = OpTypeVoid %t = OpTypeBool", "assembly-id", (1, 17), "%t"),
        ("%s = OpExtInstImport \"GLSL\"", "assembly-name", (1, 22), "\"GLSL\""),
        ("%c = OpSpecConstantOp %t Load %p", "assembly-name", (1, 26), "Load"),
        ("OpMemoryModel !0 GLSL450", "assembly-syntax", (1, 18), "GLSL450"),
        ("OpUnknown(9, 0)", "assembly-syntax", (1, 14), "0"),
        ("OpUnknown(9, 3) 1 OpNop", "assembly-syntax", (1, 1), "OpUnknown"),
        (&too_long, "assembly-syntax", (1, 1), "OpExtension"),
    ];
    for (source, code, (line, column), marked) in cases {
        let error = assemble(source, &AssembleOptions::default()).unwrap_err();
        let (location, excerpt) = (error.location.as_ref().unwrap(), &error.excerpts[0]);
        let found =
            (error.code.name, location.line, location.column, &excerpt.text[excerpt.highlights[0].range.clone()]);
        assert_eq!(found, (code, line, Some(column), marked), "{}", error.message);
        assert!(excerpt.text.len() < 200);
    }
}

#[test]
fn a_slip_gets_the_nearest_name() {
    let help = |source| assemble(source, &AssembleOptions::default()).unwrap_err().help.clone();
    assert_eq!(help("OpCapabilty Shader").as_deref(), Some("did you mean `OpCapability`?"));
    assert_eq!(help("OpCapability 1").as_deref(), Some("did you mean `Shader`?"));
    assert_eq!(help("OpCapability Nonsense"), None);
}

#[test]
fn text_cut_off_anywhere_assembles_or_fails_with_a_place() {
    for end in 0..SHADER.len() {
        if let Err(error) = assemble(&SHADER[..end], &AssembleOptions::default()) {
            assert!(error.location.as_ref().unwrap().line as usize <= SHADER[..end].lines().count().max(1));
        }
    }
}
