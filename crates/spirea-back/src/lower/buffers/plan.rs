//! Finds a type of the target with the same bytes as a type in memory.

use std::ops::Index;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use spirea_ir::{Array, Layout, Length, Member, Module, Scalar, SmallMap, Space, StructId, Type, few};

use crate::lower::buffers::LayoutRules;

/// Members of one variable's structs. `None` is a variable with no struct in it.
type Members = FxHashSet<Option<(StructId, u32)>>;

/// The parts of a variable that invocations may share at a finer grain than ordinary types have.
#[derive(Default)]
pub(super) struct FineParts {
    pub atomic: Members,
    /// Those with a vector that is written a component at a time.
    pub by_component: Members,
}

#[derive(Clone, Copy)]
pub(super) struct PlanId(usize);

/// How one type is kept in memory.
pub(super) struct Plan {
    /// Its type there.
    pub ty: Type,
    /// With one element of an array of unknown length.
    pub size: u32,
    alignment: u32,
    pub shape: Shape,
}

impl Plan {
    /// Whether it can start at `offset`, and then ends before the `next` member.
    fn fits(&self, offset: u32, next: Option<&Layout>) -> bool {
        offset.is_multiple_of(self.alignment) && next.is_none_or(|next| self.size <= next.offset - offset)
    }
}

pub(super) enum Shape {
    /// Parts are where they are in the value; or it is a scalar, perhaps atomic.
    Direct,
    /// An array, a matrix or a vector as an array. A wrapped element is the one member of a struct that pads it.
    Elements { element: PlanId, is_wrapped: bool },
    /// For each member of the value, where it is in memory.
    Members(Vec<(u32, PlanId)>),
    /// A matrix that is kept by rows, as this plan keeps its transpose.
    Transposed(PlanId),
}

/// What a struct's member says about everything down to the next struct.
#[derive(Clone, Copy)]
struct Inherited<'a> {
    strides: &'a [u32],
    is_row_major: bool,
    is_atomic: bool,
    is_by_component: bool,
}

impl<'a> Inherited<'a> {
    fn new(member: Option<(StructId, u32)>, layout: Option<&'a Layout>, fine: &FineParts) -> Self {
        Self {
            strides: layout.map_or(&[], |layout| &layout.strides),
            is_row_major: layout.is_some_and(|layout| layout.is_row_major),
            is_atomic: fine.atomic.contains(&member),
            is_by_component: fine.by_component.contains(&member),
        }
    }
}

pub(super) struct Planner {
    pub rules: LayoutRules,
    plans: Vec<Plan>,
    /// By whether the rules of uniform buffers held, and whether vectors were packed.
    structs: SmallMap<(StructId, bool, bool), Option<PlanId>, 4>,
    wrappers: FxHashMap<(Type, u32), Type>,
}

impl Index<PlanId> for Planner {
    type Output = Plan;

    fn index(&self, id: PlanId) -> &Plan {
        &self.plans[id.0]
    }
}

impl Planner {
    pub(super) fn new(rules: LayoutRules) -> Self {
        Self { rules, plans: Vec::new(), structs: SmallMap::default(), wrappers: FxHashMap::default() }
    }

    /// Whether memory holds a value of type `ty` as it is. A square matrix that is kept by rows only seems to be.
    pub(super) fn is_direct(&self, mut plan: PlanId, ty: Type) -> bool {
        let has_type = self[plan].ty == ty;
        while let Shape::Elements { element, .. } = self[plan].shape {
            plan = element;
        }
        has_type && !matches!(self[plan].shape, Shape::Transposed(_))
    }

    /// `None` if no type in `space` has the layout of `ty`.
    pub(super) fn plan(&mut self, m: &mut Module, ty: Type, space: Space, fine: &FineParts) -> Option<PlanId> {
        // What is atomic in one variable is not in the next, so such plans are not shared.
        let is_special = !fine.atomic.is_empty() || !fine.by_component.is_empty();
        let shared = is_special.then(|| std::mem::take(&mut self.structs));
        self.plans.reserve(16);
        let plan = Search { planner: self, m, space, fine, is_packed: false }.variable(ty);
        shared.into_iter().for_each(|shared| self.structs = shared);
        plan.filter(|&plan| space != Space::PushConstant || (self.rules.keeps_push_constants)(m, self[plan].ty))
    }

    /// The same for memory at an address, which may be aligned to no more than its scalars.
    pub(super) fn plan_packed(&mut self, m: &mut Module, ty: Type) -> Option<PlanId> {
        Search { planner: self, m, space: Space::Storage, fine: &FineParts::default(), is_packed: true }.variable(ty)
    }
}

struct Search<'a> {
    planner: &'a mut Planner,
    m: &'a mut Module,
    space: Space,
    fine: &'a FineParts,
    /// Whether the vectors from here on are packed.
    is_packed: bool,
}

impl Search<'_> {
    fn add(&mut self, ty: Type, size: u32, alignment: u32, shape: Shape) -> Option<PlanId> {
        // The padding after the last element counts, so this can fail where the buffer's own bytes fit.
        if size > self.planner.rules.max_bytes {
            return None;
        }
        self.planner.plans.push(Plan { ty, size, alignment, shape });
        Some(PlanId(self.planner.plans.len() - 1))
    }

    /// What arrays and structs are aligned to, at the least.
    fn spacing(&self) -> u32 {
        if self.space == Space::Uniform { self.planner.rules.uniform_alignment } else { 1 }
    }

    /// An array of buffers has no layout of its own.
    fn variable(&mut self, ty: Type) -> Option<PlanId> {
        let Some(buffers) = self.m.types.as_array(ty).filter(|_| self.has_layout()) else {
            return self.plan(ty, Inherited::new(None, None, self.fine));
        };
        let element = self.variable(buffers.element)?;
        let Plan { ty, size, alignment, .. } = self.planner[element];
        let ty = self.m.types.array(ty, buffers.length);
        self.add(ty, size, alignment, Shape::Elements { element, is_wrapped: false })
    }

    /// What `attempt` finds with ordinary vectors, or else with packed ones.
    fn or_packed(&mut self, attempt: impl Fn(&mut Self) -> Option<PlanId>) -> Option<PlanId> {
        let plan = attempt(self);
        if plan.is_some() || self.is_packed || !self.planner.rules.packs_vectors {
            return plan;
        }
        self.is_packed = true;
        let plan = attempt(self);
        self.is_packed = false;
        plan
    }

    fn has_layout(&self) -> bool {
        self.space != Space::Workgroup
    }

    fn plan(&mut self, ty: Type, inherited: Inherited<'_>) -> Option<PlanId> {
        let Inherited { strides, is_row_major, is_atomic, is_by_component } = inherited;
        let splits_vectors = is_atomic || is_by_component;
        // Without a layout, a number may take more room than it has.
        let is_lacking = |scalar| self.has_layout() && !(self.planner.rules.types.has_scalar)(scalar);
        if ty.scalar().is_some_and(|it| is_lacking(it) || is_atomic && it.bits != 32) {
            return None;
        }
        match ty {
            Type::Scalar(scalar) if is_atomic => {
                let integer = if scalar.is_integer() { scalar } else { Scalar::U32 };
                self.add(Type::Atomic(integer), 4, 4, Shape::Direct)
            }
            Type::Address if self.planner.rules.types.has_addresses => self.add(ty, 8, 8, Shape::Direct),
            Type::Vector(scalar, count) if self.is_packed && !splits_vectors && scalar.bits <= 32 => {
                self.add(Type::Packed(scalar, count), scalar.bytes() * u32::from(count), scalar.bytes(), Shape::Direct)
            }
            Type::Vector(scalar, count) if splits_vectors || self.is_packed => {
                let element = self.plan(Type::Scalar(scalar), inherited)?;
                self.elements(element, Length::Fixed(count.into()), Some(scalar.bytes()))
            }
            Type::Scalar(scalar) | Type::Vector(scalar, _) => {
                let (size, alignment) = (self.planner.rules.vector)(scalar, ty.components());
                self.add(ty, size, alignment, Shape::Direct)
            }
            Type::Matrix { scalar, columns, rows } if is_row_major => {
                let transpose = Type::Matrix { scalar, columns: rows, rows: columns };
                let rows = self.plan(transpose, Inherited { is_row_major: false, ..inherited })?;
                let Plan { ty, size, alignment, .. } = self.planner[rows];
                self.add(ty, size, alignment, Shape::Transposed(rows))
            }
            Type::Matrix { scalar, columns, rows } => self.or_packed(|search| {
                let column = search.plan(Type::Vector(scalar, rows), inherited)?;
                let natural = search.planner[column].alignment;
                if strides.first().is_none_or(|&stride| stride == natural) && !splits_vectors && !search.is_packed {
                    return search.add(ty, natural * u32::from(columns), natural, Shape::Direct);
                }
                search.elements(column, Length::Fixed(columns.into()), strides.first().copied())
            }),
            Type::Array(id) => self.or_packed(|search| {
                let Array { element, length } = search.m.types.arrays[id];
                let element =
                    search.plan(element, Inherited { strides: strides.get(1..).unwrap_or_default(), ..inherited })?;
                search.elements(element, length, strides.first().copied())
            }),
            Type::Struct(id) => {
                let key = (id, self.spacing() > 1, self.is_packed);
                self.planner.structs.get(key).copied().unwrap_or_else(|| {
                    let plan = self.members(id);
                    *self.planner.structs.get_or_insert(key, plan)
                })
            }
            _ => None,
        }
    }

    fn elements(&mut self, element: PlanId, length: Length, stride: Option<u32>) -> Option<PlanId> {
        let Plan { ty: mut element_type, size, alignment, .. } = self.planner[element];
        let natural = size.checked_next_multiple_of(alignment)?;
        let stride = if self.has_layout() { stride? } else { natural };
        let required = alignment.max(self.spacing());
        if stride < natural || stride % required != 0 {
            return None;
        }
        if stride > natural {
            element_type = self.wrapper(element_type, stride);
        }
        let count = if let Length::Fixed(count) = length { count } else { 1 };
        let ty = self.m.types.array(element_type, length);
        let size = stride.checked_mul(count)?;
        self.add(ty, size, alignment, Shape::Elements { element, is_wrapped: stride > natural })
    }

    fn wrapper(&mut self, ty: Type, stride: u32) -> Type {
        let m = &mut *self.m;
        *self.planner.wrappers.entry((ty, stride)).or_insert_with(|| {
            let member = Member { padded_size: Some(stride), ..Member::new(m.add_name("value"), ty) };
            let name = m.add_name(format!("Stride{stride}"));
            m.types.add_struct(name, vec![member])
        })
    }

    fn members(&mut self, id: StructId) -> Option<PlanId> {
        // No struct holds itself, so nothing looks at its members meanwhile.
        let mut source = std::mem::take(&mut self.m.types.structs[id].members);
        let plan = self.lay_out(id, &mut source);
        self.m.types.structs[id].members = source;
        plan
    }

    fn lay_out(&mut self, id: StructId, source: &mut [Member]) -> Option<PlanId> {
        let mut order: SmallVec<[usize; 16]> = few(0..source.len());
        if self.has_layout() {
            order.sort_by_key(|&index| source[index].layout.as_ref().map(|layout| layout.offset));
        }
        let mut laid = LaidOut { members: Vec::with_capacity(source.len()), alignment: 1, ..LaidOut::default() };
        let mut places = SmallVec::<[_; 16]>::from_elem((0, PlanId(0)), source.len());
        let mut is_same = true;
        for (position, &index) in order.iter().enumerate() {
            let member = &source[index];
            let layout = member.layout.as_ref().filter(|_| self.has_layout());
            let inherited = Inherited::new(Some((id, index as u32)), layout, self.fine);
            let next = order.get(position + 1).and_then(|&next| source[next].layout.as_ref());
            let plan = self.or_packed(|search| {
                let plan = search.plan(member.ty, inherited)?;
                layout.is_none_or(|own| search.planner[plan].fits(own.offset, next)).then_some(plan)
            })?;
            if self.has_layout() {
                let spacing = self.spacing();
                laid.make_room(self.m, layout?.offset, &self.planner[plan], spacing)?;
            }
            let ty = self.planner[plan].ty;
            is_same &= index == laid.members.len() && self.planner.is_direct(plan, member.ty);
            places[index] = (laid.members.len() as u32, plan);
            laid.members.push(Member::new(member.name, ty));
        }
        let size = laid
            .end
            .checked_next_multiple_of(laid.alignment)
            .filter(|_| (1..=self.planner.rules.max_members).contains(&laid.members.len()))?;
        if !is_same {
            let ty = self.m.types.add_struct(self.m.types.structs[id].name, laid.members);
            return self.add(ty, size, laid.alignment, Shape::Members(places.to_vec()));
        }
        if self.has_layout() {
            source.iter_mut().zip(&laid.members).for_each(|(own, laid)| own.padded_size = laid.padded_size);
        }
        self.add(Type::Struct(id), size, laid.alignment, Shape::Direct)
    }
}

/// The members of a struct so far.
#[derive(Default)]
struct LaidOut {
    members: Vec<Member>,
    last_offset: u32,
    end: u32,
    /// Where the next member may start.
    free: u32,
    alignment: u32,
}

impl LaidOut {
    /// Pads so that `next` starts at `offset`, if it can be there.
    fn make_room(&mut self, m: &mut Module, offset: u32, next: &Plan, spacing: u32) -> Option<()> {
        let spacing = if matches!(next.ty, Type::Array(_) | Type::Struct(_)) { spacing } else { 1 };
        let required = next.alignment.max(spacing);
        if offset < self.free || !offset.is_multiple_of(required) {
            return None;
        }
        if self.members.is_empty() && offset > 0 {
            self.end = Some(4).filter(|_| offset >= 4)?;
            self.alignment = 4;
            self.members.push(Member::new(m.add_name("padding"), Type::U32));
        }
        if let Some(last) = self.members.last_mut().filter(|_| self.end.next_multiple_of(next.alignment) != offset) {
            last.padded_size = Some(offset - self.last_offset);
        }
        (self.last_offset, self.end) = (offset, offset.checked_add(next.size)?);
        self.free = self.end.checked_next_multiple_of(spacing)?;
        self.alignment = self.alignment.max(next.alignment);
        Some(())
    }
}
