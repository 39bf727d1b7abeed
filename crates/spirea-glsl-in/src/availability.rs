//! The versions, extensions and stages that have a feature.

use std::fmt;

use bitflags::bitflags;
use spirea_spirv::{Api, TargetEnv};

use crate::codes;
use crate::extensions::{Extension, ExtensionSet};
use crate::options::Stage;
use crate::source::{Report, Span};
use crate::version::Version;

bitflags! {
    /// The bits are in the order of [`Stage`].
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Stages: u16 {
        const VERTEX = 1 << 0;
        const TESSELLATION_CONTROL = 1 << 1;
        const TESSELLATION_EVALUATION = 1 << 2;
        const GEOMETRY = 1 << 3;
        const FRAGMENT = 1 << 4;
        const COMPUTE = 1 << 5;
        const TASK = 1 << 6;
        const MESH = 1 << 7;
        const RAY_GENERATION = 1 << 8;
        const INTERSECTION = 1 << 9;
        const ANY_HIT = 1 << 10;
        const CLOSEST_HIT = 1 << 11;
        const MISS = 1 << 12;
        const CALLABLE = 1 << 13;
    }
}

impl Stages {
    pub(crate) const TESSELLATION: Self = Self::of(&[Stage::TessellationControl, Stage::TessellationEvaluation]);
    /// The stages that run in workgroups.
    pub(crate) const WORKGROUP: Self = Self::of(&[Stage::Compute, Stage::Task, Stage::Mesh]);
    pub(crate) const RAY_TRACING: Self = Self::from_bits_retain(0b11_1111 << 8);
    /// The stages that can trace a ray.
    pub(crate) const TRACERS: Self = Self::of(&[Stage::RayGeneration, Stage::ClosestHit, Stage::Miss]);

    const fn only(stage: Stage) -> Self {
        Self::from_bits_retain(1 << stage as u16)
    }

    pub(crate) const fn of(stages: &[Stage]) -> Self {
        match stages {
            [] => Self::empty(),
            [first, rest @ ..] => Self::only(*first).union(Self::of(rest)),
        }
    }

    pub(crate) const fn has(self, stage: Stage) -> bool {
        self.contains(Self::only(stage))
    }
}

/// A feature is there, in its stages, from a version on or with any one of its extensions.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Availability {
    pub desktop: u16,
    pub es: u16,
    pub extensions: &'static [Extension],
    pub stages: Stages,
}

/// The version of a profile that never has a feature.
pub(crate) const NEVER: u16 = u16::MAX;
pub(crate) const ALWAYS: Availability = since(0, 0);

pub(crate) const fn since(desktop: u16, es: u16) -> Availability {
    Availability { desktop, es, extensions: &[], stages: Stages::all() }
}

/// Only with one of these extensions.
pub(crate) const fn with(extensions: &'static [Extension]) -> Availability {
    since(NEVER, NEVER).or(extensions)
}

impl Availability {
    pub(crate) const fn or(self, extensions: &'static [Extension]) -> Self {
        Self { extensions, ..self }
    }

    pub(crate) const fn only_in(self, stages: Stages) -> Self {
        Self { stages, ..self }
    }

    /// Whether the version or the extensions give the feature, in some stage.
    pub(crate) fn is_in_language(&self, version: Version, extensions: &ExtensionSet) -> bool {
        version.is_at_least(self.desktop, self.es) || extensions.contains_any(self.extensions)
    }

    /// The error for using `what`, the subject of a sentence, without the version or an extension.
    #[cold]
    pub(crate) fn report(&self, version: Version, span: Span, what: &dyn fmt::Display) -> Report {
        let report = Report::invalid(codes::UNAVAILABLE, span, format!("{what} needs {}", self.needs(version)));
        match self.extensions.first() {
            Some(extension) => report.help(format!("add `#extension {extension} : require`")),
            None => report,
        }
    }

    /// What a source of this version lacks, as in "needs ...".
    pub(crate) fn needs(&self, version: Version) -> impl fmt::Display {
        let (number, suffix) = if version.is_es() { (self.es, " es") } else { (self.desktop, "") };
        let version_choice = (number != NEVER).then(|| format!("`#version {number}{suffix}`"));
        let choices: Vec<_> =
            version_choice.into_iter().chain(self.extensions.iter().map(|it| format!("`{it}`"))).collect();
        match &choices[..] {
            [] => (if version.is_es() { "desktop GLSL" } else { "GLSL ES" }).to_owned(),
            _ => choices.join(" or "),
        }
    }
}

/// Adds the oldest version of Vulkan that has this version of SPIR-V.
pub(crate) fn suggest_target(report: Report, needed: spirea_spirv::Version) -> Report {
    let is_enough = |env: &&TargetEnv| env.api() == Api::Vulkan && env.spirv_version() >= needed;
    let enough = TargetEnv::ALL.iter().filter(|&&env| env != TargetEnv::Vulkan1_1Spirv1_4).find(is_enough);
    enough.into_iter().fold(report, |report, env| report.help(format_args!("compile with `--target-env {env}`")))
}
