//! Runs `spirea TARGET` on the shaders in `targets/TARGET/`, which are GLSL or assembly.
//!
//! A shader ends with the expected messages and files, each line after `//>`, or `;>` in assembly. `BLESS=1` rewrites
//! those, and `CASE=text` runs only the shaders with that in their names. `KEEP=folder` saves the code of each run, with
//! its options, for the target's own compiler to judge. These comments are settings:
//!
//! | Comment | Meaning |
//! | --- | --- |
//! | `options: --reflect` | One run. It may name other shaders of the folder, whose names end in `.partner.STAGE` |
//! | `has: TEXT`, `lacks: TEXT` | What must be true of the output, whatever is blessed |

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

struct Case {
    target: &'static str,
    path: PathBuf,
    comment: &'static str,
    text: String,
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

fn name_of(path: &Path) -> &str {
    path.file_name().unwrap().to_str().unwrap()
}

impl Case {
    fn new(target: &'static str, path: PathBuf) -> Self {
        let comment = if name_of(&path).ends_with(".spvasm") { ";" } else { "//" };
        Self { target, comment, text: fs::read_to_string(&path).unwrap(), path }
    }

    fn settings(&self, name: &str) -> Vec<&str> {
        let start = format!("{} {name}:", self.comment);
        self.text.lines().filter_map(|line| Some(line.strip_prefix(&start)?.trim())).collect()
    }

    fn run(&self, index: usize, options: &str) -> String {
        let written = tempfile::tempdir().unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_spirea"));
        command.current_dir(self.path.parent().unwrap()).args([self.target, name_of(&self.path)]);
        let run = command.args(options.split_whitespace()).arg("--out-dir").arg(written.path()).output().unwrap();
        let mut output = String::from_utf8(run.stderr).unwrap();
        assert!(matches!(run.status.code(), Some(0 | 3)), "{} with `{options}`:\n{output}", self.path.display());
        let files = files_in(written.path());
        for file in &files {
            if files.len() > 1 {
                output += &format!("--- {}\n", name_of(file));
            }
            output += &fs::read_to_string(file).unwrap();
        }
        if let Some(kept) = env::var_os("KEEP") {
            let folder = Path::new(&kept).join(self.target).join(format!("{}.{index}", name_of(&self.path)));
            fs::create_dir_all(&folder).unwrap();
            fs::write(folder.join("options"), options).unwrap();
            files.iter().for_each(|file| _ = fs::copy(file, folder.join(name_of(file))).unwrap());
        }
        output
    }

    fn output(&self) -> String {
        match self.settings("options")[..] {
            [] => self.run(0, ""),
            [only] => self.run(0, only),
            ref runs => {
                runs.iter().enumerate().map(|(index, it)| format!("=== {it}\n{}", self.run(index, it))).collect()
            }
        }
    }

    fn check(&self) -> Result<(), String> {
        let output = self.output();
        let missing = self.settings("has").into_iter().find(|text| !output.contains(text));
        if let Some(text) = missing.or(self.settings("lacks").into_iter().find(|text| output.contains(text))) {
            return Err(format!("what it says of `{text}` is not true of:\n{output}"));
        }
        let mark = format!("{}>", self.comment);
        let (expected, source): (Vec<_>, Vec<_>) = self.text.lines().partition(|line| line.starts_with(&mark));
        let found: Vec<_> =
            output.trim_end().lines().map(|line| format!("{mark} {line}").trim_end().to_owned()).collect();
        if found == expected {
            return Ok(());
        }
        if env::var_os("BLESS").is_some_and(|value| value == "1") {
            fs::write(&self.path, format!("{}\n\n{}\n", source.join("\n").trim_end(), found.join("\n"))).unwrap();
            return Ok(());
        }
        Err(format!("it gives this, which `BLESS=1` accepts:\n{output}"))
    }
}

fn check_all(target: &'static str) {
    let mut paths = files_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/targets").join(target));
    assert!(!paths.is_empty());
    let wanted = env::var("CASE").unwrap_or_default();
    paths.retain(|path| name_of(path).contains(&wanted) && !name_of(path).contains(".partner."));
    let failure =
        |path: PathBuf| Some(format!("{}: {}", path.display(), Case::new(target, path.clone()).check().err()?));
    let failures: Vec<_> = paths.into_iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn each_shader_gives_its_msl() {
    check_all("msl");
}

#[test]
fn each_shader_gives_its_hlsl() {
    check_all("hlsl");
}

#[test]
fn each_shader_gives_its_glsl() {
    check_all("glsl");
}
