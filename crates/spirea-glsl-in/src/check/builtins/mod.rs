//! Calls of built-in functions: which overloads there are, and the rules of each.

mod amd;
mod atomic;
mod barrier;
mod bits;
mod call;
mod cooperative;
mod cooperative_vector;
mod debug;
mod fold;
mod image;
mod math;
mod processing;
mod ray;
mod semantics;
mod signature;
mod stage;
mod storage_tensor;
mod subgroup;
mod tensor;
mod texture;

pub(super) use fold::fold_call;
pub(super) use processing::check_other_uses;

use call::Call;

use super::Checker;
use super::overload::Candidates;
use crate::availability::Availability;
use crate::builtins;
use crate::builtins::overload::{ResultPrecision, Rule};
use crate::builtins::{Function, Overload};
use crate::ids::ExprId;
use crate::qualifiers::Precision;
use crate::source::Span;
use crate::tree::Constness;
use crate::types::Type;

impl Candidates<'_, '_> {
    /// Offers the available overloads that might take the call's arguments.
    pub(super) fn offer_built_in(&mut self, function: Function) {
        for overload in function.0 {
            if !self.is_settled() && self.cx.context.is_available(&overload.availability, self.span) {
                overload.offer(self);
            }
        }
    }
}

impl Checker<'_> {
    fn available_overloads(&self, function: Function, span: Span) -> impl Iterator<Item = &'static Overload> {
        function.0.iter().filter(move |overload| self.context.is_available(&overload.availability, span))
    }

    #[cold]
    pub(super) fn has_built_in_function(&self, name: &str, span: Span) -> bool {
        builtins::function(name).is_some_and(|function| self.available_overloads(function, span).next().is_some())
    }

    /// After a call has failed: what is lacking, if that is why. It is that of an overload that is not available here.
    pub(super) fn lacking(&self, function: Function, arguments: &[Type], span: Span) -> Option<Availability> {
        let would_match = |overload: &&'static Overload| {
            let mut candidates = Candidates::new(self, arguments, span);
            overload.offer(&mut candidates);
            !candidates.is_empty()
        };
        let matching =
            function.0.iter().filter(|it| !self.context.is_available(&it.availability, span)).find(would_match);
        let has_none = self.available_overloads(function, span).next().is_none();
        matching.or(function.0.first().filter(|_| has_none)).map(|overload| overload.availability)
    }

    /// After a call has failed: the overloads to show, each like `vec3 cross(vec3, vec3)`.
    pub(super) fn describe(&self, name: &str, function: Function, arguments: &[Type], span: Span) -> Vec<String> {
        let signatures = self.available_overloads(function, span).flat_map(|it| it.nearest(self, arguments));
        signatures.map(|signature| self.show_signature(name, &signature)).collect()
    }

    /// Checks what the types of the chosen overload leave unsaid. The arguments have been converted.
    pub(super) fn check_built_in_call(&mut self, name: &str, overload: &Overload, arguments: &[ExprId], span: Span) {
        self.context.note_use(&overload.availability, span, &format_args!("`{name}`"));
        let Some(rule) = overload.rule else { return };
        let call = &Call { name, lowering: overload.lowering, arguments, span };
        match rule {
            Rule::Derivatives(usage) => stage::require_derivatives(self, call, usage),
            Rule::Stream => call.require_known(self, 0, Constness::Specialized, "stream"),
            Rule::Atomic => atomic::check(self, call),
            Rule::ScopedBarrier => barrier::check_scoped(self, call),
            Rule::BarrierPlace => barrier::check_place(self, call),
            Rule::MatrixTransfer => cooperative::check_transfer(self, call),
            Rule::MatrixProduct => cooperative::check_product(self, call),
            Rule::Printable => debug::check_values(self, call),
            Rule::Sampler => image::require_sampler(self, call),
            Rule::TexelAccess => image::check_access(self, call),
            Rule::Invocation => ray::check_invocation(self, call),
            Rule::Intersection => ray::check_intersection(self, call),
            Rule::Interpolant => stage::check_interpolant(self, call),
            Rule::Interlock => stage::check_interlock(self, call),
            Rule::Subgroups => subgroup::require_subgroups(self, call),
            Rule::SubgroupValue => subgroup::check(self, call),
            Rule::TensorTransfer => tensor::check_transfer(self, call),
            Rule::Reduction => tensor::check_reduction(self, call),
            Rule::PerElement => tensor::check_per_element(self, call),
            Rule::Transposition => tensor::check_transposition(self, call),
            Rule::Lookup => texture::check(self, call),
            Rule::OnVectors => cooperative_vector::check(self, call),
            Rule::ElementAccess => storage_tensor::check_access(self, call),
            Rule::TensorSize => storage_tensor::check_size(self, call),
            Rule::ArrayConversion => cooperative::check_conversion(self, call),
            Rule::Processed => processing::check(self, call),
            Rule::ExplicitVertex => amd::check_vertex(self, call),
            Rule::Lanes(count) => amd::check_lanes(self, call, count),
        }
    }

    /// The precision of a call's result, for a type that has one.
    pub(super) fn built_in_precision(&self, overload: &Overload, arguments: &[ExprId]) -> Precision {
        let mut precisions = arguments.iter().map(|&argument| self.shader[argument].precision);
        match overload.precision {
            ResultPrecision::Highest => precisions.max().unwrap_or_default(),
            ResultPrecision::First => precisions.next().unwrap_or_default(),
            ResultPrecision::MediumInEs if self.version.is_es() => Precision::Medium,
            ResultPrecision::MediumInEs | ResultPrecision::High => Precision::High,
        }
    }
}
