//! Runs `spirea val` on the modules in `rules/FAMILY/`, each of which breaks the rule that it is named for.
//!
//! A module is `CODE.spvasm` or `CODE.VARIANT.spvasm`. Its first line may be `; options: ...`, and its last lines are
//! the expected output, each after `;>`. `BLESS=1` rewrites those, and `FAMILY=name` runs only one folder.
//! The code `valid` is for a module that comes close to a rule, and must be accepted.
//! Assembly cannot spell a header, so a line `; header: 0x07230203 ...` gives words to write over the first ones.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const SPIREA: &str = env!("CARGO_BIN_EXE_spirea");
const OUTPUT_MARK: &str = ";>";

struct Case {
    path: PathBuf,
    family: String,
    code: String,
}

fn cases() -> Vec<Case> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/rules");
    let files = walkdir::WalkDir::new(root).min_depth(2).sort_by_file_name();
    let name = |path: &Path| path.file_name().unwrap().to_str().unwrap().to_owned();
    files
        .into_iter()
        .map(|entry| entry.unwrap().into_path())
        .filter(|path| path.extension().is_some_and(|extension| extension == "spvasm"))
        .map(|path| Case {
            family: name(path.parent().unwrap()),
            code: name(&path).split('.').next().unwrap().to_owned(),
            path,
        })
        .collect()
}

impl Case {
    /// Writes the module into `folder` as a binary that starts with the words of `header`.
    fn assemble_with<'a>(&self, header: impl Iterator<Item = &'a str>, folder: &Path) -> PathBuf {
        let binary = folder.join(self.path.file_name().unwrap()).with_extension("spv");
        assert!(Command::new(SPIREA).arg("as").arg(&self.path).arg("-o").arg(&binary).status().unwrap().success());
        let mut bytes = fs::read(&binary).unwrap();
        for (word, text) in bytes.as_chunks_mut().0.iter_mut().zip(header) {
            *word = u32::from_str_radix(text.trim_start_matches("0x"), 16).unwrap().to_le_bytes();
        }
        fs::write(&binary, bytes).unwrap();
        binary
    }

    fn run(&self, bless: bool) -> Result<(), String> {
        let text = fs::read_to_string(&self.path).unwrap();
        let (expected, module): (Vec<_>, Vec<_>) = text.lines().partition(|line| line.starts_with(OUTPUT_MARK));
        let setting = |name| module.iter().find_map(|line| line.strip_prefix(name)).map(str::split_whitespace);
        let scratch = tempfile::tempdir().unwrap();
        let input = match setting("; header:") {
            Some(header) => self.assemble_with(header, scratch.path()),
            None => self.path.clone(),
        };
        let run = Command::new(SPIREA)
            .current_dir(input.parent().unwrap())
            .env("NO_COLOR", "1")
            .arg("val")
            .args(setting("; options:").into_iter().flatten())
            .arg(input.file_name().unwrap())
            .output()
            .unwrap();
        let printed = String::from_utf8(run.stderr).unwrap();
        if self.code == "valid" {
            return if run.status.success() { Ok(()) } else { Err(format!("expected no error, but got:\n{printed}")) };
        }
        if run.status.code() != Some(1) || !printed.contains(&format!("error[{}]", self.code)) {
            return Err(format!("expected the error `{}`, but got {} and:\n{printed}", self.code, run.status));
        }

        let mark = |line| format!("{OUTPUT_MARK} {line}").trim_end().to_owned();
        let found: Vec<_> = printed.trim_end().lines().map(mark).collect();
        if found != expected {
            let (expected, found) = (expected.join("\n"), found.join("\n"));
            if !bless {
                return Err(format!("expected:\n{expected}\nbut got this, which `BLESS=1` accepts:\n{found}"));
            }
            fs::write(&self.path, format!("{}\n\n{found}\n", module.join("\n").trim_end())).unwrap();
        }
        Ok(())
    }
}

#[test]
fn each_module_gives_its_error() {
    let (family, bless) = (env::var("FAMILY").ok(), env::var_os("BLESS").is_some_and(|value| value == "1"));
    let mut cases = cases();
    cases.retain(|case| family.as_ref().is_none_or(|family| *family == case.family));
    assert!(!cases.is_empty(), "there is no module to run");
    let failures: Vec<_> = cases
        .iter()
        .filter_map(|case| case.run(bless).err().map(|fault| format!("{}: {fault}", case.path.display())))
        .collect();
    assert!(failures.is_empty(), "{} of {} failed\n\n{}", failures.len(), cases.len(), failures.join("\n\n"));
}

#[test]
fn each_code_has_a_module() {
    let mut tested: BTreeSet<_> = cases().into_iter().map(|case| case.code).collect();
    // Its modules are too large to keep as files: see `crates/spirea/tests/limits.rs`.
    tested.insert("too-repetitive".to_owned());
    // Only the small JavaScript build reports it: see `bindings/js/test`.
    tested.insert("rules-left-out".to_owned());
    let codes = spirea_spirv::CODES.iter().chain(spirea_val::CODES).copied().flatten();
    let untested: Vec<_> = codes.map(|it| it.code.name).filter(|&name| !tested.contains(name)).collect();
    assert!(untested.is_empty(), "no module in tests/rules breaks these: {untested:?}");
}
