//! How to run kernels that need real parameters, from a table such as `ggml.launches`.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::cases::Case;

#[derive(Clone)]
pub struct Launch {
    pub workgroups: [u32; 3],
    /// The first words of the push constants. The rest are 0.
    pub push_constants: Vec<u32>,
}

/// A case for each module of `folder` that `table` names.
pub fn cases(table: &Path, folder: &Path) -> Result<Vec<Case>> {
    let text = fs::read_to_string(table).with_context(|| format!("cannot read {}", table.display()))?;
    let text = text.replace("\\\n", "");
    let mut cases = Vec::new();
    for row in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let [names, workgroups, push_constants, options] = row.split('|').collect::<Vec<_>>()[..] else {
            bail!("this row does not have four columns: {row}");
        };
        let workgroups = numbers(workgroups)?.try_into().ok().context("a row needs three counts of workgroups")?;
        let launch = Launch { workgroups, push_constants: numbers(push_constants)? };
        for name in expand(names) {
            let path = folder.join(&name);
            ensure!(path.exists(), "there is no {}", path.display());
            let options = options.split_whitespace().map(String::from).collect();
            cases.push(Case {
                path,
                relative: name.into(),
                options,
                is_optimized: false,
                launch: Some(launch.clone()),
            });
        }
    }
    Ok(cases)
}

fn numbers(column: &str) -> Result<Vec<u32>> {
    column.split_whitespace().map(|word| word.parse().with_context(|| format!("`{word}` is not a number"))).collect()
}

/// The files that `a_{b c}_d` stands for: `a_b_d.spv` and `a_c_d.spv`.
fn expand(names: &str) -> Vec<String> {
    let mut pieces = names.trim().split(['{', '}']);
    let [start, choices, end] = ["", "", ""].map(|missing| pieces.next().unwrap_or(missing));
    let choices: Vec<_> = if choices.is_empty() { vec![""] } else { choices.split_whitespace().collect() };
    choices.into_iter().map(|choice| format!("{start}{choice}{end}.spv")).collect()
}
