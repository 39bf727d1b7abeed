//! Errors for unknown names, with the name that was probably meant.

use spirea_front::suggest;

use super::Checker;
use super::scope::Meaning;
use crate::parse::keyword_needs;
use crate::source::Report;
use crate::syntax::Name;
use crate::{builtins, codes};

/// OpenGL's names, and what Vulkan has in their place.
const REPLACED: &[(&str, &str)] = &[
    ("gl_VertexID", "`gl_VertexIndex`"),
    ("gl_InstanceID", "`gl_InstanceIndex`"),
    ("gl_FragColor", "an output such as `layout(location = 0) out vec4 color;`"),
    ("gl_FragData", "outputs such as `layout(location = 0) out vec4 color;`"),
];

#[rustfmt::skip]
const COMMON_TYPES: &[&str] = &[
    "bool", "double", "float", "int", "uint", "void", "vec2", "vec3", "vec4", "ivec2", "ivec3", "ivec4", "uvec2",
    "uvec3", "uvec4", "mat2", "mat3", "mat4", "sampler", "sampler2D", "sampler3D", "samplerCube", "image2D",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    Value,
    Function,
    Type,
}

impl Checker<'_> {
    /// Reports a name that has no meaning, once for each scope.
    #[cold]
    pub(super) fn undeclared(&mut self, name: Name, wanted: Wanted) {
        if self.is_damaged || self.context.has_given_up() {
            return;
        }
        self.scopes.set(name, Meaning::Error);
        let text = self.text(name.symbol);
        if let Some(needs) = keyword_needs(text) {
            return self.report(needs.report(self.version, name.span, &format_args!("`{text}`")));
        }
        let is_wanted = |&(symbol, _): &(_, &str)| match self.scopes.get(symbol) {
            Meaning::Variable(_) | Meaning::Member(..) | Meaning::Constant(_) => wanted == Wanted::Value,
            Meaning::Function(_) => wanted == Wanted::Function,
            Meaning::Type(_) => wanted != Wanted::Value,
            _ => false,
        };
        let (noun, built_in): (_, Vec<&str>) = match wanted {
            Wanted::Value => ("variable", builtins::variable_names().collect()),
            Wanted::Function => ("function", builtins::function_names().chain(COMMON_TYPES.iter().copied()).collect()),
            Wanted::Type => ("type", COMMON_TYPES.to_vec()),
        };
        let own = self.source.symbols.iter().filter(is_wanted).map(|(_, name)| name);
        let report = Report::invalid(codes::UNDECLARED, name.span, format!("there is no {noun} named `{text}`"));
        self.report(match REPLACED.iter().find(|row| row.0 == text) {
            Some((_, instead)) => report.help(format!("Vulkan has {instead} instead")),
            None => suggest(report, text, own.chain(built_in)),
        });
    }
}
