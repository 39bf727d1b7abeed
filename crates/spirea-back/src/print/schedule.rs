//! Decides which values are written where they are used and which get a name, and where each variable is declared.
//!
//! A value moves to its user only if nothing that it reads is written on the way. Nothing moves up, so a load that may
//! fault stays behind whatever guards it. A value with a side effect goes only where nothing else is computed, so the
//! order in which a language takes operands does not matter. A guarded right side of `&&` or `||` always stays whole.

use std::cell::OnceCell;

use spirea_ir::analysis::Scopes;
use spirea_ir::{
    Arena, Binary, Block, Effects, FlagTable, FunctionId, GlobalId, Inst, Marks, Module, Name, Op, Space, Table, Type,
    Uses, Value, Values,
};

use super::locations::{LastWrites, Locations};
use crate::resource::{Resource, read_only};

/// A larger expression is split, to stay readable and shallow.
const MAX_WEIGHT: u16 = 60;
/// An expression of overrides costs nothing to run, so one this small is written out at each use.
const MAX_REPEATED_WEIGHT: u16 = 5;

const SHARED: Locations = Locations::SHARED;
const PRIVATE: Locations = Locations::PRIVATE;
const CONTROL: Locations = Locations::CONTROL;

#[derive(Clone, Copy, Default)]
struct Info {
    is_inline: bool,
    /// Of part of a guarded right side: whether it, or one of its own parts, writes something.
    has_effect: bool,
    weight: u16,
    /// Of an expression of overrides.
    depth: u8,
    reads: Locations,
    /// In the written order, from 1. It is 0 for what floats.
    position: u32,
    /// Of a local variable: the instructions that first and last mention it, and the block of the first.
    first_mention: Value,
    last_mention: Value,
    home: Block,
    /// Of a local variable: whether it must be declared before the statement of the function's body that first mentions it.
    is_declared_early: bool,
}

pub struct Schedule<'a> {
    pub(super) m: &'a Module,
    infos: Arena<Value, Info>,
    /// Each local variable, in the order of first mention.
    pub locals: Values,
}

impl<'a> Schedule<'a> {
    /// `selects_lazily` says that only the chosen side of `?:` runs.
    pub fn new(m: &'a Module, resources: &[Resource], selects_lazily: bool) -> Self {
        assert!(m.knows_uses(), "a schedule follows `count_uses`");
        let schedule = Self { m, infos: m.value_table(), locals: Values::new() };
        let mut scheduler = Scheduler {
            m,
            selects_lazily,
            is_read_only: read_only(m, resources),
            schedule,
            function_writes: m.functions.small_table(),
            last_writes: LastWrites::new(),
            position: 0,
            loop_start: 0,
            current: Block::default(),
            is_open: m.blocks.flag_table(),
            is_in_continuing: false,
            scopes: OnceCell::new(),
        };
        if !m.blocks[m.overrides].is_empty() {
            scheduler.overrides();
        }
        for &function in &m.call_order {
            let written = scheduler.block(m, m.functions[function].body);
            let memory = (SHARED | PRIVATE).when(written.meets(SHARED | PRIVATE));
            scheduler.function_writes[function] = memory | written & CONTROL;
        }
        scheduler.schedule
    }

    /// Whether `value` is written as part of its users.
    #[inline]
    pub fn is_inline(&self, value: Value) -> bool {
        self.infos[value].is_inline
    }

    /// That of an instruction in the written order, from 1. It is 0 for what floats.
    pub(super) fn position(&self, value: Value) -> u32 {
        self.infos[value].position
    }

    pub fn is_used(&self, value: Value) -> bool {
        self.m.uses(value) != Uses::None
    }

    /// How many operations `value` is written with.
    pub fn weight(&self, value: Value) -> u16 {
        self.infos[value].weight
    }

    /// How deeply they nest, in an expression of overrides.
    pub fn depth(&self, value: Value) -> u8 {
        self.infos[value].depth
    }

    /// The store that declares `local`, unless it is declared early.
    pub fn declaration(&self, local: Value) -> Option<Value> {
        Some(self.infos[local]).filter(|info| !info.is_declared_early).map(|info| info.first_mention)
    }

    /// The positions of the first and the last instruction that mention `local`.
    pub fn mentions(&self, local: Value) -> [u32; 2] {
        [self.infos[local].first_mention, self.infos[local].last_mention].map(|it| self.position(it))
    }
}

struct Scheduler<'a> {
    m: &'a Module,
    selects_lazily: bool,
    is_read_only: FlagTable<GlobalId>,
    schedule: Schedule<'a>,
    /// What a function writes besides its own variables and those passed to it.
    function_writes: Table<FunctionId, Locations>,
    last_writes: LastWrites,
    /// The positions of the latest instruction, and of the innermost loop.
    position: u32,
    loop_start: u32,
    /// The block that the walk is in, and those around it.
    current: Block,
    is_open: FlagTable<Block>,
    /// Only a continuing block can see into a block that has ended, so only it needs the scopes.
    is_in_continuing: bool,
    scopes: OnceCell<Scopes>,
}

impl Scheduler<'_> {
    /// Whether to write `value` again for each use: a variable or a part of a value needs no second name.
    fn is_cheap(&self, value: Value) -> bool {
        let m = self.m;
        let Inst { op: Op::Load, name: Name::NONE, .. } = m[value] else { return m.is_view(value) };
        m.path(m.arg(value, 0)).all(|index| m.op(index).is_literal()) && !self.is_shared(m.arg(value, 0))
    }

    fn is_shared(&self, place: Value) -> bool {
        match self.m.op(self.m.root(place)) {
            Op::Global(global) if self.m.globals[global].space == Space::Storage => !self.is_read_only[global],
            Op::Global(global) => self.m.globals[global].space == Space::Workgroup,
            op => matches!(op, Op::Deref),
        }
    }

    /// Only a scalar can be an override of its own.
    fn overrides(&mut self) {
        let m = self.m;
        // What is written twice has its operands written twice.
        let mut is_repeated = m.value_table::<bool>();
        for &value in m.blocks[m.overrides].iter().rev() {
            is_repeated[value] |= m.uses(value) != Uses::One;
            if is_repeated[value] && !matches!(m.ty(value), Type::Scalar(_)) {
                m.args(value).for_each(|operand| is_repeated[operand] = true);
            }
        }
        for &value in &m.blocks[m.overrides] {
            let (weight, depth) = self.weigh(value);
            self.position += 1;
            let info = &mut self.schedule.infos[value];
            info.position = self.position;
            let is_simple = m[value].name == Name::NONE
                && weight <= if is_repeated[value] { MAX_REPEATED_WEIGHT } else { MAX_WEIGHT };
            info.is_inline = !matches!(m.ty(value), Type::Scalar(_)) || is_simple && m.effects(value).is_empty();
            info.weight = weight;
            info.depth = depth;
        }
    }

    fn weigh(&self, value: Value) -> (u16, u8) {
        let mut weight = 1u16;
        let mut depth = 1;
        self.m.inputs(value, &mut |input| {
            if let Info { is_inline: true, weight: part, depth: below, .. } = self.schedule.infos[input] {
                weight = weight.saturating_add(part);
                depth = below.saturating_add(1).max(depth);
            }
        });
        (weight, depth)
    }

    fn memory_of(&self, place: Value) -> Locations {
        let root = self.m.root(place);
        match self.m.op(root) {
            Op::Global(global) if matches!(self.m.globals[global].space, Space::Private | Space::Output) => PRIVATE,
            Op::Global(_) | Op::Deref => SHARED.when(self.is_shared(place)),
            _ => Locations::of(root),
        }
    }

    /// What `value` itself reads and writes.
    #[inline(always)]
    fn touches(&self, m: &Module, value: Value) -> (Locations, Locations) {
        match m.op(value) {
            Op::Binary(_) | Op::Extract | Op::Construct | Op::Swizzle(_) => (Locations::NONE, Locations::NONE),
            Op::Math(math) if !math.is_derivative() => (Locations::NONE, Locations::NONE),
            op @ (Op::Load | Op::Store) => {
                let memory = self.memory_of(m.arg(value, 0));
                let is_load = matches!(op, Op::Load);
                (memory.when(is_load), memory.when(!is_load))
            }
            _ => self.effects_of(value),
        }
    }

    /// The same for what is not a plain load or store.
    #[inline(never)]
    fn effects_of(&self, value: Value) -> (Locations, Locations) {
        let m = self.m;
        match m.op(value) {
            Op::Call(callee) if !m.functions[callee].is_helper() => {
                let places = m.args(value).filter(|&it| m.op(it).is_place());
                let passed = places.fold(Locations::NONE, |all, it| all | self.memory_of(it));
                (SHARED | PRIVATE | CONTROL | passed, self.function_writes[callee] | passed)
            }
            Op::Demote => (Locations::NONE, SHARED | CONTROL),
            Op::Intrinsic(_)
            | Op::Math(_)
            | Op::Atomic(..)
            | Op::Image(_)
            | Op::RayQuery(_)
            | Op::Subgroup(_)
            | Op::Barrier(_)
            | Op::Interpolate(_)
            | Op::IsHelper => {
                let has = |effect| m.effects(value).contains(effect);
                (
                    SHARED.when(has(Effects::READS)) | CONTROL.when(has(Effects::CONVERGES)),
                    SHARED.when(has(Effects::WRITES)),
                )
            }
            _ => (Locations::NONE, Locations::NONE),
        }
    }

    /// Returns everything that `block` writes.
    fn block(&mut self, m: &Module, block: Block) -> Locations {
        let mut written = Locations::NONE;
        let outer = std::mem::replace(&mut self.current, block);
        self.is_open[block] = true;
        for (index, &value) in m.blocks[block].iter().enumerate() {
            let op = m.op(value);
            self.position += 1;
            let position = self.position;
            let (mut reads, writes) = self.touches(m, value);
            let mut has_effect = writes != Locations::NONE;
            // The right side of `&&` and `||` does not always run.
            let is_guarded = m[value].marks.contains(Marks::GUARDED);
            if is_guarded || matches!(op, Op::Binary(Binary::And | Binary::Or)) && m.ty(value) == Type::BOOL {
                let (guarded_reads, has_guarded_effect) = self.take_guarded_parts(value);
                reads |= guarded_reads;
                has_effect |= has_guarded_effect;
                self.schedule.infos[value].has_effect = is_guarded && has_effect;
            }
            if matches!(op, Op::Select) && self.selects_lazily && !is_guarded {
                for side in m.args(value).skip(1) {
                    let info = &mut self.schedule.infos[side];
                    info.is_inline &= !info.reads.meets(CONTROL);
                }
            }
            let mut weight = 1u16;
            m.padded_inputs(
                value,
                #[inline(always)]
                |input| {
                    if let Some(inlined) = self.use_input(m, value, input) {
                        reads |= inlined.reads;
                        weight = weight.saturating_add(inlined.weight);
                    }
                },
            );
            let is_inline = match m.uses(value) {
                _ if is_guarded => true,
                _ if m[value].name != Name::NONE || matches!(op, Op::Let) || weight > MAX_WEIGHT => false,
                Uses::One if has_effect => {
                    m.blocks[block].get(index + 1).is_some_and(|&next| is_only_step(m, next, value))
                }
                uses => uses == Uses::One || uses == Uses::Several && self.is_cheap(value),
            };
            let info = &mut self.schedule.infos[value];
            info.is_inline = is_inline;
            info.weight = weight;
            info.reads = reads;
            info.position = position;
            self.last_writes.record(writes, position);
            written |= writes;
            if op.has_blocks() {
                written |= self.construct(value, position);
            }
        }
        self.is_open[block] = false;
        self.current = outer;
        written
    }

    /// Settles the operands of `user` that do not always run. Returns what the guarded ones read, and if one has an effect.
    #[inline(never)]
    fn take_guarded_parts(&mut self, user: Value) -> (Locations, bool) {
        let m = self.m;
        let is_guarded = |value: Value| m[value].marks.contains(Marks::GUARDED);
        let (mut reads, mut has_effect) = (Locations::NONE, false);
        let mut settle = |input: Value| {
            let info = &mut self.schedule.infos[input];
            if is_guarded(input) {
                // With its reads gone to its user, no write can part the two.
                reads |= std::mem::take(&mut info.reads);
                has_effect |= info.has_effect;
            } else {
                info.is_inline &= !info.reads.meets(CONTROL);
            }
        };
        if is_guarded(user) {
            m.inputs(user, &mut settle);
        } else {
            settle(m.arg(user, 1));
        }
        (reads, has_effect)
    }

    #[inline(never)]
    fn construct(&mut self, construct: Value, position: u32) -> Locations {
        let (m, outer_loop, is_in_continuing) = (self.m, self.loop_start, self.is_in_continuing);
        let mut written = Locations::NONE;
        if let Op::Loop(..) = m.op(construct) {
            // A write late in the loop comes before the next iteration's reads.
            let mut note = |it| {
                if !matches!(m.op(it), Op::Load) {
                    written |= self.touches(m, it).1;
                }
            };
            m.child_indices(construct).for_each(|index| m.visit(m.child(construct, index), &mut note));
            self.last_writes.record(written, position);
            self.loop_start = position;
        }
        self.last_writes.record(CONTROL, position);
        for child in m.child_indices(construct).map(|index| m.child(construct, index)) {
            written |= self.block(m, child);
            let end = m.blocks[child].last().map_or(0, |&last| self.schedule.position(last));
            self.last_writes.record(CONTROL, end);
            self.is_in_continuing |= matches!(m.op(construct), Op::Loop(..));
        }
        self.is_in_continuing = is_in_continuing;
        self.loop_start = outer_loop;
        written
    }

    /// Returns what is known of `input`, if it is to be written inside `user`.
    #[inline(always)]
    fn use_input(&mut self, m: &Module, user: Value, input: Value) -> Option<&Info> {
        if self.schedule.infos[input].is_inline {
            // The start of a loop counts as a write too.
            let is_recent = self.schedule.position(input) >= self.last_writes.of_any;
            return if is_recent { Some(&self.schedule.infos[input]) } else { self.move_to_user(input) };
        }
        if matches!(m.op(input), Op::Local) {
            self.mention(user, input);
        }
        None
    }

    #[inline(never)]
    fn move_to_user(&mut self, input: Value) -> Option<&Info> {
        let info = &self.schedule.infos[input];
        let position = info.position;
        let would_repeat = position < self.loop_start
            && position > self.m.blocks[self.m.overrides].len() as u32
            && !(self.is_cheap(input) && info.weight < 3);
        if would_repeat || self.last_writes.any_since(info.reads, position) {
            self.schedule.infos[input].is_inline = false;
            return None;
        }
        Some(&self.schedule.infos[input])
    }

    /// A store can declare its variable if it sets all of it, and everything else that mentions it is in its scope.
    #[inline(never)]
    fn mention(&mut self, user: Value, local: Value) {
        let Schedule { infos, locals, .. } = &mut self.schedule;
        let info = &mut infos[local];
        if info.first_mention == Value::NONE {
            locals.push(local);
            info.first_mention = user;
            info.home = self.current;
            info.is_declared_early = !matches!(self.m.op(user), Op::Store) || self.m.arg(user, 0) != local;
        } else if !info.is_declared_early {
            let scopes = || self.scopes.get_or_init(|| Scopes::of(self.m));
            let is_seen = self.is_open[info.home] || self.is_in_continuing && scopes().sees(user, info.first_mention);
            info.is_declared_early = !is_seen || user == info.first_mention;
        }
        info.last_mention = user;
    }
}

/// Whether `statement` computes nothing but `value`, so that a side effect of that can happen inside it.
fn is_only_step(m: &Module, statement: Value, value: Value) -> bool {
    match m.op(statement) {
        Op::Store => m.arg(statement, 1) == value && m.path(m.arg(statement, 0)).all(|index| m.op(index).is_literal()),
        Op::Let | Op::Return | Op::If(..) => m.arg(statement, 0) == value,
        _ => false,
    }
}
