//! Makes the stages of a pipeline agree on what passes between them.
//!
//! A target lowers each module alone, finds here what the stages must say alike, and lowers them again if that is news.

use std::collections::BTreeMap;

use spirea_diagnostic::Diagnostic;
use spirea_ir::{EntryPoint, Interpolation, Sampling, Stage, Type};

use crate::helper::short_name;
use crate::refusal::{LINK_CONFLICT, UNWRITTEN_INPUT};
use crate::signature::{Signature, Varying};

/// A diagnostic, with the index of the module that it is about.
pub type Fault = (usize, Diagnostic);

/// What the entry points of one module take and give.
#[derive(Clone, Copy)]
pub struct Interfaces<'a> {
    pub entry_points: &'a [EntryPoint],
    pub signatures: &'a [Signature],
}

/// The result of `lower` for each module, or the refusals of all for which it fails.
pub fn each<T, U>(modules: &[T], lower: impl Fn(&T) -> Result<U, Vec<Diagnostic>>) -> Result<Vec<U>, Vec<Fault>> {
    let mut all = Vec::with_capacity(modules.len());
    let mut faults = Vec::new();
    for (index, module) in modules.iter().enumerate() {
        match lower(module) {
            Ok(lowered) => all.push(lowered),
            Err(refusals) => faults.extend(refusals.into_iter().map(|refusal| (index, refusal))),
        }
    }
    if faults.is_empty() { Ok(all) } else { Err(faults) }
}

/// All that both stages must say alike about a varying.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Passing {
    pub ty: Type,
    pub interpolation: Interpolation,
    pub sampling: Sampling,
}

impl Passing {
    pub fn of(varying: &Varying) -> Self {
        Self { ty: varying.ty, interpolation: varying.io.interpolation, sampling: varying.io.sampling }
    }
}

/// The varyings of each entry point of `stage`, with the index of its module.
fn varyings_of<'a>(modules: &[Interfaces<'a>], stage: Stage) -> Vec<(usize, &'a [Varying])> {
    let mut found = Vec::new();
    for (index, Interfaces { entry_points, signatures }) in modules.iter().enumerate() {
        let signatures = entry_points.iter().zip(*signatures).filter(|it| it.0.stage == stage);
        found
            .extend(signatures.map(|(_, it)| (index, if stage == Stage::Vertex { &*it.outputs } else { &*it.inputs })));
    }
    found
}

/// Each input of a fragment shader at a location, with the index of its module.
fn inputs<'a>(modules: &[Interfaces<'a>]) -> impl Iterator<Item = (u32, usize, &'a Varying)> + use<'a> {
    let located =
        |(module, all): (usize, &'a [Varying])| all.iter().filter_map(move |it| Some((it.io.location?, module, it)));
    varyings_of(modules, Stage::Fragment).into_iter().flat_map(located)
}

fn at(varyings: &[Varying], location: u32) -> Option<&Varying> {
    varyings.iter().find(|it| it.io.location == Some(location))
}

/// Makes each output of a vertex shader what the fragment shader takes, as Vulkan does.
pub fn agree_on_varyings(modules: &[Interfaces<'_>]) -> Result<BTreeMap<u32, Passing>, Vec<Fault>> {
    let vertex_shaders = varyings_of(modules, Stage::Vertex);
    let (mut first_readers, mut changed) = (BTreeMap::new(), BTreeMap::new());
    for (location, module, input) in inputs(modules).filter(|_| !vertex_shaders.is_empty()) {
        let first = *first_readers.entry(location).or_insert((module, input));
        if Passing::of(first.1) != Passing::of(input) {
            let help = "link each fragment shader by itself; `--only NAME` picks one of a module";
            return Err(conflict(location, [("read", first), ("read", (module, input))], help));
        }
        for &(writer, outputs) in &vertex_shaders {
            let output = at(outputs, location);
            let numbers = |it: &Varying| it.ty.scalar().map(|scalar| (scalar.is_integer(), scalar.bits));
            if let Some(output) = output.filter(|output| numbers(output) != numbers(input)) {
                let help = "Vulkan does not convert between these either; give both the same type";
                return Err(conflict(location, [("written", (writer, output)), ("read", (module, input))], help));
            }
            if output.map(Passing::of) != Some(Passing::of(input)) {
                changed.insert(location, Passing::of(input));
            }
        }
    }
    Ok(changed)
}

fn conflict(location: u32, sides: [(&str, (usize, &Varying)); 2], help: &str) -> Vec<Fault> {
    let describe = |(verb, (_, varying)): (&str, (usize, &Varying))| {
        let kind = ["", "linear ", "flat "][varying.io.interpolation as usize];
        let sampling = ["", " at the centroid", " at each sample"][varying.io.sampling as usize];
        format!("{verb} as {kind}`{}`{sampling}", short_name(varying.ty))
    };
    let fault = |(own, other): (usize, usize)| {
        let (here, there, (module, varying)) = (describe(sides[own]), describe(sides[other]), sides[own].1);
        let message = format_args!("location {location} is {here} here, and {there} in another shader");
        (module, Diagnostic::unsupported(LINK_CONFLICT, message).at(varying.origin).help(help))
    };
    [(0, 1), (1, 0)].map(fault).into()
}

/// A warning for each input of a fragment shader that gets zeros.
pub fn unwritten_inputs(modules: &[Interfaces<'_>]) -> Vec<Fault> {
    let vertex_shaders = varyings_of(modules, Stage::Vertex);
    let warning = |(location, module, input): (u32, usize, &Varying)| {
        let widths = vertex_shaders.iter().map(|it| at(it.1, location).map_or(0, |output| output.ty.components()));
        let message = match widths.min().filter(|&written| written < input.ty.components())? {
            0 => format!("the vertex shader has no output at location {location}, so this input is 0"),
            written => {
                format!("the vertex shader gives {written} of the components at location {location}, so the rest are 0")
            }
        };
        Some((module, Diagnostic::warning(UNWRITTEN_INPUT, message).at(input.origin)))
    };
    inputs(modules).filter_map(warning).collect()
}
