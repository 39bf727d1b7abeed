//! Runs the cases in `tests/`, which are here because single passes are private.
//!
//! A case is a few lines of assembly that [`expand`] makes a module of, and then its expected output, each line after
//! `;>`. `BLESS=1` rewrites that, and with the `serde` feature `KEEP=folder` saves each translation and its
//! reflection, for `gpu-test/check`. These comments are settings:
//!
//! | Comment | Meaning |
//! | --- | --- |
//! | `; options: --strict` | Options, spelt as on the command line |
//! | `; stage: Fragment` | Starts a module of this stage. Several are linked |
//! | `; has: TEXT`, `; lacks: TEXT` | What must be true of the output, whatever is blessed |

mod case;
mod expand;
mod limits;

use std::collections::BTreeSet;

use case::{Case, cases, check_all};
use spirea_diagnostic::Kind;
use spirea_ir::{ImportOptions, Omissions};

use crate::context::{Agreement, Context};
use crate::passes;

fn with_claims_checked(case: &Case, output: String) -> String {
    case.settings("has").for_each(|text| assert!(output.contains(text), "`{text}` is not in:\n{output}"));
    case.settings("lacks").for_each(|text| assert!(!output.contains(text), "`{text}` is in:\n{output}"));
    output
}

fn wgsl(case: &Case) -> String {
    let (translations, diagnostics) = case.translate(case.inputs());
    let shown: String = diagnostics.iter().map(|it| it.1.as_str()).collect();
    assert!(!translations.is_empty(), "{shown}");
    with_claims_checked(case, translations.iter().fold(shown, |all, it| all + &it.text))
}

/// `passes/PASS.spvasm` shows the IR before and after that pass. `PASS.keeps-*.spvasm` shows what it must leave alone.
#[test]
fn each_pass_rewrites_its_cases() {
    check_all("passes", |case| {
        let inputs = case.inputs();
        let options = case.options();
        let crate::Options { spec_constants, entry_points, .. } = &options;
        let import = ImportOptions {
            spec_constants,
            entry_points,
            omissions: &Omissions::default(),
            admission: crate::admission::admission(&options),
        };
        let mut m = spirea_ir::import(&inputs[0].module, import).unwrap();
        let mut cx = Context::new(&m, &options, &Agreement::default(), options.allow.clone());
        let index = passes::ALL.iter().position(|it| it.0 == case.subject).expect("a case is named for its pass");
        let [before, after] = [&passes::ALL[..index], &passes::ALL[index..=index]].map(|passes| {
            spirea_back::runner::run(&mut m, &mut cx, passes).unwrap();
            m.to_string()
        });
        assert!(!case.translate(inputs).0.is_empty(), "a later pass refuses the module");
        assert_eq!(before == after, case.name().contains(".keeps-"), "before:\n{before}after:\n{after}");
        let after = with_claims_checked(case, after);
        if before == after { after } else { format!("{before}\n=== after {} ===\n\n{after}", case.subject) }
    });
}

#[test]
fn each_pass_has_a_case() {
    let mut tested: BTreeSet<_> = cases("passes").into_iter().map(|case| case.subject).collect();
    // It changes no IR, and only in linked modules: see `translations/shared-access.spvasm`.
    tested.insert("shared-access".to_owned());
    // What these change is too large for a file: see `limits`.
    tested.extend(["unnest", "tables"].map(str::to_owned));
    let untested: Vec<_> = passes::ALL.iter().map(|it| it.0).filter(|&name| !tested.contains(name)).collect();
    assert!(untested.is_empty(), "tests/passes has no case for these: {untested:?}");
}

#[test]
fn each_translation_gives_its_wgsl() {
    check_all("translations", wgsl);
}

/// Shaders of kinds that other translators get wrong.
#[test]
fn each_report_gives_its_wgsl() {
    check_all("reports", wgsl);
}

/// `diagnostics/CODE.spvasm` gets the refusal or the warning that it is named for.
#[test]
fn each_diagnostic_has_a_place_and_a_workaround() {
    check_all("diagnostics", |case| {
        let (_, diagnostics) = case.translate(case.inputs());
        let shown: String = diagnostics.iter().map(|it| it.1.as_str()).collect();
        assert!(diagnostics.iter().any(|it| it.0.code.name == case.subject), "there are only these:\n{shown}");
        let is_complete = |it: &spirea_diagnostic::Diagnostic| {
            it.instruction().is_some() && (it.help.is_some() || it.kind == Kind::Warning)
        };
        assert!(diagnostics.iter().all(|it| is_complete(&it.0)), "a place or a workaround is missing:\n{shown}");
        shown
    });
}

#[test]
fn each_code_has_a_case() {
    let tested: BTreeSet<_> = cases("diagnostics").into_iter().map(|case| case.subject).collect();
    let codes = [spirea_ir::CODES, spirea_back::CODES, crate::CODES].into_iter().flatten().copied().flatten();
    let untested: Vec<_> = codes.map(|it| it.code.name).filter(|&name| !tested.contains(name)).collect();
    assert!(untested.is_empty(), "tests/diagnostics has no case for these: {untested:?}");
}
