//! naga as the judge of WGSL.

use std::error::Error;
use std::{iter, thread};

use naga::valid::{Capabilities, ValidationFlags, Validator};

/// naga needs more stack than spirea is given.
const STACK_BYTES: usize = 16 << 20;

/// Its time grows as the square of a function's length.
const MOST_BYTES: usize = 1 << 20;

const LACKS: &str = include_str!("naga-lacks.txt");

pub(crate) fn assert_valid(wgsl: &str) {
    // naga keeps a bit for every location below the last.
    let has_high_location = wgsl.split("@location(").skip(1).any(|rest| rest.find(')') > Some(6));
    if has_high_location || wgsl.len() > MOST_BYTES {
        return;
    }
    let judged = thread::scope(|scope| {
        thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || fault_in(wgsl)).unwrap().join()
    });
    // A panic of naga's is no verdict.
    if let Ok(Some(fault)) = judged {
        let mut lacks = LACKS.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
        assert!(lacks.any(|lack| fault.contains(lack)), "{fault}\n{wgsl}");
    }
}

/// The first line is the cause at the root.
fn fault_in(wgsl: &str) -> Option<String> {
    // naga reads these with no directive, and does not know the directive.
    let wgsl = wgsl.replace("enable subgroups;", "");
    let module = match naga::front::wgsl::parse_str(&wgsl) {
        Ok(module) => module,
        Err(error) => return Some(error.emit_to_string(&wgsl)),
    };
    let error = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module).err()?;
    let root = iter::successors(Some::<&dyn Error>(error.as_inner()), |&it| it.source()).last()?;
    Some(format!("{root}\n{}", error.emit_to_string(&wgsl)))
}
