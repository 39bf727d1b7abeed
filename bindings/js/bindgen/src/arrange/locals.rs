//! Gives each web the local that like code uses elsewhere.

use std::ops::Range;

use wasm_encoder::{Encode, Instruction, ValType};

use super::body::Body;
use super::webs::{Web, webs};

/// Where the locals start, whatever the number of parameters.
const FIRST_LOCAL: usize = 8;
/// A function with any locals has this many of type `i32`, with its parameters, so that all declare them alike.
const USUAL_LOCALS: usize = 32;
/// A local that is set within this many instructions of the start holds the frame pointer.
const PROLOGUE: usize = 4;
/// Code is compared by its phrases of this many instructions.
const PHRASE: usize = 4;
const ROUNDS: usize = 2;

pub(super) fn renumber(bodies: &mut [Body<'_>]) {
    let mut functions: Vec<_> = bodies.iter_mut().map(Function::new).collect();
    let mut phrases = Phrases(vec![0; 1 << Phrases::BITS]);
    functions.iter().flat_map(|it| it.tokens.windows(PHRASE)).for_each(|phrase| *phrases.count(phrase) += 1);
    for _ in 0..ROUNDS {
        for function in &mut functions {
            (0..function.webs.len()).for_each(|web| function.follow_the_rest(web, &mut phrases));
        }
    }
    for Function { body, webs, .. } in functions {
        if webs.iter().all(|web| (web.local as usize) < body.parameters) {
            body.locals.truncate(body.parameters);
        }
    }
}

/// How often each phrase occurs, by its hash.
struct Phrases(Vec<u32>);

impl Phrases {
    const BITS: u32 = 22;

    fn count(&mut self, phrase: &[u64]) -> &mut u32 {
        &mut self.0[(hash(phrase.iter().copied()) >> (u64::BITS - Self::BITS)) as usize]
    }
}

fn hash(parts: impl Iterator<Item = u64>) -> u64 {
    parts.fold(1, |hash: u64, part| (hash.rotate_left(23) ^ part).wrapping_mul(0x9e37_79b9_7f4a_7c15))
}

fn token(instruction: &Instruction<'_>) -> u64 {
    let mut bytes = Vec::new();
    instruction.encode(&mut bytes);
    hash(bytes.into_iter().map(u64::from))
}

struct Function<'b, 'a> {
    body: &'b mut Body<'a>,
    webs: Vec<Web>,
    /// The hash of each instruction.
    tokens: Vec<u64>,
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

    /// Moves a web to the free local with which its phrases are the most common.
    fn follow_the_rest(&mut self, web: usize, phrases: &mut Phrases) {
        let Web { local, is_from_entry: false, ref mentions, .. } = self.webs[web] else { return };
        let mut starts: Vec<_> = mentions.iter().flat_map(|&at| at.saturating_sub(PHRASE - 1)..=at).collect();
        starts.retain(|start| start + PHRASE <= self.tokens.len());
        starts.sort_unstable();
        starts.dedup();

        starts.iter().for_each(|&start| *phrases.count(&self.tokens[start..][..PHRASE]) -= 1);
        let mut best = (0.0, local as usize);
        for local in self.free_locals(web, self.body.locals[local as usize], 0..USUAL_LOCALS).collect::<Vec<_>>() {
            self.assign(web, local);
            let counts = starts.iter().map(|&start| *phrases.count(&self.tokens[start..][..PHRASE]));
            let score: f64 = counts.map(|count| f64::from(count).ln_1p()).sum();
            best = if score > best.0 { (score, local) } else { best };
        }
        self.assign(web, best.1);
        starts.iter().for_each(|&start| *phrases.count(&self.tokens[start..][..PHRASE]) += 1);
    }
}
