//! Random changes to a module that follow the grammar, so that many of them leave it valid.
//!
//! The property tests and the fuzz targets share this.

mod draft;
mod graft;

pub(crate) use draft::Draft;
use draft::{Instruction, Section, VERSION, Word, id, literal};
use fastrand::Rng;
use spirea_spirv::Version;
use spirea_spirv::grammar::{Category, InstructionInfo, Op, OperandKind, Quantifier};

/// Numbers at which something tends to change, as integers and as the bits of floats.
#[rustfmt::skip]
const EDGES: &[u32] = &[
    0, 1, 2, 3, 4, 5, 7, 8, 12, 15, 16, 17, 31, 32, 33, 64, 127, 128, 255, 256, 257, 0x7bff, 0x7c00, 0x8000, 0xffff,
    0x1_0000, 0x100_0000, 0x1000_0000, 0x4000_0000, 0x7fff_fff0, 0x7fff_ffff, 0x8000_0000, 0xffff_fff8, 0xffff_fffe,
    0xffff_ffff, 0x3f00_0000, 0x3f80_0000, 0xbf80_0000, 0x4f00_0000, 0x4f80_0000, 0x477f_f000, 0x7f7f_ffff,
    0x7f80_0000, 0xff80_0000, 0x7fc0_0000,
];

/// `draft` with one change. Some changes take an instruction from `donor`.
pub(crate) fn mutant(draft: &Draft, donor: &Draft, rng: &mut Rng) -> Draft {
    loop {
        let mut mutator = Mutator { draft: draft.clone(), donor, rng };
        let change = match mutator.rng.u8(..24) {
            0..=4 => Mutator::change_id,
            5..=8 => Mutator::change_literal,
            9..=10 => Mutator::change_opcode,
            11..=12 => Mutator::use_new_constant,
            13 => Mutator::remove,
            14 => Mutator::move_or_copy,
            15 => Mutator::change_header,
            16..=17 => Mutator::add_construct,
            18 => Mutator::borrow_annotation,
            _ => Mutator::graft,
        };
        if change(&mut mutator).is_some() {
            return mutator.draft;
        }
    }
}

/// Each change gives `None` where the module has nothing to apply it to.
struct Mutator<'a> {
    draft: Draft,
    donor: &'a Draft,
    rng: &'a mut Rng,
}

fn pick<T>(rng: &mut Rng, items: impl Iterator<Item = T>) -> Option<T> {
    rng.choice(items.collect::<Vec<_>>())
}

impl Mutator<'_> {
    fn one_in(&mut self, count: u32) -> bool {
        self.rng.u32(..count) == 0
    }

    fn number(&mut self) -> u32 {
        if self.one_in(3) { self.rng.u32(..5) } else { EDGES[self.rng.usize(..EDGES.len())] }
    }

    /// An instruction, counted through the globals and then the code, and the position of one of its words.
    fn pick_word(&mut self, is_wanted: impl Fn(Word) -> bool) -> Option<(usize, usize)> {
        let matters = |it: &Instruction| !matches!(it.section(), Section::Sources | Section::Names);
        let instructions = self.draft.all().enumerate().filter(|it| matters(it.1));
        let words = instructions.flat_map(|(at, it)| it.args.iter().enumerate().map(move |word| (at, word)));
        pick(self.rng, words.filter(|(_, word)| is_wanted(*word.1)).map(|(at, word)| (at, word.0)))
    }

    fn instruction(&mut self, at: usize) -> &mut Instruction {
        let Draft { globals, code, .. } = &mut self.draft;
        at.checked_sub(globals.len()).map_or_else(|| &mut globals[at], |at| &mut code[at])
    }

    /// A place in the code, inside a block, before which an ordinary instruction may go.
    fn pick_gap(&mut self) -> Option<usize> {
        use Op::*;
        let is_gap = |pair: &[Instruction]| {
            !matches!(pair[0].op, SelectionMerge | LoopMerge)
                && !matches!(pair[1].op, Function | FunctionParameter | FunctionEnd | Label | Phi | Variable)
        };
        pick(self.rng, self.draft.code.windows(2).enumerate().filter(|it| is_gap(it.1)).map(|it| it.0 + 1))
    }

    /// An id that might stand where `old` does, in the instruction at `at`.
    fn stand_in(&mut self, old: u32, at: usize) -> Option<u32> {
        let is_loose = self.one_in(4);
        let (draft, old) = (&self.draft, self.draft.def(old)?);
        let is_alike = |it: &&Instruction| match old.ty {
            0 => it.op == old.op || is_loose && it.op.is_type(),
            ty => it.ty == ty || is_loose && it.ty != 0,
        };
        let candidates: Vec<_> = match at.checked_sub(draft.globals.len()) {
            _ if old.op == Op::Function => draft.code.iter().filter(|it| it.op == Op::Function).collect(),
            Some(at) if old.op == Op::Label => draft.code[draft.function_around(at)].iter().collect(),
            Some(at) => draft.visible_at(at).collect(),
            None if draft.globals[at].section() == Section::Globals => draft.globals[..at].iter().collect(),
            None => draft.all().collect(),
        };
        pick(self.rng, candidates.into_iter().filter(is_alike).map(|it| it.result).filter(|&it| it != old.result))
    }

    fn change_id(&mut self) -> Option<()> {
        let (at, position) = self.pick_word(Word::is_id)?;
        if self.one_in(8) {
            let old = self.instruction(at).ty;
            self.instruction(at).ty = self.stand_in(old, at)?;
        } else {
            let old = self.instruction(at).arg(position);
            self.instruction(at).args[position].value = self.stand_in(old, at)?;
        }
        Some(())
    }

    fn change_literal(&mut self) -> Option<()> {
        let (at, position) = self.pick_word(|word| !word.is_id() && word.kind.is_some())?;
        let Word { kind, value: old } = self.instruction(at).args[position];
        let kind = kind?;
        let Some(enumerant) = self.rng.choice(kind.info().enumerants.iter()) else {
            self.instruction(at).args[position].value = match kind {
                OperandKind::LiteralExtInstInteger => self.rng.u32(1..82),
                OperandKind::LiteralSpecConstantOpInteger => self.rng.u32(109..201),
                _ if self.rng.bool() => old.wrapping_add_signed(self.rng.choice([-16, -4, -1, 1, 2, 4, 8, 16])?),
                _ => self.number(),
            };
            return Some(());
        };
        // The low values are the core specification's, and need the fewest capabilities.
        let enumerant = kind.enumerant(self.rng.u32(..48)).unwrap_or(enumerant);
        let is_mask = kind.category() == Category::BitEnum;
        let parameters = enumerant.operands().iter().map(|parameter| match parameter.kind.category() {
            Category::Id => pick(self.rng, self.draft.all().take(at).filter(|it| it.ty != 0)).map(|it| id(it.result)),
            _ => Some(literal(self.number())),
        });
        let parameters = parameters.collect::<Option<Vec<_>>>()?;
        let args = &mut self.instruction(at).args;
        if !is_mask {
            let old_parameters = kind.enumerant(old).map_or(0, |it| it.operands().len());
            args.truncate(args.len().saturating_sub(old_parameters).max(position + 1));
        }
        args[position].value = if is_mask { old ^ enumerant.word() } else { enumerant.word() };
        args.extend(parameters);
        Some(())
    }

    fn change_opcode(&mut self) -> Option<()> {
        let (at, _) = self.pick_word(|word| word.kind.is_some())?;
        let required =
            |it: InstructionInfo| it.operands().iter().filter(|it| it.quantifier == Quantifier::One).map(|it| it.kind);
        let old = self.instruction(at).op.info();
        let is_alike = |it: InstructionInfo| {
            (it.class(), it.has_type(), it.has_result()) == (old.class(), old.has_type(), old.has_result())
                && required(it).eq(required(old))
        };
        self.instruction(at).op = *pick(self.rng, Op::ALL.iter().filter(|op| is_alike(op.info())))?;
        Some(())
    }

    /// A constant of type `ty`, which is a specialization constant or undefined now and then.
    fn constant(&mut self, ty: u32) -> Option<u32> {
        let (def, is_special) = (self.draft.def(ty)?.clone(), self.one_in(4));
        let either = |special, plain| if is_special { special } else { plain };
        let (op, args) = match def.op {
            _ if self.one_in(8) => (either(Op::Undef, Op::ConstantNull), Vec::new()),
            Op::TypeBool if self.rng.bool() => (either(Op::SpecConstantTrue, Op::ConstantTrue), Vec::new()),
            Op::TypeBool => (either(Op::SpecConstantFalse, Op::ConstantFalse), Vec::new()),
            Op::TypeInt | Op::TypeFloat => {
                let mask = if def.arg(0) == 16 { 0xffff } else { u32::MAX };
                (either(Op::SpecConstant, Op::Constant), vec![literal(self.number() & mask)])
            }
            // A part that is declared later could be the type itself.
            Op::TypeVector | Op::TypeMatrix if def.arg(1) <= 4 && def.arg(0) < ty => {
                let parts = (0..def.arg(1)).map(|_| self.constant(def.arg(0)).map(id)).collect::<Option<Vec<_>>>()?;
                let is_special =
                    parts.iter().any(|it| self.draft.def(it.value).is_some_and(|it| it.op.is_spec_constant()));
                (if is_special { Op::SpecConstantComposite } else { Op::ConstantComposite }, parts)
            }
            _ => (Op::ConstantNull, Vec::new()),
        };
        Some(self.draft.intern(Instruction { ty, ..Instruction::new(op, args) }))
    }

    /// A value of type `ty` for the code at `at`.
    fn value(&mut self, ty: u32, at: usize) -> Option<u32> {
        let known = pick(self.rng, self.draft.visible_at(at).filter(|it| it.ty == ty)).map(|it| it.result);
        known.filter(|_| !self.one_in(4)).or_else(|| self.constant(ty))
    }

    /// Makes one operand of an instruction constant, or all of them, which is what a target must fold.
    fn use_new_constant(&mut self) -> Option<()> {
        let (at, chosen) = self.pick_word(Word::is_id)?;
        let (at, takes_all) = (at.checked_sub(self.draft.globals.len())?, self.rng.bool());
        for (position, word) in self.draft.code[at].args.clone().into_iter().enumerate() {
            let ty = self.draft.def(word.value).map_or(0, |it| it.ty);
            if word.is_id() && ty != 0 && (takes_all || position == chosen) {
                self.draft.code[at].args[position].value = self.constant(ty)?;
            }
        }
        Some(())
    }

    fn remove(&mut self) -> Option<()> {
        let at = self.rng.choice(0..self.draft.all().count())?;
        let old = self.instruction(at).result;
        let new = self.stand_in(old, at);
        let Draft { globals, code, .. } = &mut self.draft;
        at.checked_sub(globals.len()).map_or_else(|| globals.remove(at), |at| code.remove(at));
        globals.retain(|it| !matches!(it.section(), Section::Names | Section::Decorations) || it.arg(0) != old);
        let words = globals.iter_mut().chain(code).flat_map(|it| &mut it.args);
        words.filter(|word| word.is_id() && word.value == old).for_each(|word| word.value = new.unwrap_or(old));
        Some(())
    }

    fn move_or_copy(&mut self) -> Option<()> {
        let (from, to) = (self.pick_gap()?, self.pick_gap()?);
        if self.rng.bool() {
            let moved = self.draft.code.remove(from);
            self.draft.code.insert(to - usize::from(from < to), moved);
            return Some(());
        }
        let mut copy = self.draft.code[from].clone();
        if copy.result != 0 {
            copy.result = self.draft.fresh_id();
        }
        self.draft.code.insert(to, copy);
        self.find_a_use(to);
        Some(())
    }

    /// Gives the result of the code at `at` to a later instruction, as a translation drops what is not used.
    fn find_a_use(&mut self, at: usize) -> Option<()> {
        let (draft, Instruction { ty, result, .. }) = (&self.draft, &self.draft.code[at]);
        let fits = |word: Word| word.is_id() && *ty != 0 && draft.def(word.value).is_some_and(|it| it.ty == *ty);
        let later = at + 1..draft.function_around(at).end;
        let words = later.flat_map(|user| (0..draft.code[user].args.len()).map(move |position| (user, position)));
        let (user, position) = pick(self.rng, words.filter(|it| fits(draft.code[it.0].args[it.1])).take(4))?;
        self.draft.code[user].args[position].value = *result;
        Some(())
    }

    /// The fuzz targets take their options from the generator's word.
    fn change_header(&mut self) -> Option<()> {
        let (place, word) = match self.rng.bool() {
            true => (VERSION, self.rng.choice(Version::ALL)?.0),
            false => (VERSION + 1, self.rng.u32(..)),
        };
        self.draft.header[place] = word;
        Some(())
    }

    /// Puts a few instructions into a new `if`, `switch` or loop, which may end in a jump out of what is around it.
    fn add_construct(&mut self) -> Option<()> {
        use Op::*;
        let start = self.pick_gap()?;
        let is_plain = |it: &&Instruction| !it.op.is_terminator() && !matches!(it.op, SelectionMerge | LoopMerge);
        let end = start + self.draft.code[start..].iter().take(self.rng.usize(..6)).take_while(is_plain).count();
        let block = self.draft.code[..start].iter().rfind(|it| it.op == Label)?.result;
        let [header, body, step, merge] = [(); 4].map(|()| self.draft.fresh_id());
        let boolean = self.draft.intern(Instruction::new(TypeBool, []));
        let condition = id(self.value(boolean, start)?);

        let is_merge = |it: &&Instruction| matches!(it.op, SelectionMerge | LoopMerge);
        let merges = self.draft.visible_at(start).filter(is_merge).flat_map(|it| &it.args);
        let outer = pick(self.rng, merges.filter(|word| word.is_id())).copied().unwrap_or(id(merge));
        let jump = |to| Instruction::new(Branch, [id(to)]);
        let branch = |yes, no| Instruction::new(BranchConditional, [condition, yes, no]);
        let selection = Instruction::new(SelectionMerge, [id(merge), literal(0)]);
        let (mut opening, next) = match self.rng.u8(..3) {
            0 => (vec![selection, branch(id(body), id(merge))], merge),
            1 => {
                let integer = self.draft.intern(Instruction::new(TypeInt, [literal(32), literal(self.rng.u32(..2))]));
                let [default, case] = [(); 2].map(|()| id(if self.rng.bool() { body } else { merge }));
                let cases = [id(self.value(integer, start)?), default, literal(self.number()), case];
                (vec![selection, Instruction::new(Switch, cases)], merge)
            }
            _ => {
                let looping = Instruction::new(LoopMerge, [id(merge), id(step), literal(0)]);
                let entry = if self.rng.bool() { jump(body) } else { branch(id(body), id(merge)) };
                (vec![jump(header), Instruction::label(header), looping, entry], step)
            }
        };
        opening.push(Instruction::label(body));
        let mut closing = vec![match self.rng.u8(..8) {
            0 => Instruction::new(self.rng.choice([Return, Kill, Unreachable])?, []),
            1 => jump(outer.value),
            2 => branch(outer, id(next)),
            3 => branch(id(next), id(merge)),
            _ => jump(next),
        }];
        if next == step {
            let back = if self.rng.bool() { jump(header) } else { branch(id(header), id(merge)) };
            closing.extend([Instruction::label(step), back]);
        }
        closing.push(Instruction::label(merge));

        let parents = self.draft.code.iter_mut().filter(|it| it.op == Phi).flat_map(|it| &mut it.args);
        parents.filter(|word| word.value == block).for_each(|word| word.value = merge);
        self.draft.code.splice(end..end, closing);
        self.draft.code.splice(start..start, opening);
        Some(())
    }
}
