use insta::assert_snapshot;
use spirea_spirv::Module;
use spirea_spirv::grammar::{Category, ExtSet, Op, OperandInfo, OperandKind};
use spirea_text::{AssembleOptions, DisassembleOptions, Style, assemble, disassemble};

use crate::{SHADER, bytes, text, words};

fn plain(source: &str) -> String {
    text(source, |options| options.indent = false)
}

/// Disassembles `module` and assembles that again.
fn round_trip(module: &[u32]) -> Vec<u32> {
    let mut options = DisassembleOptions::default();
    (options.raw_id, options.handle_unknown_opcodes) = (true, true);
    let text = String::from_utf8(disassemble(&bytes(module), &options).unwrap()).unwrap();
    assemble(&text, &AssembleOptions { preserve_numeric_ids: true, ..AssembleOptions::default() }).unwrap().words
}

#[test]
fn default_options() {
    assert_snapshot!(text(SHADER, |options| options.header = true));
}

#[test]
fn nested_and_reordered_with_comments() {
    assert_snapshot!(text(SHADER, |it| (it.nested_indent, it.reorder_blocks, it.comment) = (true, true, true)));
}

#[test]
fn nesting_alone_keeps_the_order() {
    let nested = text(SHADER, |options| options.nested_indent = true);
    assert!(nested.split_whitespace().eq(plain(SHADER).split_whitespace()));
}

#[test]
fn raw_ids_and_offsets() {
    let text = text("%v = OpTypeVoid OpNop", |it| (it.raw_id, it.offsets, it.indent) = (true, true, false));
    assert_eq!(text, format!("{:52}; 0x00000014\n{:52}; 0x0000001c\n", "%1 = OpTypeVoid", "OpNop"));
}

#[test]
fn color_marks_results_ids_numbers_and_strings() {
    let text = text("%s = OpString \"a\" OpLine %s 1 2", |it| (it.color, it.indent) = (true, false));
    let wanted = "^[34m%1^[0m = OpString \"^[32ma^[0m\"^[0m\nOpLine ^[33m%1^[0m ^[31m1^[0m^[0m ^[31m2^[0m^[0m\n";
    assert_eq!(text.replace('\x1b', "^"), wanted);
}

#[test]
fn unknown_numbers_fail_unless_they_are_asked_for() {
    for source in ["OpUnknown(9, 3) 1 2", "OpCapability !9999", "OpStore %a %b !0x800000"] {
        let module = words(source);
        assert_eq!(
            disassemble(&bytes(&module), &DisassembleOptions::default()).unwrap_err().code.name,
            "unknown-number"
        );
        assert_eq!(round_trip(&module)[5..], module[5..]);
    }
}

#[test]
fn no_two_ids_share_a_name() {
    let source = r#"OpName %a "x" OpName %b "x" OpName %c "x_0" OpName %d "x" OpName %e "7" OpName %f "é"
                    %g = OpTypeFunction %a %b %c %d %e %f %h = OpUndef %g OpName %i "8""#;
    let text = plain(source);
    assert!(
        text.contains("%7_0 = OpTypeFunction %x %x_0 %x_0_0 %x_1 %7 %__\n%8 = OpUndef %7_0\nOpName %8_0"),
        "{text}"
    );
}

#[test]
fn a_name_built_from_names_stays_bounded() {
    let doubling: String = (1..100).map(|level| format!("%t{level} = OpTypeArray %t{0} %t{0}\n", level - 1)).collect();
    assert!(plain(&doubling).len() < 1 << 20);
}

#[test]
fn a_name_of_more_than_256_bytes_gives_way_to_the_number() {
    let named = |length| plain(&format!("OpName %a \"{}\" %a = OpTypeVoid", "a".repeat(length)));
    assert!(named(256).ends_with("aaa = OpTypeVoid\n"));
    assert!(named(257).ends_with("\n%1 = OpTypeVoid\n"));
}

#[test]
fn a_string_need_not_be_utf8() {
    let text = disassemble(&bytes(&words("OpExtension !0x22ff")), &DisassembleOptions::default()).unwrap();
    assert!(text.ends_with(b"OpExtension \"\xff\\\"\"\n"));
}

#[test]
fn half_a_phi_is_shown_but_not_read() {
    assert_eq!(plain("%r = OpPhi %t %v"), "%2 = OpPhi %1 %3\n");
    assert_eq!(Module::from_words(words("%r = OpPhi %t %v")).unwrap_err().code.name, "word-count");
}

/// Words for `operands`, with the `choice`th enumerant of each kind. Id 1 is an integer type, and 2 a value of it.
fn sample_operands(operands: &[OperandInfo], choice: usize, out: &mut Vec<u32>) {
    for OperandInfo { kind, .. } in operands {
        let enumerants = kind.info().enumerants;
        match kind.category() {
            Category::ValueEnum | Category::BitEnum => {
                let enumerant = enumerants.get(choice % enumerants.count()).unwrap();
                out.push(enumerant.word());
                sample_operands(enumerant.operands(), choice, out);
            }
            _ if *kind == OperandKind::LiteralSpecConstantOpInteger => out.extend([Op::Not.word(), 2]),
            Category::Composite => out.extend([2, 2]),
            Category::Id | Category::Literal => out.push(2),
        }
    }
}

fn assert_round_trip(prelude: &str, op: Op, first: &[u32], operands: &[OperandInfo]) {
    let prelude = words(&format!("%t = OpTypeInt 32 0 %v = OpUndef %t {prelude}"));
    for choice in 0..operands.iter().map(|it| it.kind.info().enumerants.count()).max().unwrap_or(0).max(1) {
        let mut inst = vec![op.word()];
        inst.extend(op.info().has_type().then_some(1).into_iter().chain(op.info().has_result().then_some(9)));
        inst.extend(first);
        sample_operands(operands, choice, &mut inst);
        inst[0] |= (inst.len() as u32) << 16;
        assert_eq!(round_trip(&[&prelude[..], &inst].concat())[prelude.len()..], inst, "{op} {first:?}");
    }
}

#[test]
fn every_instruction_and_enumerant_round_trips() {
    let needs_a_set = |op: &&Op| matches!(op, Op::ExtInstImport | Op::ExtInst | Op::ExtInstWithForwardRefsKHR);
    for &op in Op::ALL.iter().filter(|op| !needs_a_set(op)) {
        assert_round_trip("", op, &[], op.info().operands());
    }
}

#[test]
fn every_extended_instruction_round_trips() {
    for set in ExtSet::ALL.iter().map(|set| set.info()) {
        let import = format!("%set = OpExtInstImport \"{}\"", set.import_name);
        for info in set.instructions.iter() {
            assert_round_trip(&import, Op::ExtInst, &[3, info.word()], info.operands());
        }
    }
}

#[test]
fn a_damaged_module_is_an_error_or_keeps_every_instruction() {
    let mut nested = DisassembleOptions::default();
    (nested.nested_indent, nested.reorder_blocks, nested.comment) = (true, true, true);
    (nested.offsets, nested.handle_unknown_opcodes) = (true, true);
    let mut listing = DisassembleOptions::default();
    listing.style = Style::Glslang;

    let module = words(SHADER);
    for (index, change) in (5..module.len()).flat_map(|index| [1, 2, 7, 1 << 16, 1 << 31].map(|it| (index, it))) {
        let mut damaged = module.clone();
        damaged[index] ^= change;
        let (nested, listing) = (disassemble(&bytes(&damaged), &nested), disassemble(&bytes(&damaged), &listing));
        if let Ok(read) = Module::from_words(&damaged) {
            let offsets = String::from_utf8_lossy(&nested.unwrap()).matches("; 0x").count();
            assert_eq!(offsets, read.instruction_count() as usize);
            assert!(listing.is_ok());
        }
    }
}

#[test]
fn constructs_indent_deeper_than_exits_in_a_row() {
    let indent_after = |merge: &str| {
        let step = format!("{merge}OpBranchConditional %p %b$ %end$\n%end$ = OpLabel\nOpUnreachable\n%b$ = OpLabel\n");
        let branches: String = (0..300).map(|n| step.replace('$', &n.to_string())).collect();
        let source = format!("%f = OpFunction %void None %action\n%start = OpLabel\n{branches}OpReturn\nOpFunctionEnd");
        text(&source, |options| (options.indent, options.nested_indent) = (false, true))
            .lines()
            .find_map(|line| line.find("OpReturn"))
    };
    assert_eq!(indent_after("OpSelectionMerge %end$ None\n"), Some(4 * 300 + 2));
    assert_eq!(indent_after(""), Some(4 * 256 + 2));
}
