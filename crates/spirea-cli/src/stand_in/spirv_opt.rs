//! Acts as `spirv-opt`. The optimiser runs its passes together, so a flag for one pass chooses the level that has it.

use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;

use spirea::opt::{Level, Options};

use super::family::{self, modules};
use super::flags::{Flag, Problem, Table, Values, idle, option, refused, switch};
use crate::batch::{OutputArgs, OutputKind};
use crate::commands::optimize::product;
use crate::status::{Fatal, Status};

struct Settings {
    options: Options,
    /// Whether a flag has asked to remove what is unused, which other passes must leave to the host.
    removes_unused: bool,
    is_in_config: bool,
    inputs: Vec<PathBuf>,
    output: Option<PathBuf>,
    asks_help: bool,
    asks_version: bool,
}

const CHANGES_RESOURCES: &str = "spirea's optimiser never changes what the host binds";
const CHANGES_MEANING: &str = "spirea's optimiser never changes what a module computes or needs";
const MENDS: &str = "spirea mends no invalid module";

const FLAGS: &[Flag<Settings>] = &[
    option("-o <file>", |it, values| values.next().map(|file| it.output = Some(file))),
    switch("-O", |it| it.optimize_fully(Level::Speed)),
    switch("-Os", |it| it.optimize_fully(Level::Size)),
    option("-Oconfig=<file>", Settings::read_config),
    // Passes that add code.
    switch("--inline-entry-points-exhaustive, --inline-entry-points-opaque", Settings::for_speed),
    switch("--loop-unroll, --loop-unswitch, --loop-peeling", Settings::for_speed),
    option("--loop-unroll-partial=<n>, --loop-fission=<n>, --loop-fusion=<n>", Settings::change_loops),
    option("--loop-unroll-partial <n>, --loop-fission <n>, --loop-fusion <n>", Settings::change_loops),
    // Passes that remove what a host can see.
    switch("--eliminate-dead-code-aggressive, --eliminate-dead-variables, --remove-unused-interface-variables", |it| {
        it.optimize_fully(Level::Size);
    }),
    // The other passes.
    switch("--ccp, --cfg-cleanup, --combine-access-chains, --convert-local-access-chains", Settings::for_size),
    switch("--compact-ids, --canonicalize-ids, --copy-propagate-arrays, --flatten-decorations", Settings::for_size),
    switch("--eliminate-dead-branches, --eliminate-dead-const, --eliminate-dead-functions", Settings::for_size),
    switch(
        "--eliminate-dead-inserts, --eliminate-dead-input-components, --eliminate-insert-extract",
        Settings::for_size,
    ),
    switch(
        "--eliminate-local-multi-store, --eliminate-local-single-block, --eliminate-local-single-store",
        Settings::for_size,
    ),
    switch("--fold-spec-const-op-composite, --if-conversion, --local-redundancy-elimination", Settings::for_size),
    switch("--loop-invariant-code-motion, --merge-blocks, --merge-return, --private-to-local", Settings::for_size),
    switch(
        "--reduce-load-size, --redundancy-elimination, --remove-duplicates, --scalar-replacement",
        Settings::for_size,
    ),
    switch("--simplify-instructions, --ssa-rewrite, --strength-reduction, --trim-capabilities", Settings::for_size),
    switch("--unify-const, --vector-dce, --code-sink, --eliminate-dead-members", Settings::for_size),
    option("--scalar-replacement=<n>, --reduce-load-size=<threshold>", |it, values| {
        values.with(str::parse::<f64>).map(|_| it.for_size())
    }),
    switch("--strip-debug", |it| it.options.strip_debug = true),
    switch("--strip-nonsemantic, --strip-reflect", |it| it.options.strip_non_semantic = true),
    switch("--freeze-spec-const", |it| it.options.freeze_spec_constants = true),
    option(
        "--set-spec-const-default-value <id:value ...>, --set-spec-const-default-value=<id:value ...>",
        |it, values| values.text()?.split_whitespace().try_for_each(|pair| it.specialize(pair)),
    ),
    switch("--preserve-bindings", |it| it.options.preserve_bindings = true),
    switch("--preserve-interface", |it| it.options.preserve_interface = true),
    option("--target-env=<env>", |it, values| {
        values.with(str::parse).map(|env| it.options.validation.target_env = env)
    }),
    option("--max-id-bound=<n>", |it, values| values.number().map(|most| it.options.validation.limits.id_bound = most)),
    switch("--before-hlsl-legalization", |it| it.options.validation.before_hlsl_legalization = true),
    switch("--relax-logical-pointer", |it| it.options.validation.relax_logical_pointer = true),
    switch("--relax-struct-store", |it| it.options.validation.relax_struct_store = true),
    switch("--skip-block-layout", |it| it.options.validation.skip_block_layout = true),
    // The passes count on a valid module, so this relaxes what it can.
    switch("--skip-validation", |it| {
        let rules = &mut it.options.validation;
        rules.relax_logical_pointer = true;
        rules.relax_struct_store = true;
        rules.skip_block_layout = true;
    }),
    switch("-h, --help", |it| it.asks_help = true),
    switch("--version", |it| it.asks_version = true),
    // spirea always does these.
    idle("--relax-block-layout, --scalar-block-layout, --workgroup-scalar-block-layout"),
    idle("--preserve-spec-constants, --validate-after-all, --loop-peeling-threshold=<n>, --loop-peeling-threshold <n>"),
    refused("--descriptor-scalar-replacement, --descriptor-composite-scalar-replacement", CHANGES_RESOURCES),
    refused("--descriptor-array-scalar-replacement, --legalize-multidim-array", CHANGES_RESOURCES),
    refused("--convert-to-sampled-image, --convert-to-sampled-image=<slots>", CHANGES_RESOURCES),
    refused("--split-combined-image-sampler, --resolve-binding-conflicts", CHANGES_RESOURCES),
    refused("--struct-packing=<rule>, --switch-descriptorset=<sets>", CHANGES_RESOURCES),
    refused("--convert-relaxed-to-half, --relax-float-ops, --graphics-robust-access", CHANGES_MEANING),
    refused("--amd-ext-to-khr, --upgrade-memory-model, --spread-volatile-semantics", CHANGES_MEANING),
    refused("--modify-maximal-reconvergence=<how>, --replace-desc-array-access-using-var-index", CHANGES_MEANING),
    refused("--legalize-hlsl, --fix-func-call-param, --replace-invalid-opcode", MENDS),
    refused("--fix-storage-class, --interpolate-fixup, --fix-opextinst-opcodes", MENDS),
    refused("--remove-dont-inline", "spirea's optimiser keeps to what a module says about inlining"),
    refused("--workaround-1209, --wrap-opkill", "spirea has no workarounds for particular drivers"),
    refused("--print-all, --time-report", "it shows the inner workings of spirv-opt"),
];

const TABLE: Table<Settings> = Table {
    usage: "spirv-opt [options] [<input>] -o <output>",
    flags: FLAGS,
    ignores_case: false,
    input: |it, path| it.inputs.push(path.into()),
};

pub(super) fn run(arguments: Vec<OsString>) -> Result<u8, Fatal> {
    let mut settings = Settings {
        options: Options::new(Level::None),
        removes_unused: false,
        is_in_config: false,
        inputs: Vec::new(),
        output: None,
        asks_help: false,
        asks_version: false,
    };
    TABLE.read(&mut settings, arguments)?;
    let Settings { mut options, mut inputs, output, .. } = settings;
    if settings.asks_help {
        return TABLE.print_help().map(|()| 0);
    } else if settings.asks_version {
        return family::print_version("").map(|()| 0);
    } else if inputs.len() > 1 {
        return Err(Fatal("there can be only one input".to_owned()));
    } else if inputs.is_empty() {
        inputs.push("-".into());
    }
    let output = OutputArgs::to(Some(output.ok_or_else(|| Fatal("name the output with -o FILE".to_owned()))?));
    options.preserve_interface |= !settings.removes_unused;
    let status = modules(inputs, &output, OutputKind::Binary, |batch| {
        batch.run_each(&|source| Ok(product(&spirea::optimize(source.module(None), &options)?)))
    })?;
    Ok(u8::from(status != Status::Ok))
}

impl Settings {
    fn for_speed(&mut self) {
        self.options.level = Level::Speed;
    }

    fn change_loops(&mut self, values: &mut Values) -> Result<(), Problem> {
        values.number().map(|_| self.for_speed())
    }

    /// `-O` does all that `-Os` does.
    fn for_size(&mut self) {
        if self.options.level == Level::None {
            self.options.level = Level::Size;
        }
    }

    fn optimize_fully(&mut self, level: Level) {
        self.removes_unused = true;
        if level == Level::Speed { self.for_speed() } else { self.for_size() }
    }

    fn specialize(&mut self, pair: &str) -> Result<(), Problem> {
        let read = pair.split_once(':').and_then(|(id, value)| id.parse().ok().zip(value.parse().ok()));
        let (id, value) = read.ok_or_else(|| format!("`{pair}` is not an id and a value, such as 1:100"))?;
        self.options.spec_constants.insert(id, value);
        Ok(())
    }

    /// Reads the flags in a file, where `#` starts a line of comment.
    fn read_config(&mut self, values: &mut Values) -> Result<(), Problem> {
        if std::mem::replace(&mut self.is_in_config, true) {
            return Err("one file of flags cannot name another".to_owned());
        }
        let bytes = fs::read(values.next::<PathBuf>()?).map_err(|error| error.to_string())?;
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        let lines = text.split(['\n', '\r']).filter(|line| !line.trim_start().starts_with('#'));
        let words = lines.flat_map(str::split_whitespace);
        TABLE.read(self, words.map(OsString::from).collect()).map_err(|Fatal(message)| message)?;
        self.is_in_config = false;
        Ok(())
    }
}
