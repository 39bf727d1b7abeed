//! Finds the few overloads that a call or a declaration can mean, however many share its name.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::ids::FunctionId;
use crate::tree::Shader;
use crate::types::{Scalar, Type};

/// The functions by the first of their name, and by their parameters.
type Table = FxHashMap<(FunctionId, Vec<Type>), Vec<FunctionId>>;

#[derive(Default)]
pub(super) struct OverloadIndex {
    /// For each function, the first of its name. For that one, whether there are others: only then is it in the tables.
    families: SmallVec<[(FunctionId, bool); 4]>,
    by_types: Table,
    by_shapes: Table,
}

/// What no implicit conversion changes.
fn shapes(types: &[Type]) -> Vec<Type> {
    let shape = |ty: &Type| match ty {
        Type::Sampler { .. } => Type::Sampler { is_shadow: false },
        _ => ty.with_scalar(Scalar::F32),
    };
    types.iter().map(shape).collect()
}

impl OverloadIndex {
    /// The functions of the family of `first` that might take these arguments: one if it takes them exactly.
    pub(super) fn candidates(&self, first: FunctionId, arguments: &[Type]) -> &[FunctionId] {
        let (only, false) = &self.families[first.index()] else {
            let exact = self.by_types.get(&(first, arguments.to_vec()));
            return exact.or_else(|| self.by_shapes.get(&(first, shapes(arguments)))).map_or(&[], Vec::as_slice);
        };
        std::slice::from_ref(only)
    }

    pub(super) fn is_overloaded(&self, first: FunctionId) -> bool {
        self.families[first.index()].1
    }

    /// The whole family of `first`, in time that only an error can afford.
    pub(super) fn all(&self, first: Option<FunctionId>) -> impl Iterator<Item = FunctionId> {
        (0..self.families.len()).filter(move |&it| Some(self.families[it].0) == first).map(FunctionId::new)
    }

    fn insert(&mut self, first: FunctionId, function: FunctionId, types: Vec<Type>) {
        self.by_shapes.entry((first, shapes(&types))).or_default().push(function);
        self.by_types.entry((first, types)).or_default().push(function);
    }

    /// Records the latest function, which joins the family of `first` or starts its own.
    pub(super) fn add(&mut self, shader: &Shader, first: Option<FunctionId>, function: FunctionId) {
        self.families.push((first.unwrap_or(function), false));
        let Some(first) = first else { return };
        let types = |function: FunctionId| shader.parameter_types(&shader[function]).collect();
        if !std::mem::replace(&mut self.families[first.index()].1, true) {
            self.insert(first, first, types(first));
        }
        self.insert(first, function, types(function));
    }

    /// The function of the family of `first` that has exactly these parameters.
    pub(super) fn find(&self, shader: &Shader, first: FunctionId, types: Vec<Type>) -> Option<FunctionId> {
        if shader.parameter_types(&shader[first]).eq(types.iter().copied()) {
            return Some(first);
        }
        Some(self.by_types.get(&(first, types))?[0])
    }
}
