//! Writes a module, section by section, in any order.

use std::borrow::Cow;

use smallvec::SmallVec;

use crate::grammar::{
    AddressingModel, BuiltIn, Capability, Decoration, Dim, ExecutionMode, ExecutionModel, Extension, FPEncoding,
    GroupOperation, ImageFormat, MemoryModel, Op, Requirements, Scope, SourceLanguage, StorageClass,
};
use crate::hash_index::HashIndex;
use crate::inst::has_zero_byte;
use crate::{Id, MAGIC, Version, by_opcode};

/// What fits one word of an instruction.
pub trait Word: Copy {
    fn to_word(self) -> u32;
}

impl Word for u32 {
    fn to_word(self) -> u32 {
        self
    }
}

impl Word for Id {
    fn to_word(self) -> u32 {
        self.0
    }
}

macro_rules! enum_words {
    ($($name:ident)+) => {
        $(impl Word for $name {
            fn to_word(self) -> u32 {
                self.word()
            }
        })+
    };
}

enum_words! {
    AddressingModel BuiltIn Capability Decoration Dim ExecutionMode ExecutionModel FPEncoding GroupOperation
    ImageFormat MemoryModel Op Scope SourceLanguage StorageClass
}

/// An array of operands of mixed kinds: ids, numbers and enumerants.
#[macro_export]
macro_rules! words {
    () => {
        &[0_u32; 0]
    };
    ($($word:expr),+ $(,)?) => {
        &[$($crate::builder::Word::to_word($word)),+]
    };
}

/// A run of instructions.
#[derive(Debug, Default)]
pub struct Instructions {
    words: Vec<u32>,
    has_overflowed: bool,
}

impl Instructions {
    pub fn with_capacity(words: usize) -> Self {
        Self { words: Vec::with_capacity(words), has_overflowed: false }
    }

    pub fn len(&self) -> usize {
        self.words.len()
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    #[inline]
    pub fn push(&mut self, op: Op, operands: &[impl Word]) {
        self.push_parts(op, &[], operands);
    }

    /// Adds an instruction whose operands are `head`, then `tail`.
    #[inline]
    pub fn push_parts<const N: usize>(&mut self, op: Op, head: &[u32; N], tail: &[impl Word]) {
        self.begin(op, head, tail.len());
        self.extend(tail);
    }

    /// Adds an instruction with a literal string between `head` and `tail`.
    pub fn push_string<const N: usize>(&mut self, op: Op, head: &[u32; N], text: &str, tail: &[Id]) {
        self.begin(op, head, text.len() / 4 + 1 + tail.len());
        string_words(text).for_each(|word| self.words.push(word));
        self.extend(tail);
    }

    /// The opcode and the operands of each instruction.
    pub fn split(&self) -> Result<impl Iterator<Item = (Op, &[u32])>, InstructionTooLong> {
        let mut rest = &self.words[..];
        let next = move || {
            let instruction;
            (instruction, rest) = rest.split_at(*rest.first()? as usize >> 16);
            Some((Op::from_word(instruction[0] & 0xffff)?, &instruction[1..]))
        };
        if self.has_overflowed { Err(InstructionTooLong) } else { Ok(std::iter::from_fn(next)) }
    }

    /// Moves all of `other` to before the word `at` of these.
    pub fn insert(&mut self, at: usize, other: &mut Self) {
        let end = self.words.len();
        self.words.extend_from_slice(&other.words);
        self.words.copy_within(at..end, at + other.words.len());
        self.words[at..][..other.words.len()].copy_from_slice(&other.words);
        self.has_overflowed |= other.has_overflowed;
        other.words.clear();
    }

    #[inline]
    fn begin<const N: usize>(&mut self, op: Op, head: &[u32; N], tail: usize) {
        let length = 1 + N + tail;
        self.has_overflowed |= length > usize::from(u16::MAX);
        let mut start = [(length as u32) << 16 | op.word(); 6];
        start[1..=N].copy_from_slice(head);
        self.words.extend_from_slice(&start[..=N]);
    }

    /// Most instructions have too few operands to repay a call or a vector loop.
    #[inline]
    fn extend(&mut self, words: &[impl Word]) {
        words.iter().for_each(|word| self.words.push(word.to_word()));
    }
}

/// A literal string as words, with its terminator. A zero byte would end it early, and becomes a space.
pub fn string_words(text: &str) -> impl Iterator<Item = u32> {
    let kept = |byte| if byte == 0 { b' ' } else { byte };
    let (whole, rest) = text.as_bytes().as_chunks();
    let last = rest.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(kept(byte)));
    let word = |&bytes| Some(u32::from_le_bytes(bytes)).filter(|&word| !has_zero_byte(word));
    whole.iter().map(move |bytes| word(bytes).unwrap_or_else(|| with_spaces(*bytes))).chain([last])
}

#[cold]
fn with_spaces(bytes: [u8; 4]) -> u32 {
    u32::from_le_bytes(bytes.map(|byte| if byte == 0 { b' ' } else { byte }))
}

/// An instruction has more operands than its word count can hold.
#[derive(Clone, Copy, Debug)]
pub struct InstructionTooLong;

/// A module being written. It works out the extensions that go with its capabilities.
#[derive(Debug)]
pub struct Builder {
    pub version: Version,
    pub addressing: AddressingModel,
    pub memory_model: MemoryModel,
    pub entry_points: Instructions,
    pub modes: Instructions,
    /// `OpString` and `OpSource`.
    pub sources: Instructions,
    pub names: Instructions,
    pub decorations: Instructions,
    /// Types, constants and global variables.
    pub globals: Instructions,
    pub functions: Instructions,
    bound: u32,
    capabilities: SmallVec<[Capability; 8]>,
    extensions: Vec<Extension>,
    other_extensions: Vec<String>,
    imports: SmallVec<[(Cow<'static, str>, Id); 1]>,
    wanted: SmallVec<[&'static Requirements; 8]>,
    /// Where among the globals each type and constant starts that is declared only once.
    unique: HashIndex,
}

const fn is_core(requires: &Requirements) -> bool {
    matches!(requires.first_version, Some(Version::V1_0))
        && matches!(requires.capabilities, [] | [Capability::Shader | Capability::Matrix, ..])
}

impl Builder {
    pub fn new(version: Version) -> Self {
        Self {
            version,
            addressing: AddressingModel::Logical,
            memory_model: MemoryModel::GLSL450,
            entry_points: Instructions::with_capacity(32),
            modes: Instructions::with_capacity(8),
            sources: Instructions::with_capacity(8),
            names: Instructions::with_capacity(256),
            decorations: Instructions::with_capacity(256),
            globals: Instructions::with_capacity(256),
            functions: Instructions::default(),
            bound: 1,
            capabilities: SmallVec::new(),
            extensions: Vec::new(),
            other_extensions: Vec::new(),
            imports: SmallVec::new(),
            wanted: SmallVec::new(),
            unique: HashIndex::with_capacity(64),
        }
    }

    /// A new id.
    #[inline]
    pub fn id(&mut self) -> Id {
        self.bound += 1;
        Id(self.bound - 1)
    }

    /// One more than the greatest id.
    pub fn bound(&self) -> u32 {
        self.bound
    }

    /// Declares a capability, and its extension where the version lacks it.
    pub fn capability(&mut self, capability: Capability) {
        if !self.capabilities.contains(&capability) {
            self.capabilities.push(capability);
        }
    }

    pub fn has_capability(&self, capability: Capability) -> bool {
        fn implies(declared: Capability, wanted: Capability) -> bool {
            declared == wanted || declared.info().requires().capabilities.iter().any(|&it| implies(it, wanted))
        }
        self.capabilities.iter().any(|&declared| implies(declared, capability))
    }

    pub fn extension(&mut self, extension: Extension) {
        if !self.extensions.contains(&extension) {
            self.extensions.push(extension);
        }
    }

    /// Declares an extension that the grammar need not know.
    pub fn extension_named(&mut self, name: &str) {
        match Extension::from_name(name.as_bytes()) {
            Some(extension) => self.extension(extension),
            None if self.other_extensions.iter().any(|it| it == name) => {}
            None => self.other_extensions.push(name.to_owned()),
        }
    }

    /// Meets the requirements of an instruction or an enumerant when the module is finished. Where they give a choice
    /// that nothing declared by then has made, the first choice that is not one vendor's is taken.
    #[inline]
    pub fn satisfy(&mut self, requires: &'static Requirements) {
        if !is_core(requires) {
            self.want(requires);
        }
    }

    /// Like [`Self::satisfy`], for an instruction.
    #[inline]
    pub fn enable(&mut self, op: Op) {
        static IS_CORE: [bool; Op::ALL.len()] = by_opcode!(|op| is_core(op.info().requires()));
        if !IS_CORE[op as usize] {
            self.want(op.info().requires());
        }
    }

    #[cold]
    fn want(&mut self, requires: &'static Requirements) {
        if !self.wanted.iter().any(|&it| std::ptr::eq(it, requires)) {
            self.wanted.push(requires);
        }
    }

    /// The id of an extended instruction set.
    pub fn import(&mut self, name: impl Into<Cow<'static, str>>) -> Id {
        let name = name.into();
        if let Some(&(_, id)) = self.imports.iter().find(|(known, _)| *known == name) {
            return id;
        }
        if name.starts_with("NonSemantic.") && self.version < Version::V1_6 {
            self.extension(Extension::SPV_KHR_non_semantic_info);
        }
        let id = self.id();
        self.imports.push((name, id));
        id
    }

    /// The one type with this opcode and these operands.
    pub fn ty(&mut self, op: Op, operands: &[u32]) -> Id {
        self.unique(op, None, operands)
    }

    #[inline(never)]
    pub fn pointer_type(&mut self, class: StorageClass, pointee: Id) -> Id {
        self.unique(Op::TypePointer, None, words![class, pointee])
    }

    /// Like [`Self::constant`], for the commonest kind: a number of up to 32 bits.
    #[inline(never)]
    pub fn number(&mut self, ty: Id, bits: u32) -> Id {
        self.unique(Op::Constant, Some(ty), &[bits])
    }

    /// The one constant of this type with this opcode and these operands.
    pub fn constant(&mut self, op: Op, ty: Id, operands: &[impl Word]) -> Id {
        self.unique(op, Some(ty), operands)
    }

    #[inline(always)] // Part of the saving that `HashIndex` states.
    fn unique(&mut self, op: Op, ty: Option<Id>, operands: &[impl Word]) -> Id {
        const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
        let mix = |hash: u64, word: u32| (hash ^ u64::from(word)).wrapping_mul(ODD).rotate_left(26);
        let type_word = u64::from(ty.unwrap_or_default().0);
        let seed = (type_word << 40) | ((op as u64) << 28);
        let hash = operands.iter().fold(mix(seed, 0), |hash, word| mix(hash, word.to_word()));

        let result = 1 + usize::from(ty.is_some());
        let length = result + 1 + operands.len();
        let first = (length as u32) << 16 | op.word();
        let words = &self.globals.words;
        let is_it = |start: usize| {
            let known = &words[start..];
            known[0] == first
                && ty.is_none_or(|ty| known[1] == ty.0)
                && operands.iter().zip(&known[result + 1..]).all(|(word, &known)| word.to_word() == known)
        };
        match self.unique.find(hash as u32, is_it) {
            Ok(start) => Id(words[start + result]),
            Err(vacancy) => {
                self.unique.insert(vacancy, words.len());
                self.global(op, ty, operands)
            }
        }
    }

    /// A new type, constant or global variable, distinct from any other.
    #[inline(never)]
    pub fn global(&mut self, op: Op, ty: Option<Id>, operands: &[impl Word]) -> Id {
        let id = self.id();
        self.enable(op);
        match ty {
            Some(ty) => self.globals.push_parts(op, words![ty, id], operands),
            None => self.globals.push_parts(op, words![id], operands),
        }
        id
    }

    pub fn string(&mut self, text: &str) -> Id {
        let id = self.id();
        self.sources.push_string(Op::String, words![id], text, &[]);
        id
    }

    /// Records a file's text, and gives the id of its name.
    pub fn source_file(&mut self, language: SourceLanguage, version: u32, name: &str, text: &str) -> Id {
        /// The most bytes of text in one instruction, with room for its other operands.
        const TEXT_PER_INSTRUCTION: usize = 4 * (u16::MAX as usize - 8);
        let file = self.string(name);
        let (first, mut rest) = text.split_at(text.floor_char_boundary(TEXT_PER_INSTRUCTION));
        self.sources.push_string(Op::Source, words![language, version, file], first, &[]);
        while !rest.is_empty() {
            let part;
            (part, rest) = rest.split_at(rest.floor_char_boundary(TEXT_PER_INSTRUCTION));
            self.sources.push_string(Op::SourceContinued, &[], part, &[]);
        }
        file
    }

    pub fn name(&mut self, target: Id, name: &str) {
        self.names.push_string(Op::Name, words![target], name, &[]);
    }

    pub fn member_name(&mut self, target: Id, member: u32, name: &str) {
        self.names.push_string(Op::MemberName, words![target, member], name, &[]);
    }

    pub fn decorate(&mut self, target: Id, decoration: Decoration, operands: &[u32]) {
        self.satisfy(decoration.info().requires());
        self.decorations.push_parts(Op::Decorate, words![target, decoration], operands);
    }

    pub fn decorate_member(&mut self, target: Id, member: u32, decoration: Decoration, operands: &[u32]) {
        self.satisfy(decoration.info().requires());
        self.decorations.push_parts(Op::MemberDecorate, words![target, member, decoration], operands);
    }

    /// An extension that the module needs, and that its version is too old for.
    pub fn premature_extension(&mut self) -> Option<Extension> {
        self.meet_requirements();
        self.extensions.iter().copied().find(|it| it.first_version() > self.version)
    }

    /// The module's words, with `generator` in its header.
    pub fn finish(mut self, generator: u32) -> Result<Vec<u32>, InstructionTooLong> {
        self.meet_requirements();
        let sections = [
            &self.entry_points,
            &self.modes,
            &self.sources,
            &self.names,
            &self.decorations,
            &self.globals,
            &self.functions,
        ];
        let mut module = Instructions::with_capacity(sections.iter().map(|it| it.words.len()).sum::<usize>() + 64);
        module.words.extend([MAGIC, self.version.0, generator, self.bound, 0]);
        for &capability in &self.capabilities {
            module.push(Op::Capability, &[capability]);
        }
        for name in self.extensions.iter().map(|it| it.name()).chain(self.other_extensions.iter().map(String::as_str)) {
            module.push_string(Op::Extension, &[], name, &[]);
        }
        for (name, id) in &self.imports {
            module.push_string(Op::ExtInstImport, words![*id], name, &[]);
        }
        module.push(Op::MemoryModel, words![self.addressing, self.memory_model]);
        for section in sections {
            module.words.extend_from_slice(&section.words);
            module.has_overflowed |= section.has_overflowed;
        }
        if module.has_overflowed { Err(InstructionTooLong) } else { Ok(module.words) }
    }

    fn meet_requirements(&mut self) {
        if !self.wanted.is_empty() || self.capabilities[..] != [Capability::Shader] {
            self.choose_capabilities_and_extensions();
        }
    }

    #[cold]
    fn choose_capabilities_and_extensions(&mut self) {
        // What leaves no choice goes first, since it may make the choice for the rest.
        let mut wanted = std::mem::take(&mut self.wanted);
        wanted.sort_by_key(|it| it.capabilities.len());
        for requires in &wanted {
            if !requires.capabilities.iter().any(|&it| self.has_capability(it)) {
                let choices = requires.capabilities.iter().filter(|&&it| it != Capability::Kernel);
                self.capabilities.extend(choices.copied().min_by_key(|it| vendor_rank(it.info().name())));
            }
        }
        for index in 0..self.capabilities.len() {
            self.extension_for(self.capabilities[index].info().requires());
        }
        wanted.iter().for_each(|requires| self.extension_for(requires));
    }

    fn extension_for(&mut self, requires: &Requirements) {
        let is_met = requires.first_version.is_some_and(|first| first <= self.version)
            || requires.extensions.iter().any(|it| self.extensions.contains(it));
        if !is_met {
            self.extensions.extend(requires.extensions.iter().min_by_key(|it| vendor_rank(it.name())));
        }
    }
}

/// Orders names from the most widely supported to the least.
fn vendor_rank(name: &str) -> usize {
    ["KHR", "EXT", "NV", "AMD", "INTEL"].iter().position(|tag| name.contains(tag)).map_or(0, |index| index + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strings_end_in_a_zero_byte() {
        assert_eq!(string_words("abcd").collect::<Vec<_>>(), [0x6463_6261, 0]);
        assert_eq!(string_words("ab").collect::<Vec<_>>(), [0x6261]);
        assert_eq!(string_words("a\0cd\0").collect::<Vec<_>>(), [0x6463_2061, 0x20]);
    }

    #[test]
    fn equal_types_share_an_id() {
        let mut builder = Builder::new(Version::V1_0);
        let ids = [32, 16, 32].map(|bits| builder.ty(Op::TypeFloat, &[bits]));
        assert_eq!(ids, [Id(1), Id(2), Id(1)]);
    }

    #[test]
    fn an_extension_is_declared_only_where_the_version_lacks_it() {
        for (version, extensions) in [(Version::V1_0, &[Extension::SPV_KHR_multiview][..]), (Version::V1_3, &[])] {
            let mut builder = Builder::new(version);
            builder.satisfy(BuiltIn::ViewIndex.info().requires());
            builder.meet_requirements();
            assert_eq!(
                (&builder.capabilities[..], &builder.extensions[..]),
                (&[Capability::MultiView][..], extensions)
            );
        }
    }

    #[test]
    fn an_overlong_instruction_is_an_error() {
        let mut builder = Builder::new(Version::V1_0);
        builder.ty(Op::TypeStruct, &[1; 70_000]);
        assert!(builder.finish(0).is_err());
    }
}
