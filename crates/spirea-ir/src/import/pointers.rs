//! Logical pointers that are chosen at run time.
//!
//! Each can lead along only a few *routes*, which show in the SPIR-V. So it is a list of numbers: which route, and the
//! indices on that. Those are chosen, and compared, as any numbers are.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use spirea_diagnostic::Diagnostic;
use spirea_spirv::analysis::Form;
use spirea_spirv::grammar::{Decoration, Op as Spv};
use spirea_spirv::{Id, Inst as SpvInst};

use super::{Importer, types};
use crate::refusal::UNSUPPORTED_POINTER;
use crate::{Binary, Kind, Module, Op, Result, Type, Value, Values, too_complex};

/// The most instructions that one pointer may come from.
const MAX_SOURCES: usize = 1024;

/// For each step, the member of a struct, or `None` for an index.
type Steps = SmallVec<[Option<u32>; 4]>;

#[derive(Clone, PartialEq)]
struct Route {
    variable: Value,
    steps: Steps,
}

#[derive(Clone)]
struct Routes(Vec<Route>);

#[derive(Clone)]
pub(super) struct Phi {
    routes: Routes,
    /// One for each number.
    variables: Values,
}

/// The places that `place` may be, and the index of the one that it is.
fn candidates(m: &mut Module, place: Value) -> (Value, Values) {
    let root = m.root(place);
    if m.op(root) != Op::Choice {
        return (m.u32(0), smallvec::smallvec![place]);
    }
    let path: Values = m.path(place).collect();
    (m.arg(root, 0), m.arg_list(root)[1..].iter().map(|&outer| m.access(outer, &path)).collect())
}

fn choice(m: &mut Module, selector: Value, places: &[Value]) -> Value {
    match *places {
        [only] => only,
        _ => m.make(Op::Choice, m.ty(places[0]), &[&[selector], places].concat()),
    }
}

/// An index of any integer type, which counts as signed.
fn index_bits(m: &mut Module, index: Value) -> Value {
    let signed = m.with_kind(index, Kind::Signed);
    let narrow = m.convert(signed, Type::I32);
    m.bitcast(narrow, Type::U32)
}

fn select_each(m: &mut Module, condition: Value, if_true: &[Value], if_false: &[Value]) -> Values {
    let select = |(&a, &b): (&Value, &Value)| if a == b { a } else { m.select(condition, a, b) };
    if_true.iter().zip(if_false).map(select).collect()
}

impl Routes {
    fn number_count(&self) -> usize {
        1 + self.0.iter().map(|route| route.steps.iter().filter(|step| step.is_none()).count()).max().unwrap_or(0)
    }

    fn numbers(&self, m: &mut Module, place: Value) -> Values {
        let (selector, places) = candidates(m, place);
        let mut chosen = self.numbers_of_candidate(m, places[0]);
        for (index, &place) in (0u32..).zip(&places).skip(1) {
            let numbers = self.numbers_of_candidate(m, place);
            let is_it = m.binary_with(Binary::Equal, selector, index);
            chosen = select_each(m, is_it, &numbers, &chosen);
        }
        chosen
    }

    fn numbers_of_candidate(&self, m: &mut Module, place: Value) -> Values {
        let member = |(ty, index)| m.constant_index(index).filter(|_| matches!(ty, Type::Struct(_)));
        let route = Route { variable: m.root(place), steps: m.steps(place).map(member).collect() };
        let indices: Values = m.path(place).zip(&route.steps).filter(|it| it.1.is_none()).map(|it| it.0).collect();
        let position = self.0.iter().position(|known| *known == route).unwrap_or(0);
        let mut numbers: Values = smallvec::smallvec![m.u32(position as u32)];
        numbers.extend(indices.into_iter().map(|index| index_bits(m, index)));
        numbers.resize(self.number_count(), m.u32(0));
        numbers
    }

    fn place(&self, m: &mut Module, numbers: &[Value]) -> Value {
        let follow = |route: &Route| {
            let mut indices = numbers[1..].iter().copied();
            let step = |step: &Option<u32>| step.map(|member| m.u32(member)).or_else(|| indices.next());
            let path: Values = route.steps.iter().filter_map(step).collect();
            m.access(route.variable, &path)
        };
        let places: Values = self.0.iter().map(follow).collect();
        choice(m, numbers[0], &places)
    }
}

impl Importer<'_> {
    #[inline(always)]
    pub(super) fn is_logical_pointer(&self, ty: Id) -> bool {
        self.known[ty].ty == Type::Void && {
            let ty = self.spirv.ty(ty);
            ty.form() == Form::Pointer && !types::is_address(ty)
        }
    }

    fn refuse_pointer(&self, fault: &str) -> Diagnostic {
        self.m.refuse(UNSUPPORTED_POINTER, fault).help("choose between indices or loaded values, not between pointers")
    }

    /// Every route that one of `pointers` may take.
    fn routes(&mut self, pointers: &[Id]) -> Result<Routes> {
        let mut routes = Vec::new();
        let mut seen = FxHashSet::default();
        // Each with the steps that follow it.
        let mut pending: Vec<_> = pointers.iter().rev().map(|&id| (id, Steps::new())).collect();
        while let Some((id, steps)) = pending.pop() {
            if !seen.insert((id, steps.clone())) {
                continue;
            } else if seen.len() > MAX_SOURCES {
                let error = too_complex(&self.m, format_args!("a pointer has more than {MAX_SOURCES} sources"));
                return Err(error.help("choose between indices"));
            }
            let def = self.def(id)?;
            let after = |first| self.steps(def, first).into_iter().chain(steps.iter().copied()).collect();
            match def.op() {
                Spv::AccessChain | Spv::InBoundsAccessChain => pending.push((def.id(0), after(1))),
                Spv::PtrAccessChain | Spv::InBoundsPtrAccessChain => pending.push((def.id(0), after(2))),
                Spv::CopyObject => pending.push((def.id(0), steps)),
                Spv::Select => pending.extend(def.ids_from(1).map(|id| (id, steps.clone()))),
                Spv::Phi => pending.extend(def.ids_from(0).step_by(2).map(|id| (id, steps.clone()))),
                Spv::Variable | Spv::FunctionParameter => routes.push(Route { variable: self.value(id)?, steps }),
                _ => {
                    return Err(
                        self.refuse_pointer("a pointer that is chosen may be null, or come from memory or a call")
                    );
                }
            }
        }
        if routes.is_empty()
            || routes.iter().any(|route| self.m.types.without_arrays(self.m.ty(route.variable)).is_handle())
        {
            return Err(self.refuse_pointer("a pointer that is chosen does not lead to data"));
        }
        Ok(Routes(routes))
    }

    /// Those of an access chain whose indices start at `first`.
    fn steps(&self, chain: SpvInst<'_>, first: usize) -> Steps {
        let mut ty = self.spirv.type_of(chain.id(0)).pointee();
        let step = |index| {
            let member = self.spirv.constant_u32(index).filter(|_| ty.form() == Form::Struct);
            ty = member.map_or(ty.element(), |member| ty.member(member));
            member
        };
        chain.ids_from(first).map(step).collect()
    }

    #[cold]
    pub(super) fn select_pointer(&mut self, inst: SpvInst<'_>) -> Result<Value> {
        let routes = self.routes(&[inst.result()])?;
        let condition = self.operand(inst, 0)?;
        let [if_true, if_false] =
            [self.place(inst, 1)?, self.place(inst, 2)?].map(|place| routes.numbers(&mut self.m, place));
        let numbers = select_each(&mut self.m, condition, &if_true, &if_false);
        self.m.check_growth().map(|()| routes.place(&mut self.m, &numbers))
    }

    fn pointer_phi(&mut self, phi: SpvInst<'_>) -> Result<Phi> {
        if let Some(known) = self.pointer_phis.get(&phi.result()) {
            return Ok(known.clone());
        }
        let branch = std::mem::replace(&mut self.m.origin, phi.index());
        let routes = self.routes(&[phi.result()])?;
        let names = std::iter::once("route").chain(std::iter::repeat("index")).take(routes.number_count());
        let variables = names.map(|name| self.m.named_local(name, Type::U32)).collect();
        self.m.origin = branch;
        Ok(self.pointer_phis.entry(phi.result()).or_insert(Phi { routes, variables }).clone())
    }

    #[cold]
    pub(super) fn store_pointer_phi(&mut self, phi: SpvInst<'_>, incoming: Id) -> Result {
        let Phi { routes, variables } = self.pointer_phi(phi)?;
        let place = self.value(incoming)?;
        let numbers = routes.numbers(&mut self.m, place);
        variables.into_iter().zip(numbers).for_each(|(variable, number)| self.m.store(variable, number));
        self.m.check_growth()
    }

    #[cold]
    pub(super) fn load_pointer_phi(&mut self, phi: SpvInst<'_>) -> Result<Value> {
        let Phi { routes, variables } = self.pointer_phi(phi)?;
        let numbers: Values = variables.into_iter().map(|variable| self.m.load(variable)).collect();
        Ok(routes.place(&mut self.m, &numbers))
    }

    /// `OpPtrAccessChain`, which moves along the array that its base is an element of.
    #[cold]
    pub(super) fn offset_pointer(&mut self, inst: SpvInst<'_>) -> Result<Value> {
        let (base, element) = (self.place(inst, 0)?, self.operand(inst, 1)?);
        let indices = self.operands_from(inst, 2)?;
        if self.m.constant_index(element) == Some(0) {
            return Ok(self.m.access(base, &indices));
        }
        let stride = self.spirv.decorations.value(self.spirv.type_id_of(inst.id(0)), Decoration::ArrayStride);
        let distance = index_bits(&mut self.m, element);
        let (selector, mut places) = candidates(&mut self.m, base);
        for place in &mut places {
            if !is_element(&self.m, *place, stride) {
                return Err(self.refuse_pointer("a pointer is moved, and not along an array that it is known to be in"));
            }
            let m = &mut self.m;
            let mut path: Values = m.path(*place).collect();
            let start = index_bits(m, path.pop().unwrap_or_default());
            path.push(m.binary(Binary::Add, start, distance));
            path.extend_from_slice(&indices);
            *place = m.access(m.root(*place), &path);
        }
        self.m.check_growth().map(|()| choice(&mut self.m, selector, &places))
    }

    #[cold]
    pub(super) fn compare_pointers(&mut self, inst: SpvInst<'_>) -> Result<Value> {
        if !self.is_logical_pointer(self.spirv.type_id_of(inst.id(0))) {
            return Err(self.unsupported(inst));
        }
        let ty = self.ty(inst.type_id())?;
        let routes = self.routes(&[inst.id(0), inst.id(1)])?;
        let [left, right] =
            [self.place(inst, 0)?, self.place(inst, 1)?].map(|place| routes.numbers(&mut self.m, place));
        if inst.op() == Spv::PtrDiff {
            let ([Route { steps, .. }], [_, .., left], [_, .., right]) = (&routes.0[..], &left[..], &right[..]) else {
                return Err(self.refuse_pointer("pointers are subtracted that are not known to be in one array"));
            };
            let distance = if steps.last() == Some(&None) {
                self.m.binary(Binary::Subtract, *left, *right)
            } else {
                self.m.u32(0)
            };
            let signed = self.m.bitcast(distance, Type::I32);
            return Ok(self.m.convert(signed, ty));
        }
        let m = &mut self.m;
        let mut are_equal = m.binary(Binary::Equal, left[0], right[0]);
        for (&left, &right) in left.iter().zip(&right).skip(1) {
            let are_these = m.binary(Binary::Equal, left, right);
            are_equal = if m.op(are_equal) == Op::Constant(1) {
                are_these
            } else {
                m.binary(Binary::And, are_equal, are_these)
            };
        }
        Ok(if inst.op() == Spv::PtrEqual { are_equal } else { m.not(are_equal) })
    }
}

/// Whether `place` is an element of an array, and that has no other stride than `stride`.
fn is_element(m: &Module, place: Value, stride: Option<u32>) -> bool {
    let mut strides: &[u32] = &[];
    let mut last = None;
    for (ty, index) in m.steps(place) {
        last = matches!(ty, Type::Array(_)).then(|| strides.first().copied());
        strides = match m.constant_index(index).and_then(|index| m.types.members(ty).get(index as usize)) {
            Some(member) => member.layout.as_ref().map_or(&[], |layout| &layout.strides),
            None => strides.get(1..).unwrap_or_default(),
        };
    }
    last.is_some_and(|own| own.zip(stride).is_none_or(|(own, stride)| own == stride))
}
