//! Names and decorations. Each is an instruction whose first operand is filled in when it is written.

use spirea_spirv::Id;
use spirea_spirv::grammar::{BuiltIn, Decoration, Op};

use super::inst::{Inst, Marks, NoteList, Operand};
use super::module::Module;

impl Inst {
    pub(crate) fn is_name(&self) -> bool {
        matches!(self.op, Op::Name | Op::MemberName)
    }

    /// Whether this decoration holds for a variable in whatever storage class.
    pub(crate) fn is_fit_for_any_variable(&self) -> bool {
        use Decoration::{AliasedPointer, RelaxedPrecision, RestrictPointer};
        matches!(self.decoration(), Some((RelaxedPrecision | AliasedPointer | RestrictPointer, _)))
    }

    /// The decoration that this instruction applies, and the index of its first parameter.
    pub(crate) fn decoration(&self) -> Option<(Decoration, usize)> {
        let index = match self.op {
            Op::Decorate | Op::DecorateId | Op::DecorateString => 1,
            Op::MemberDecorate | Op::MemberDecorateIdEXT | Op::MemberDecorateString => 2,
            _ => return None,
        };
        Some((self.get(index)?, index + 1))
    }
}

impl Module {
    /// The names and decorations of `id`, last first.
    pub(crate) fn notes(&self, id: Id) -> impl Iterator<Item = Id> + Clone {
        let mut list = self[id].notes;
        std::iter::from_fn(move || {
            let (note, rest) = self.notes[list.0 as usize];
            list = rest;
            (note != Id::NONE).then_some(note)
        })
    }

    pub(crate) fn add_note(&mut self, target: Id, note: Id) {
        let marks = marks_of(&self[note]);
        self.notes.push((note, self[target].notes));
        self[target].notes = NoteList(self.notes.len() as u32 - 1);
        self[target].marks |= marks;
        self.traits.marks |= marks;
    }

    pub(crate) fn decorate(&mut self, target: Id, decoration: Decoration) {
        let note = self.add(Inst::new(Op::Decorate, Id::NONE, [Operand::Id(target), decoration.word().into()]));
        self.add_note(target, note);
    }

    /// Keeps only some of the names and decorations of `id`.
    pub(crate) fn retain_notes(&mut self, id: Id, keep: impl Fn(&Inst) -> bool) {
        if self.notes(id).all(|note| keep(&self[note])) {
            return;
        }
        let kept: Vec<Id> = self.notes(id).filter(|&note| keep(&self[note])).collect();
        self[id].notes = NoteList::default();
        self[id].marks &= Marks::INHERITED;
        for mut note in kept.into_iter().rev() {
            // The rest of its group may be gone.
            if self.group_application(note, id).is_some() {
                note = self.add(Inst { ty: Id::NONE, ..self[note].clone() });
            }
            self.add_note(id, note);
        }
    }

    /// Gives a new value or variable the precision of the one that it is made from.
    pub(crate) fn inherit_precision(&mut self, heir: Id, source: Id) {
        if self[source].marks.contains(Marks::RELAXED) && !self[heir].marks.contains(Marks::RELAXED) {
            self.decorate(heir, Decoration::RelaxedPrecision);
        }
    }

    pub(crate) fn name_note(&self, id: Id) -> Option<Id> {
        self.notes(id).find(|&note| self[note].op == Op::Name)
    }

    /// The instruction that puts this decoration on `id` itself. Its parameters start at 2.
    pub(crate) fn decoration(&self, id: Id, wanted: Decoration) -> Option<&Inst> {
        self.notes(id).map(|note| &self[note]).find(|note| note.decoration() == Some((wanted, 2)))
    }

    /// The first parameter of this decoration on a member of a struct.
    pub(crate) fn member_decoration(&self, id: Id, member: u32, wanted: Decoration) -> Option<u32> {
        let mut notes = self.notes(id).map(|note| &self[note]);
        notes.find(|note| note.word(1) == member && note.decoration() == Some((wanted, 3))).map(|note| note.word(3))
    }
}

fn marks_of(note: &Inst) -> Marks {
    use Decoration::*;
    let Some((decoration, parameter)) = note.decoration() else { return Marks::empty() };
    match decoration {
        _ if note.ids_from(parameter).next().is_some() => Marks::NAMES_IDS | Marks::SPECIAL,
        RelaxedPrecision => Marks::RELAXED,
        NonUniform => Marks::NON_UNIFORM,
        NoContraction => Marks::NO_CONTRACTION,
        // An input that is read for each sample turns on sample shading, and one that is passed through is an output.
        Volatile | Sample | PassthroughNV => Marks::VOLATILE,
        Coherent => Marks::COHERENT,
        Block => Marks::BLOCK | Marks::SPECIAL,
        BufferBlock => Marks::BUFFER_BLOCK | Marks::SPECIAL,
        Aliased => Marks::ALIASED,
        LinkageAttributes => Marks::LINKED,
        BuiltIn if note.get(parameter).is_some_and(each_read_counts) => {
            Marks::BUILT_IN | Marks::SPECIAL | Marks::VOLATILE
        }
        BuiltIn => Marks::BUILT_IN | Marks::SPECIAL,
        Restrict | RestrictPointer | AliasedPointer | NonWritable | NonReadable | UserSemantic | UserTypeGOOGLE => {
            Marks::empty()
        }
        _ => Marks::SPECIAL,
    }
}

/// These change while a shader runs, or turn on sample shading. Producers often leave out `Volatile`.
fn each_read_counts(built_in: BuiltIn) -> bool {
    use BuiltIn::*;
    matches!(built_in, HelperInvocation | RayTmaxKHR | SampleId | SamplePosition)
}
