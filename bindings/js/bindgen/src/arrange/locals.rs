//! Gives each web the local that like code uses elsewhere.

use std::ops::Range;

use wasm_encoder::{Instruction, ValType};

use super::body::Body;
use super::phrases::{PHRASE, Phrases, Token, token};
use super::webs::{Web, webs};

/// Where the locals start, whatever the number of parameters.
const FIRST_LOCAL: usize = 8;
/// A function with any locals has this many of type `i32`, with its parameters, so that all declare them alike.
const USUAL_LOCALS: usize = 32;
/// A local that is set within this many instructions of the start holds the frame pointer.
const PROLOGUE: usize = 4;
/// About as many instructions as gzip's window holds.
const REACH: usize = 12_000;

/// The functions of a module, while their locals are chosen.
pub(super) struct Numbering<'b, 'a>(Vec<Function<'b, 'a>>);

impl<'b, 'a> Numbering<'b, 'a> {
    /// Starts with the locals that make the whole module most alike.
    pub(super) fn new(bodies: &'b mut [Body<'a>]) -> Self {
        let (mut functions, mut phrases) = (bodies.iter_mut().map(Function::new).collect::<Vec<_>>(), Phrases::new());
        functions.iter().for_each(|function| phrases.count(&function.tokens, 1));
        for _ in 0..2 {
            functions.iter_mut().for_each(|function| function.follow(&mut phrases));
        }
        Self(functions)
    }

    pub(super) fn bodies(&self) -> impl Iterator<Item = &Body<'a>> {
        self.0.iter().map(|function| &*function.body)
    }

    /// Chooses again, to make each function like those that are near it in this order.
    pub(super) fn fit(&mut self, order: &[usize]) {
        let lengths = order.iter().map(|&function| self.0[function].tokens.len());
        let starts: Vec<_> = lengths.scan(0, |end, length| Some(std::mem::replace(end, *end + length))).collect();
        let (mut near, mut phrases) = (0..0, Phrases::new());
        for (&function, &start) in order.iter().zip(&starts) {
            let first = starts.partition_point(|other| other + REACH < start);
            let after = starts.partition_point(|&other| other < start + REACH);
            order[near.end..after].iter().for_each(|&other| phrases.count(&self.0[other].tokens, 1));
            order[near.start..first].iter().for_each(|&other| phrases.count(&self.0[other].tokens, -1));
            near = first..after;
            self.0[function].follow(&mut phrases);
        }
    }

    pub(super) fn finish(self) {
        for Function { body, webs, .. } in self.0 {
            if webs.iter().all(|web| (web.local as usize) < body.parameters) {
                body.locals.truncate(body.parameters);
            }
        }
    }
}

struct Function<'b, 'a> {
    body: &'b mut Body<'a>,
    webs: Vec<Web>,
    tokens: Vec<Token>,
}

impl<'b, 'a> Function<'b, 'a> {
    /// Starts with the lowest free local for each web: the frame pointer first, and then from the briefest up.
    fn new(body: &'b mut Body<'a>) -> Self {
        let (parameters, types) = (body.parameters, body.locals.clone());
        body.locals.truncate(parameters);
        body.locals.resize(parameters.max(USUAL_LOCALS), ValType::I32);
        let mut function = Self { webs: webs(&body.code), tokens: body.code.iter().map(token).collect(), body };

        let mut unplaced = Vec::new();
        for (index, web) in function.webs.iter_mut().enumerate() {
            if !web.is_from_entry || web.local as usize >= parameters {
                let (first, last) = (web.mentions[0], web.mentions[web.mentions.len() - 1]);
                let urgency = (first > PROLOGUE, (last - first) * 100 / web.mentions.len());
                unplaced.push((urgency, index, types[std::mem::replace(&mut web.local, u32::MAX) as usize]));
            }
        }
        unplaced.sort_unstable();
        for (_, web, ty) in unplaced {
            let free = function.free_locals(web, ty, FIRST_LOCAL.max(parameters)..function.body.locals.len()).next();
            let local = free.unwrap_or_else(|| {
                function.body.locals.push(ty);
                function.body.locals.len() - 1
            });
            function.assign(web, local);
        }
        function
    }

    fn free_locals(&self, web: usize, ty: ValType, among: Range<usize>) -> impl Iterator<Item = usize> {
        let mut is_free: Vec<_> = self.body.locals.iter().map(|&it| it == ty).collect();
        for &other in &self.webs[web].conflicts {
            is_free.get_mut(self.webs[other].local as usize).into_iter().for_each(|it| *it = false);
        }
        among.filter(move |&local| is_free[local])
    }

    fn assign(&mut self, web: usize, local: usize) {
        use Instruction::{LocalGet, LocalSet, LocalTee};
        self.webs[web].local = local as u32;
        for &at in &self.webs[web].mentions {
            if let LocalGet(index) | LocalSet(index) | LocalTee(index) = &mut self.body.code[at] {
                *index = local as u32;
            }
            self.tokens[at] = token(&self.body.code[at]);
        }
    }

    fn follow(&mut self, phrases: &mut Phrases) {
        (0..self.webs.len()).for_each(|web| self.move_web(web, phrases));
    }

    /// Moves a web to the free local with which its phrases are the most common.
    fn move_web(&mut self, web: usize, phrases: &mut Phrases) {
        let Web { local, is_from_entry: false, ref mentions, .. } = self.webs[web] else { return };
        let mut starts: Vec<_> = mentions.iter().flat_map(|&at| at.saturating_sub(PHRASE - 1)..=at).collect();
        starts.retain(|start| start + PHRASE <= self.tokens.len());
        starts.sort_unstable();
        starts.dedup();

        starts.iter().for_each(|&start| phrases.count(&self.tokens[start..][..PHRASE], -1));
        let mut best = (0.0, local as usize);
        for local in self.free_locals(web, self.body.locals[local as usize], 0..USUAL_LOCALS).collect::<Vec<_>>() {
            self.assign(web, local);
            let score: f32 = starts.iter().map(|&start| phrases.worth(&self.tokens[start..][..PHRASE])).sum();
            best = if score > best.0 { (score, local) } else { best };
        }
        self.assign(web, best.1);
        starts.iter().for_each(|&start| phrases.count(&self.tokens[start..][..PHRASE], 1));
    }
}
