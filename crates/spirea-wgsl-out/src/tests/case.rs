//! One file of assembly, with its settings and its blessed output.

use std::path::{Path, PathBuf};
use std::{env, fs, panic};

use spirea_diagnostic::{Diagnostic, Kind};
use spirea_spirv::{Module, Version};
use spirea_text::AssembleOptions;
use spirea_val::ValidModule;

use super::expand::expand;
use crate::{Options, Translation};
use spirea_back::approximation::Approximation;

const OUTPUT_MARK: &str = ";>";
const KEEP: &str = "KEEP";
const NEXT_MODULE: &str = "; stage:";

pub(super) struct Case {
    path: PathBuf,
    /// The part of the file's name before the first dot.
    pub subject: String,
    text: String,
}

/// A module of a case, with a line of assembly for each instruction.
pub(super) struct Input {
    pub module: ValidModule<'static>,
    lines: Vec<String>,
}

pub(super) fn cases(folder: &str) -> Vec<Case> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(folder);
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let case = |path: PathBuf| Case {
        subject: path.file_name().unwrap().to_str().unwrap().split('.').next().unwrap().to_owned(),
        text: fs::read_to_string(&path).unwrap(),
        path,
    };
    paths.into_iter().map(case).collect()
}

/// Compares what `run` gives for each case in `folder` with the case's blessed output.
pub(super) fn check_all(folder: &str, run: fn(&Case) -> String) {
    let cases = cases(folder);
    let failed = cases.iter().filter(|case| panic::catch_unwind(|| case.compare(&run(case))).is_err());
    let failed: Vec<_> = failed.inspect(|case| println!("... in {}", case.path.display())).map(Case::name).collect();
    assert!(!cases.is_empty() && failed.is_empty(), "these cases in tests/{folder} failed: {failed:?}");
}

impl Case {
    pub(super) fn name(&self) -> &str {
        self.path.file_stem().unwrap().to_str().unwrap()
    }

    /// What follows each `; name:`.
    pub(super) fn settings(&self, name: &str) -> impl Iterator<Item = &str> {
        let start = format!("; {name}:");
        self.text.lines().filter_map(move |line| Some(line.strip_prefix(&start)?.trim()))
    }

    pub(super) fn options(&self) -> Options {
        let mut options = Options { reflect: env::var_os(KEEP).is_some(), ..Options::default() };
        let mut words = self.settings("options").flat_map(str::split_whitespace);
        while let Some(flag) = words.next() {
            let mut value = || words.next().unwrap();
            match flag {
                "--strict" => options.strict = true,
                "--no-flip-y" => options.flip_y = false,
                "--point-quads" => options.point_quads = true,
                "--debug-printf" => options.debug_printf = true,
                "--drop-unused" => options.drop_unused = true,
                "--immediates" => options.immediates = true,
                "--f16-as-f32" => options.f16_as_f32 = true,
                "--skip-block-layout" => options.validation.skip_block_layout = true,
                "--target-env" => options.validation.target_env = value().parse().unwrap(),
                "--only" => options.entry_points.push(value().to_owned()),
                "--allow" => {
                    let name = value();
                    options.allow.push(name.parse::<Approximation>().unwrap());
                }
                "--spec-const" => {
                    let (id, number) = value().split_once('=').unwrap();
                    options.spec_constants.insert(id.parse().unwrap(), number.parse().unwrap());
                }
                _ => panic!("there is no option {flag}"),
            }
        }
        options
    }

    pub(super) fn inputs(&self) -> Vec<Input> {
        let mut modules = vec![("GLCompute", Vec::new())];
        for line in self.text.lines().map(str::trim).filter(|line| !line.is_empty()) {
            match line.strip_prefix(NEXT_MODULE) {
                Some(stage) => modules.push((stage.trim(), Vec::new())),
                None => modules.last_mut().unwrap().1.extend(Some(line).filter(|line| !line.starts_with(';'))),
            }
        }
        let stated = usize::from(modules.len() > 1);
        modules[stated..].iter().map(|(stage, lines)| Input::new(lines, stage, &self.options())).collect()
    }

    /// Translates the case's one module, or links its several. Each error and warning comes with its text.
    pub(super) fn translate(&self, inputs: Vec<Input>) -> (Vec<Translation>, Vec<(Diagnostic, String)>) {
        let (modules, lines): (Vec<_>, Vec<_>) = inputs.into_iter().map(|it| (it.module, it.lines)).unzip();
        let outcome = match &modules[..] {
            [only] => crate::translate(only, &self.options())
                .map(|it| vec![it])
                .map_err(|all| all.into_iter().map(|it| (0, it)).collect()),
            all => crate::link(all, &self.options()),
        };
        let (translations, mut diagnostics) =
            outcome.map_or_else(|errors| (Vec::new(), errors), |all| (all, Vec::new()));
        for (index, translation) in translations.iter().enumerate() {
            diagnostics.extend(translation.warnings.iter().map(|warning| (index, warning.clone())));
            #[cfg(feature = "serde")]
            self.keep(index, translation);
        }
        let shown = |(index, it): (usize, Diagnostic)| (it.clone(), show(&it, &lines[index]));
        (translations, diagnostics.into_iter().map(shown).collect())
    }

    /// Saves a translation for a WebGPU implementation to judge, unless it warns that its layout does not fit.
    #[cfg(feature = "serde")]
    fn keep(&self, index: usize, translation: &Translation) {
        use crate::refusal::{LAYOUT_CONFLICT, UNBINDABLE_FORMAT};

        let fits = translation.warnings.iter().all(|it| ![LAYOUT_CONFLICT, UNBINDABLE_FORMAT].contains(&it.code));
        let Some(folder) = env::var_os(KEEP).filter(|_| fits).map(PathBuf::from) else { return };
        let group = self.path.parent().and_then(Path::file_name).unwrap().display();
        let path = |extension| folder.join(format!("{group}.{}.{index}.{extension}", self.name()));
        fs::write(path("wgsl"), &translation.text).unwrap();
        fs::write(path("json"), serde_json::to_vec(&translation.reflection).unwrap()).unwrap();
    }

    fn compare(&self, output: &str) {
        let (expected, source): (Vec<_>, Vec<_>) = self.text.lines().partition(|line| line.starts_with(OUTPUT_MARK));
        let mark = |line| format!("{OUTPUT_MARK} {line}").trim_end().to_owned();
        let expected = expected.join("\n");
        let found = output.trim_end().lines().map(mark).collect::<Vec<_>>().join("\n");
        if found != expected {
            let is_blessed = env::var_os("BLESS").is_some_and(|value| value == "1");
            assert!(is_blessed, "expected:\n{expected}\nbut got this, which `BLESS=1` accepts:\n{found}");
            fs::write(&self.path, format!("{}\n\n{found}\n", source.join("\n").trim_end())).unwrap();
        }
    }
}

impl Input {
    pub(super) fn new(case: &[&str], stage: &str, options: &Options) -> Self {
        let lines = expand(case, stage);
        // The whole modules list only inputs and outputs as their interfaces, which SPIR-V 1.4 stopped allowing.
        let version = if lines == case { Version::V1_3 } else { Version::V1_6 };
        let assembling = AssembleOptions { version, preserve_numeric_ids: true };
        let words = spirea_text::assemble(&lines.join("\n"), &assembling).unwrap_or_else(|it| panic!("{}", it.message));
        let module = Module::from_words(words.words).unwrap_or_else(|it| panic!("{}", show(&it, &lines)));
        let module = spirea_val::validate(module, &options.validation);
        Self { module: module.unwrap_or_else(|it| panic!("{}", show(&it.errors[0], &lines))), lines }
    }
}

fn show(diagnostic: &Diagnostic, lines: &[String]) -> String {
    let severity = if diagnostic.kind == Kind::Warning { "warning" } else { "error" };
    let mut text = format!("{severity}[{}]: {}\n", diagnostic.code.name, diagnostic.message);
    text.extend(diagnostic.instruction().map(|index| format!("  at: {}\n", lines[index as usize])));
    let related = diagnostic.related.iter();
    text.extend(related.map(|it| format!("  {}: {}\n", it.text, lines[it.place.instruction as usize])));
    text.extend(diagnostic.help.iter().map(|help| format!("  help: {help}\n")));
    text
}
