//! Turns a manifest into a plan.

mod schema;

use std::collections::HashSet;
use std::ops::Range;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use spirea::tool::{self, Fault, printable};
use spirea::{Diagnostic, ErrorKind};
use spirea_files::includes::{Headers, Search};
use spirea_files::names::{self, has_extension, named_stage};
use spirea_files::read;
use toml::Spanned;

use self::schema::{Group, Root};
use crate::make::Cause;
use crate::plan::{Plan, Recipe, Target, Unit, Variant};
use crate::search::{self, is_within};

/// Each source counts once for each of its variants.
const MAX_SHADERS: usize = 100_000;

/// The extensions of the sources that are not GLSL.
const WITHOUT_MACROS: [&str; 3] = ["spv", "spvasm", "wgsl"];

/// What is wrong, and at which bytes of the manifest.
struct Mistake(Range<usize>, String);

impl Plan {
    /// `out_dir` takes the place of the manifest's own.
    pub fn of_manifest(path: &Path, out_dir: Option<&Path>) -> Result<Self, (Cause, Diagnostic)> {
        let unread = |error| (Cause::Io, Fault::Io.diagnostic(&format!("cannot read it: {error}"), None));
        let text = read::text(path).map_err(unread)?;
        let root = toml::from_str(&text).map_err(|it| Mistake(it.span().unwrap_or_default(), it.message().to_owned()));
        let plan = root.and_then(|root| plan(&root, path.parent().unwrap_or(Path::new("")), out_dir));
        plan.map_err(|Mistake(span, message)| {
            let diagnostic = Fault::Manifest.diagnostic(&printable(&message), None);
            (Cause::Input(ErrorKind::Invalid), tool::placed(diagnostic, &text, span))
        })
    }
}

fn plan(root: &Root, folder: &Path, out_dir: Option<&Path>) -> Result<Plan, Mistake> {
    let own_out_dir = || folder.join(root.out_dir.as_deref().unwrap_or(Path::new("out")));
    let folders = root.include_dirs.iter().map(|it| folder.join(it)).collect();
    let targets = not_empty(&root.targets, "name a target, such as `vulkan.spirv = {}`")?;
    let plan = Plan {
        source_dir: folder.join(&root.source_dir),
        out_dir: out_dir.map_or_else(own_out_dir, Path::to_owned),
        includes: Search { folders, option: "`includeDirs`", headers: Headers::default() },
        targets: targets.iter().map(|(name, language)| Target::new(name.0.clone(), language.clone())).collect(),
        units: Vec::new(),
        searched: Vec::new(),
    };
    let mut planner = Planner { root, plan, outputs: HashSet::new() };
    not_empty(&root.shaders, "list some shaders")?.iter().try_for_each(|group| planner.add(group))?;
    Ok(planner.plan)
}

fn not_empty<'a, T>(list: &'a Spanned<T>, help: &str) -> Result<&'a T, Mistake>
where
    &'a T: IntoIterator,
{
    let first = list.get_ref().into_iter().next();
    first.map(|_| list.get_ref()).ok_or_else(|| Mistake(list.span(), format!("this is empty; {help}")))
}

struct Planner<'a> {
    root: &'a Root,
    plan: Plan,
    /// The stem of each source's outputs, in lower case, as some file systems compare them.
    outputs: HashSet<String>,
}

impl Planner<'_> {
    fn add(&mut self, group: &Group) -> Result<(), Mistake> {
        let at_sources = |message| Mistake(group.sources.span(), message);
        let mut sources = Vec::new();
        for source in not_empty(&group.sources, "name a file or a folder")? {
            sources.extend(self.sources(source.get_ref()).map_err(|message| Mistake(source.span(), message))?);
        }
        let counts = group.permute.values().map(|values| values.get_ref().len()).chain([group.variants.len().max(1)]);
        if counts.fold(sources.len(), usize::saturating_mul) > MAX_SHADERS - self.outputs.len() {
            return Err(at_sources(format!("with their variants, these are past the limit of {MAX_SHADERS} shaders")));
        }
        let variants = variants(group)?;
        if variants.len() > 1 && sources.iter().all(|path| WITHOUT_MACROS.iter().any(|it| has_extension(path, it))) {
            return Err(at_sources("only GLSL has macros, so these variants would all be the same".to_owned()));
        }
        let recipe = Arc::new(self.recipe(group)?);
        for sources in sources.chunks(if group.link { sources.len() } else { 1 }) {
            for variant in &variants {
                let unit = Unit { sources: sources.to_vec(), recipe: recipe.clone(), variant: variant.clone() };
                self.claim_outputs(&unit).map_err(at_sources)?;
                self.plan.units.push(unit);
            }
        }
        Ok(())
    }

    /// The file that `given` names, or the shaders in that folder.
    fn sources(&mut self, given: &str) -> Result<Vec<PathBuf>, String> {
        let given = given.replace('\\', "/");
        let relative: PathBuf = Path::new(&given).components().filter(|it| *it != Component::CurDir).collect();
        if !relative.components().all(|it| matches!(it, Component::Normal(_))) {
            return Err("a source must be inside `sourceDir`, since its outputs mirror its path from there".to_owned());
        }
        let path = self.plan.source_dir.join(&relative);
        let path = if path.as_os_str().is_empty() { Path::new(".") } else { &path };
        let is_output =
            |path: &Path| self.plan.targets.iter().any(|it| is_within(path, &self.plan.out_dir.join(&it.name)));
        if !path.exists() {
            let hint = if given.contains('*') { "; name a folder to take every shader in it" } else { "" };
            return Err(format!("there is no `{}`{hint}", path.display()));
        } else if is_output(path) {
            return Err(format!("`{}` is among a target's outputs; give them another `outDir`", path.display()));
        } else if !path.is_dir() {
            return Ok(vec![relative]);
        }
        let found = search::shaders_in(path, |it| named_stage(it).is_some() || has_extension(it, "wgsl"), is_output)?;
        // Writing the index would make its own folder newer than it.
        self.plan.searched.extend(found.folders.into_iter().filter(|it| !is_same(it, &self.plan.out_dir)));
        Ok(found.shaders.iter().map(|it| relative.join(it)).collect())
    }

    fn recipe(&self, group: &Group) -> Result<Recipe, Mistake> {
        let mut compiler = group.compiler.as_ref().unwrap_or(&self.root.compiler).clone();
        let mut macros = self.root.defines.macros();
        macros.extend(compiler.defines);
        macros.extend(group.defines.macros());
        compiler.defines = macros.into_iter().collect();
        let index = |name: &Spanned<String>| {
            let index = self.plan.targets.iter().position(|it| it.name == *name.get_ref());
            index.ok_or_else(|| Mistake(name.span(), format!("`targets` has no `{}`", name.get_ref())))
        };
        let mut targets: Vec<_> = match &group.targets {
            Some(names) => names.iter().map(index).collect::<Result<_, _>>()?,
            None => (0..self.plan.targets.len()).collect(),
        };
        targets.sort_unstable();
        targets.dedup();
        let optimizer = group.optimize.as_ref().or(self.root.optimize.as_ref()).cloned();
        let name = group.name.as_ref().map(|it| it.0.clone()).unwrap_or_default();
        Ok(Recipe { name, compiler, wgsl_compiler: self.root.wgsl_compiler.clone(), optimizer, targets })
    }

    fn claim_outputs(&mut self, unit: &Unit) -> Result<(), String> {
        for source in &unit.sources {
            let stem = unit.folder().join(names::stem(source));
            if !self.outputs.insert(stem.to_string_lossy().to_lowercase()) {
                let stem = stem.display();
                return Err(format!("two shaders would be written as `{stem}`; give one `[[shaders]]` a `name`"));
            }
        }
        Ok(())
    }
}

fn is_same(one: &Path, other: &Path) -> bool {
    is_within(one, other) && is_within(other, one)
}

/// Each named variant, with each choice of a value for every permuted macro.
fn variants(group: &Group) -> Result<Vec<Arc<Variant>>, Mistake> {
    let named = group.variants.iter().map(|(name, defines)| Variant { name: name.0.clone(), macros: defines.macros() });
    let mut all: Vec<_> = if group.variants.is_empty() { vec![Variant::default()] } else { named.collect() };
    for (name, values) in &group.permute {
        let values = not_empty(values, "give the macro a value")?;
        let with = |variant: &Variant, text: String| {
            let mut variant = variant.clone();
            let separator = if variant.name.is_empty() { "" } else { "." };
            variant.name += &format!("{separator}{}-{}", name.0, names::tamed(&text));
            variant.macros.insert(name.0.clone(), text);
            variant
        };
        all = all.iter().flat_map(|variant| values.iter().map(|value| with(variant, value.text()))).collect();
    }
    Ok(all.into_iter().map(Arc::new).collect())
}
