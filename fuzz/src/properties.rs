//! What must hold for any input, short of its translation.

use spirea::glsl::{DebugSymbols, Include, Includer, Stage};
use spirea::opt::Level;
use spirea::{
    AssembleOptions, DisassembleOptions, Input, LinkError, LinkOptions, ReflectOptions, Style, TargetEnv,
    ValidateOptions,
};

use crate::checks::{assert_printable, options_of, show, shown};
use crate::mutators::halves;

/// Any bytes can be given to the validator, the disassembler, reflection and the drawing of control flow.
pub fn read(bytes: &[u8]) -> bool {
    let mut rng = options_of(bytes);
    let mut rules = ValidateOptions::new(*rng.choice(TargetEnv::ALL).unwrap());
    for flag in [
        &mut rules.relax_logical_pointer,
        &mut rules.relax_block_layout,
        &mut rules.uniform_buffer_standard_layout,
        &mut rules.scalar_block_layout,
        &mut rules.skip_block_layout,
        &mut rules.relax_struct_store,
        &mut rules.before_hlsl_legalization,
    ] {
        *flag = rng.u8(..4) == 0;
    }
    let mut is_valid = false;
    for rules in [rules, ValidateOptions::default(), ValidateOptions::permissive_vulkan()] {
        let mut options = ReflectOptions::default();
        options.validation = rules;
        if let Some(reflection) = shown(spirea::reflect(bytes, &options)) {
            assert_printable(&reflection.to_string());
            is_valid = true;
        }
    }

    let mut style = DisassembleOptions::default();
    for flag in [
        &mut style.color,
        &mut style.nested_indent,
        &mut style.reorder_blocks,
        &mut style.offsets,
        &mut style.comment,
        &mut style.handle_unknown_opcodes,
    ] {
        *flag = rng.bool();
    }
    shown(spirea::disassemble(bytes, &style));
    style.style = Style::Glslang;
    shown(spirea::disassemble(bytes, &style));
    if let Some(graph) = shown(spirea::tool::control_flow_graph(bytes.into(), None)) {
        graph.write(&mut |_| Ok(())).unwrap();
    }
    if is_valid {
        assert_round_trip(bytes);
    }
    true
}

/// Any text can be assembled, and what is wrong with it is shown at its lines.
pub fn assemble(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    let mut options = AssembleOptions::default();
    options.preserve_numeric_ids = bytes.len().is_multiple_of(2);
    if let Some(words) = spirea::tool::words_from_hex(bytes) {
        shown(words);
    }
    if let Some(words) = shown(spirea::assemble(&text, &options)) {
        shown(spirea::validate(Input::assembly_for(&text, options.target_env), &ValidateOptions::default()));
        if spirea::validate(&words, &ValidateOptions::default()).is_ok() {
            assert_round_trip(&words.into_iter().flat_map(u32::to_le_bytes).collect::<Vec<_>>());
        }
    }
    true
}

/// Any text is compiled to a valid module or refused. Its first line may be a comment with the stage, as in `//vert`.
pub fn compile(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes).into_owned();
    let mut options = spirea::glsl::Options::default();
    options.stage = text.lines().next().and_then(|line| Stage::from_name(line.strip_prefix("//")?));
    options.file_name = Some("main.frag".to_owned());
    options.target_env = [TargetEnv::Vulkan1_0, TargetEnv::Vulkan1_2, TargetEnv::Vulkan1_3][bytes.len() % 3];
    options.debug_info = bytes.len().is_multiple_of(5);
    if bytes.len().is_multiple_of(4) {
        options.debug_symbols = DebugSymbols::WithSource;
    }
    options.auto_map_bindings = !bytes.len().is_multiple_of(7);
    options.auto_map_locations = options.auto_map_bindings;
    let last_line = text.lines().last().unwrap_or_default().to_owned();
    options.includer = Some(Includer::new(move |request| Ok(Include::new(request.path, last_line.as_str()))));
    if bytes.len().is_multiple_of(11) {
        shown(spirea::glsl::preprocess(&text, &options));
    }
    if let Some(compiled) = shown(spirea::compile(&text, &options)) {
        show(&compiled.warnings);
    }
    true
}

/// Any text is compiled as WGSL to a valid module or refused, and every target takes that module or refuses it.
pub fn compile_wgsl(bytes: &[u8]) -> bool {
    let (text, mut options) = (String::from_utf8_lossy(bytes), spirea::wgsl::InputOptions::default());
    options.target_env = [TargetEnv::Vulkan1_1, TargetEnv::Vulkan1_2, TargetEnv::Vulkan1_3][bytes.len() % 3];
    options.bounds_checks = !bytes.len().is_multiple_of(5);
    let Some(compiled) = shown(spirea::compile_wgsl(&text, &options)) else { return true };
    show(&compiled.warnings);
    match bytes.len() % 4 {
        0 => shown(spirea::to_wgsl(&compiled.words, &Default::default()).map(drop)),
        1 => shown(spirea::to_msl(&compiled.words, &Default::default()).map(drop)),
        2 => shown(spirea::to_hlsl(&compiled.words, &Default::default()).map(drop)),
        _ => shown(spirea::to_glsl(&compiled.words, &Default::default()).map(drop)),
    };
    true
}

/// A valid module is optimised. The optimiser validates its result, and a failure there is an internal error.
pub fn optimize(bytes: &[u8]) -> bool {
    let (mut options, mut rng) = (spirea::opt::Options::default(), options_of(bytes));
    options.validation = ValidateOptions::permissive_vulkan();
    if spirea::validate(bytes, &options.validation).is_err() {
        return false;
    }
    options.level = rng.choice([Level::Speed, Level::Speed, Level::Size, Level::None]).unwrap();
    for flag in [&mut options.strip_debug, &mut options.strip_non_semantic, &mut options.freeze_spec_constants] {
        *flag = rng.u8(..4) == 0;
    }
    shown(spirea::optimize(bytes, &options));
    true
}

/// Valid modules, one after another, are linked into one and as stages. A module alone is linked with itself.
pub fn link(bytes: &[u8]) -> bool {
    let (mut options, mut rng) = (LinkOptions::default(), options_of(bytes));
    options.validation = ValidateOptions::permissive_vulkan();
    let (first, second) = halves(bytes);
    let modules = [first, second.unwrap_or(first)].map(Input::from);
    if modules.iter().any(|&module| spirea::validate(module, &options.validation).is_err()) {
        return false;
    }
    options.use_highest_version = true;
    for flag in [&mut options.create_library, &mut options.allow_partial_linkage, &mut options.allow_pointer_mismatch] {
        *flag = rng.bool();
    }
    let show_all = |error: LinkError| error.into_errors().into_iter().for_each(|(_, it)| _ = shown(Err::<(), _>(it)));
    _ = spirea::link_modules(&modules, &options).map_err(show_all);
    _ = spirea::opt::link(&modules, &Default::default()).map_err(show_all);
    _ = spirea::wgsl::link(&modules, &Default::default()).map_err(show_all);
    _ = spirea::msl::link(&modules, &Default::default()).map_err(show_all);
    _ = spirea::hlsl::link(&modules, &Default::default()).map_err(show_all);
    _ = spirea::glsl::link(&modules, &Default::default()).map_err(show_all);
    true
}

/// The text of a valid module assembles to a module with the same text. Words can differ, as in a string's padding.
fn assert_round_trip(module: &[u8]) {
    let (mut style, mut options) = (DisassembleOptions::default(), AssembleOptions::default());
    let text = |module: Input, style: &_| String::from_utf8(spirea::disassemble(module, style).unwrap().into_bytes());
    let assembled = |text: &str, options: &_| spirea::assemble(text, options).unwrap_or_else(|error| panic!("{error}"));
    style.header = false;
    let Ok(named) = text(module.into(), &style) else { return };
    assert!(assembled(&named, &options).len() * 4 == module.len(), "the length changes in a round trip");

    (style.raw_id, options.preserve_numeric_ids) = (true, true);
    let before = text(module.into(), &style).unwrap();
    let after = text((&assembled(&before, &options)).into(), &style).unwrap();
    let changed = before.lines().zip(after.lines()).find(|lines| lines.0 != lines.1);
    assert!(changed.is_none(), "the text changes in a round trip:\n{changed:?}");
}
