use spirea_diagnostic::{Diagnostic, Location, Place};
use spirea_spirv::Module;
use spirea_text::{AssembleOptions, assemble, locate, locate_in_assembly, locate_unreadable};

const SUM: &str = "\
OpName %x \"left side\"
%u32 = OpTypeInt 32 0
%one = OpConstant %u32 1

%x = OpIAdd %u32 %one   %one ; twice
";

fn fault(message: &str, instruction: u32, word: Option<u16>) -> Diagnostic {
    Diagnostic::invalid(spirea_text::CODES[0][0].code, message).at(Place { instruction, word })
}

fn located(source: &str, has_origin: bool, mut diagnostic: Diagnostic) -> Diagnostic {
    let assembled = assemble(source, &AssembleOptions::default()).unwrap();
    let module = Module::from_words(&assembled.words).unwrap();
    match has_origin {
        true => locate_in_assembly(&module, (source, &assembled), std::slice::from_mut(&mut diagnostic)),
        false => locate(&module, std::slice::from_mut(&mut diagnostic)),
    }
    diagnostic
}

/// Each excerpt after its line number, with the primary mark in `[]` and the others in `<>`.
fn shown(diagnostic: &Diagnostic) -> Vec<String> {
    let excerpts = diagnostic.excerpts.iter().map(|excerpt| {
        let mut text = excerpt.text.clone();
        let mut highlights = excerpt.highlights.clone();
        highlights.sort_by_key(|it| it.range.start);
        for highlight in highlights.iter().rev() {
            text.insert(highlight.range.end, if highlight.is_primary { ']' } else { '>' });
            text.insert(highlight.range.start, if highlight.is_primary { '[' } else { '<' });
        }
        excerpt.first_line.map_or(text.clone(), |line| format!("{line}: {text}"))
    });
    excerpts.collect()
}

fn place(file: Option<&str>, line: u32, column: Option<u32>) -> Option<Location> {
    Some(Location { file: file.map(str::to_owned), line, column })
}

#[test]
fn ids_get_their_names_everywhere() {
    let bare = || fault("%1 is not %3, 50% or %99", 3, None).label("a %2").help("use %2").note("%2x, %2.");
    let found = located(SUM, false, bare());
    assert_eq!(found.message, "%left_side is not %uint_1, 50% or %99");
    assert_eq!(found.excerpts[0].highlights[0].text, "a %uint");
    assert_eq!((found.help.as_deref(), &*found.notes[0]), (Some("use %uint"), "%2x, %uint."));
    assert_eq!(located(SUM, true, bare()).message, "%x is not %one, 50% or %99");
}

#[test]
fn each_word_marks_its_own_token() {
    let marked = [None, Some(0), Some(1), Some(2), Some(4)].map(|word| shown(&located(SUM, false, fault("", 3, word))));
    let wanted = [
        "[%left_side = OpIAdd %uint %uint_1 %uint_1]",
        "%left_side = [OpIAdd] %uint %uint_1 %uint_1",
        "%left_side = OpIAdd [%uint] %uint_1 %uint_1",
        "[%left_side] = OpIAdd %uint %uint_1 %uint_1",
        "%left_side = OpIAdd %uint %uint_1 [%uint_1]",
    ];
    assert_eq!(marked.concat(), wanted);
    assert_eq!(shown(&located(SUM, false, fault("", 0, Some(3)))), ["OpName %left_side [\"left side\"]"]);
}

#[test]
fn related_places_come_in_the_order_of_the_module() {
    let at = |instruction, word| Place { instruction, word: Some(word) };
    let bare = || fault("", 3, Some(4)).related(at(3, 3), "").related(at(2, 2), "").related(at(1, 2), "");
    let disassembly =
        "%uint = OpTypeInt <32> 0\n<%uint_1> = OpConstant %uint 1\n%left_side = OpIAdd %uint <%uint_1> [%uint_1]";
    assert_eq!(shown(&located(SUM, false, bare())), [disassembly]);

    let found = located(SUM, true, bare());
    let assembly =
        ["2: %u32 = OpTypeInt <32> 0\n<%one> = OpConstant %u32 1", "5: %x = OpIAdd %u32 <%one>   [%one] ; twice"];
    assert_eq!(shown(&found), assembly);
    assert_eq!(found.location, place(None, 5, Some(25)));
}

#[test]
fn two_instructions_that_read_alike_have_a_line_each() {
    let found = located("OpNop OpNop", false, fault("", 1, None).related(Place::default(), ""));
    assert_eq!(shown(&found), ["<OpNop>\n[OpNop]"]);
}

#[test]
fn a_long_instruction_is_cut_around_its_mark() {
    let source = format!("%s = OpTypeStruct {0} %odd {0}", "%m ".repeat(5000));
    for has_origin in [false, true] {
        let line = shown(&located(&source, has_origin, fault("", 0, Some(5002)))).concat();
        assert!(line.len() < 300 && line.contains("OpTypeStruct") && line.contains(" [%"), "{line}");
    }
}

#[test]
fn a_line_instruction_lasts_to_the_end_of_its_block() {
    let source = "%f = OpString \"a.frag\" OpLine %f 7 0 OpNop OpNoLine OpNop OpLine %f 9 2 OpReturn OpNop";
    let places = [0, 2, 4, 6, 7].map(|index| located(source, false, fault("", index, None)).location.clone());
    assert_eq!(places, [None, place(Some("a.frag"), 7, None), None, place(Some("a.frag"), 9, Some(2)), None]);
    assert_eq!(located(source, true, fault("", 2, None)).location, places[1]);
}

#[test]
fn source_text_is_joined_and_numbered_as_its_directives_say() {
    let source = "%f = OpString \"a.frag\" %h = OpString \"b.h\"
        OpSource GLSL 450 %f \"// a note\n#line 1\nx = fir\" OpSourceContinued \"st;\n#line 20 \\\"b.h\\\"\n  second();\"
        OpLine %f 1 5 OpNop OpLine %h 20 0 OpNop";
    assert_eq!(shown(&located(source, false, fault("", 5, None))), ["[OpNop]", "1: x = [first];"]);
    assert_eq!(shown(&located(source, false, fault("", 7, None))), ["[OpNop]", "20:   [second();]"]);
}

#[test]
fn debug_line_names_its_debug_source() {
    let source = "%d = OpExtInstImport \"NonSemantic.Shader.DebugInfo.100\"
        %f = OpString \"a.hlsl\" %a = OpString \"one\nt\" %b = OpString \"wo\" %u = OpTypeInt 32 0 %2 = OpConstant %u 2
        %s = OpExtInst %v %d DebugSource %f %a  %c = OpExtInst %v %d DebugSourceContinued %b
        %l = OpExtInst %v %d DebugLine %s %2 %2 %2 %2  OpNop";
    let found = located(source, false, fault("", 9, None));
    assert_eq!(shown(&found)[1], "2: t[wo]");
    assert_eq!(found.location, place(Some("a.hlsl"), 2, Some(2)));
}

#[test]
fn control_characters_are_escaped() {
    let source = "%f = OpString \"\x1b[2J\" OpSource GLSL 450 %f \"a\x07\u{202e}\" OpLine %f 1 0 OpExtension \"\r\n\"";
    for has_origin in [false, true] {
        let found = located(source, has_origin, fault("bad \x1b", 3, None).related(Place::default(), ""));
        let all =
            [shown(&found).concat(), found.message.clone(), found.location.clone().unwrap().file.unwrap()].concat();
        assert!(!all.contains(['\x1b', '\x07', '\r', '\u{202e}']) && all.contains("a\\u{7}"), "{all:?}");
    }
}

#[test]
fn a_place_past_the_end_is_left_alone() {
    assert!(located(SUM, true, fault("", 4, Some(9))).excerpts.is_empty());
    assert_eq!(shown(&located(SUM, false, fault("", 1, Some(9)))), ["[%uint = OpTypeInt 32 0]"]);
}

#[test]
fn words_that_are_no_module_still_have_their_line() {
    let source = "%same = OpUndef %t\nOpNop\n%same = OpUndef %t";
    let assembled = assemble(source, &AssembleOptions::default()).unwrap();
    let mut error = Module::from_words(&assembled.words).unwrap_err();
    locate_unreadable((source, &assembled), &mut error);
    assert!(error.message.starts_with("%same is already"));
    assert_eq!(shown(&error), ["1: <%same = OpUndef %t>", "3: [%same = OpUndef %t]"]);
}

#[test]
fn of_very_many_diagnostics_the_later_get_only_names() {
    let assembled = assemble(SUM, &AssembleOptions::default()).unwrap();
    let mut diagnostics = vec![fault("%1 is wrong", 3, None); 101];
    locate_in_assembly(&Module::from_words(&assembled.words).unwrap(), (SUM, &assembled), &mut diagnostics);
    let last_two = [99, 100].map(|index| (&*diagnostics[index].message, diagnostics[index].excerpts.len()));
    assert_eq!(last_two, [("%x is wrong", 1), ("%x is wrong", 0)]);
}
