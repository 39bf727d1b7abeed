//! The verifier finds each way in which a pass can leave the IR malformed.

use std::collections::BTreeMap;

use spirea_ir::{Admission, Binary, ImportOptions, Module, Omissions, Op, Scalar, Type, Value, Values, import, verify};

const EMPTY_SHADER: &str = r#"
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    OpExecutionMode %main LocalSize 1 1 1
    %void = OpTypeVoid
    %action = OpTypeFunction %void
    %main = OpFunction %void None %action
    %entry = OpLabel
    OpReturn
    OpFunctionEnd
"#;

/// The verdict on a shader that starts with what `build` makes, given a variable of type `u32`.
fn verdict(build: fn(&mut Module, Value)) -> Result<(), String> {
    let words = spirea_text::assemble(EMPTY_SHADER, &Default::default()).unwrap().words;
    let valid = spirea_val::validate(spirea_spirv::Module::from_words(words).unwrap(), &Default::default()).unwrap();
    let mut m = import(
        &valid,
        ImportOptions {
            spec_constants: &BTreeMap::new(),
            entry_points: &[],
            omissions: &Omissions::default(),
            admission: Admission::EVERYTHING,
        },
    )
    .unwrap();
    let (body, variable) = (m.functions[m.call_order[0]].body, m.named_local("x", Type::U32));
    m.prepend(body, |m| build(m, variable));
    verify(&m)
}

#[track_caller]
fn assert_rejected(fault: &str, build: fn(&mut Module, Value)) {
    let found = verdict(build).expect_err("the verifier accepts it");
    assert!(found.ends_with(fault), "{found}");
}

#[test]
fn well_formed_code_is_accepted() {
    let counting_loop = |m: &mut Module, x| {
        let count = m.load(x);
        m.count_to(count, |m, index| m.store(x, index));
    };
    assert_eq!(verdict(counting_loop), Ok(()));
}

#[test]
fn each_instruction_is_in_one_block() {
    assert_rejected("it cannot be in a block", |m, x| m.place(x));
    assert_rejected("it is placed twice", |m, x| {
        let load = m.load(x);
        m.place(load);
    });
}

#[test]
fn operands_come_first() {
    const FAULT: &str = "an operand is not defined before it in its function";
    assert_rejected(FAULT, |m, x| {
        let late = m.make(Op::Load, Type::U32, &[x]);
        m.store(x, late);
        m.place(late);
    });
    assert_rejected(FAULT, |m, x| {
        let stray = m.make(Op::Param, Type::U32, &[]);
        m.store(x, stray);
    });
}

#[test]
fn jumps_end_their_blocks_and_have_targets() {
    const FAULT: &str = "it is outside the construct that it leaves";
    fn in_a_branch(m: &mut Module, jump: Op) {
        let always = m.bool(true);
        m.if_then(always, |m| m.statement(jump, &[always][..usize::from(jump == Op::BreakIf)]));
    }
    assert_rejected("it does not end its block", |m, _| m.statement(Op::Kill, &[]));
    assert_rejected(FAULT, |m, _| in_a_branch(m, Op::Continue));
    assert_rejected(FAULT, |m, _| in_a_branch(m, Op::Fallthrough));
    assert_rejected(FAULT, |m, _| m.repeat(|m, _| in_a_branch(m, Op::BreakIf)));
    assert_rejected(FAULT, |m, _| {
        let mut ended = Value::NONE;
        m.repeat(|_, repeat| ended = repeat);
        in_a_branch(m, Op::Break(ended));
    });
}

#[test]
fn operands_have_the_right_types() {
    fn with_numbers(m: &mut Module, op: Op, ty: Type, operands: &[Type]) {
        let operands: Values = operands.iter().map(|&ty| m.number(ty, 1.0)).collect();
        m.emit(op, ty, &operands);
    }
    let faults: [fn(&mut Module, Value); 9] = [
        |m, x| _ = m.emit(Op::Load, Type::F32, &[x]),
        |m, x| m.store(x, x),
        |m, x| _ = m.emit(Op::Negate, Type::U32, &[x]),
        |m, _| with_numbers(m, Op::Binary(Binary::Add), Type::U32, &[Type::U32, Type::I32]),
        |m, _| with_numbers(m, Op::Binary(Binary::ShiftLeft), Type::I32, &[Type::I32, Type::I32]),
        |m, _| with_numbers(m, Op::Construct, Scalar::F32.times(3), &[Type::F32, Type::F32]),
        |m, _| with_numbers(m, Op::Select, Type::U32, &[Type::U32; 3]),
        |m, _| m.repeat(|m, _| with_numbers(m, Op::Return, Type::Void, &[Type::U32])),
        |m, _| {
            let without_default = m.cases.push(Vec::new());
            with_numbers(m, Op::Switch(without_default), Type::Void, &[Type::U32]);
        },
    ];
    faults.into_iter().for_each(|build| assert_rejected("types disagree", build));
}
