//! Where to break a long line of a language in the C family.
//!
//! It goes by the text alone, so a writer need do nothing for it but put spaces around binary operators and after
//! separators, and close each bracket on the line that opens it. A line breaks at its loosest operators first, and
//! otherwise inside its largest brackets.

use std::ops::Range;

use smallvec::SmallVec;

pub(super) const WIDTH: usize = 100;
pub(super) const INDENT: usize = 4;
/// A line has this much room after its indentation, however deep that is.
const MIN_ROOM: usize = 40;
/// Shorter brackets stay whole, since a break inside would gain too little.
const MIN_BROKEN: usize = 12;
/// A longer list is a table, which has as many items on a line as fit.
const MAX_LISTED: usize = 6;

pub(super) struct Break {
    /// The space that it takes the place of, or no bytes.
    pub(super) gap: Range<usize>,
    pub(super) indent: usize,
}

/// What can stand between the parts of a line, from the loosest to the tightest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Separator,
    Assignment,
    Or,
    And,
    Comparison,
    Bits,
    Sum,
    Product,
    Brackets,
}

fn operator_kind(operator: &[u8]) -> Option<Kind> {
    Some(match operator {
        b"||" => Kind::Or,
        b"&&" => Kind::And,
        b"==" | b"!=" | b"<" | b"<=" | b">" | b">=" => Kind::Comparison,
        b"|" | b"^" | b"&" | b"<<" | b">>" => Kind::Bits,
        b"+" | b"-" => Kind::Sum,
        b"*" | b"/" | b"%" => Kind::Product,
        [.., b'='] => Kind::Assignment,
        _ => return None,
    })
}

/// An operator with its spaces, a separator with its space, or brackets with their contents.
#[derive(Clone, Copy)]
struct Token {
    kind: Kind,
    start: usize,
    end: usize,
    /// How many of the tokens after it are inside it.
    inner: usize,
}

/// Adds the tokens of `line` from `at` on, unless it has a comment or a string.
fn find_tokens(line: &[u8], mut at: usize, tokens: &mut SmallVec<[Token; 96]>) -> Option<()> {
    let is_sign =
        |byte: &&u8| matches!(byte, b'!' | b'%' | b'&' | b'*' | b'+' | b'-' | b'/' | b'<'..=b'>' | b'^' | b'|');
    let mut open = SmallVec::<[usize; 16]>::new();
    while at < line.len() {
        let start = at;
        at += 1;
        let kind = match line[start] {
            b'"' => return None,
            b' ' => {
                let operator = &line[at..at + line[at..].iter().take_while(is_sign).count()];
                if operator.starts_with(b"//") {
                    return None;
                } else if operator.is_empty() || line.get(at + operator.len()) != Some(&b' ') {
                    continue;
                }
                at += operator.len() + 1;
                let Some(kind) = operator_kind(operator) else { continue };
                kind
            }
            b',' | b';' if line.get(at) == Some(&b' ') => {
                at += 1;
                Kind::Separator
            }
            // The braces of a block, and the arrow of a pointer.
            b'{' if line[..start].ends_with(b" ") && at == line.len() => continue,
            b'>' if line[..start].ends_with(b"-") => continue,
            // With no spaces around them, angle brackets are those of a template.
            b'(' | b'[' | b'<' | b'{' => {
                open.push(tokens.len());
                Kind::Brackets
            }
            b')' | b']' | b'>' | b'}' => {
                if let Some(index) = open.pop() {
                    tokens[index].end = at;
                    tokens[index].inner = tokens.len() - index - 1;
                }
                continue;
            }
            b'/' if line.get(at) == Some(&b'/') => return None,
            _ => continue,
        };
        tokens.push(Token { kind, start, end: at, inner: 0 });
    }
    Some(())
}

/// A stretch of the line, with its tokens.
#[derive(Clone, Copy)]
struct Span<'a> {
    start: usize,
    end: usize,
    tokens: &'a [Token],
}

impl<'a> Span<'a> {
    fn len(self) -> usize {
        self.end - self.start
    }

    /// The indices of the tokens that no brackets of this span enclose.
    fn outermost(self) -> impl Iterator<Item = usize> {
        let first = (!self.tokens.is_empty()).then_some(0);
        std::iter::successors(first, move |&index| {
            Some(index + 1 + self.tokens[index].inner).filter(|&next| next < self.tokens.len())
        })
    }

    /// What lies on each side of a token.
    fn around(self, index: usize) -> [Self; 2] {
        let Token { start, end, inner, .. } = self.tokens[index];
        [self.part(self.start..start, 0..index), self.part(end..self.end, index + 1 + inner..self.tokens.len())]
    }

    fn inside(self, index: usize) -> Self {
        let Token { start, end, inner, .. } = self.tokens[index];
        self.part(start + 1..end - 1, index + 1..index + 1 + inner)
    }

    fn part(self, bytes: Range<usize>, tokens: Range<usize>) -> Self {
        Self { start: bytes.start, end: bytes.end, tokens: &self.tokens[tokens] }
    }

    /// The parts between its outermost tokens of one kind, each with where the token before it starts.
    fn split(self, kind: Kind) -> impl Iterator<Item = (usize, Self)> {
        let mut rest = Some((self.start, self));
        std::iter::from_fn(move || {
            let (before, span) = rest.take()?;
            let Some(index) = span.outermost().find(|&index| span.tokens[index].kind == kind) else {
                return Some((before, span));
            };
            let [part, after] = span.around(index);
            rest = Some((span.tokens[index].start, after));
            Some((before, part))
        })
    }
}

/// The breaks that bring `line` within the width, as far as any can.
pub(super) fn breaks(line: &[u8]) -> SmallVec<[Break; 8]> {
    let indent = line.len() - line.trim_ascii_start().len();
    let mut tokens = SmallVec::new();
    if find_tokens(line, indent, &mut tokens).is_none() {
        return SmallVec::new();
    }
    let head = line.strip_suffix(b" {");
    let end = head.unwrap_or(line).len();
    let mut layout = Layout { breaks: SmallVec::new(), start: indent, indent };
    layout.lay_out(Span { start: indent, end, tokens: &tokens }, line.len(), indent + INDENT);
    // Or the end of a condition would line up with the block under it.
    if head.is_some() && layout.indent > indent {
        layout.new_line(end..end + 1, indent);
    }
    layout.breaks
}

struct Layout {
    breaks: SmallVec<[Break; 8]>,
    /// The byte that starts the current line, and its indentation.
    start: usize,
    indent: usize,
}

/// How much a line can hold after its indentation.
fn room(indent: usize) -> usize {
    WIDTH.saturating_sub(indent).max(MIN_ROOM)
}

impl Layout {
    /// Whether the current line can go on up to the byte `end`.
    fn reaches(&self, end: usize) -> bool {
        end - self.start <= room(self.indent)
    }

    fn new_line(&mut self, gap: Range<usize>, indent: usize) {
        (self.start, self.indent) = (gap.end, indent);
        self.breaks.push(Break { gap, indent });
    }

    /// What follows `span` up to the byte `end` stays on its last line. Its operators start lines at `hang`.
    fn lay_out(&mut self, span: Span<'_>, end: usize, hang: usize) {
        if self.reaches(end) {
            return;
        }
        let Some(index) = span.outermost().min_by_key(|&index| span.tokens[index].kind) else { return };
        match span.tokens[index].kind {
            Kind::Separator => self.list(span, end, hang, true),
            Kind::Assignment => self.assignment(span, index, end),
            Kind::Brackets => self.brackets(span, end),
            operator => self.chain(span, operator, end, hang),
        }
    }

    fn assignment(&mut self, span: Span<'_>, index: usize, end: usize) {
        let [place, value] = span.around(index);
        self.lay_out(place, value.start - 1, self.indent + INDENT);
        let indent = self.indent + INDENT;
        let is_cramped = !self.reaches(value.start + MIN_ROOM);
        if !self.reaches(end) && (is_cramped || end - value.start <= room(indent)) {
            self.new_line(value.start - 1..value.start, indent);
        }
        self.lay_out(value, end, self.indent + INDENT);
    }

    /// Operands share a line while they fit, and an operator starts the next.
    fn chain(&mut self, span: Span<'_>, kind: Kind, end: usize, hang: usize) {
        for (operator, operand) in span.split(kind) {
            let end = if operand.end == span.end { end } else { operand.end };
            // On a line that a tighter operator starts, this one would seem as tight.
            if operand.start != span.start && (self.indent > hang || !self.reaches(end)) {
                self.new_line(operator..operator + 1, hang);
            }
            self.lay_out(operand, end, hang + INDENT);
        }
    }

    fn brackets(&mut self, span: Span<'_>, end: usize) {
        let length = |&index: &usize| span.tokens[index].end - span.tokens[index].start;
        let Some(index) = span.outermost().max_by_key(length).filter(|index| length(index) >= MIN_BROKEN) else {
            return;
        };
        let ([before, after], inside) = (span.around(index), span.inside(index));
        self.lay_out(before, inside.start, self.indent + INDENT);
        let outer = self.indent;
        self.new_line(inside.start..inside.start, outer + INDENT);
        if !self.reaches(inside.end) {
            let is_table = inside.split(Kind::Separator).nth(MAX_LISTED).is_some();
            self.list(inside, inside.end, outer + INDENT, is_table);
        }
        self.new_line(inside.end..inside.end, outer);
        self.lay_out(after, end, outer + INDENT);
    }

    /// Each item has a line of its own, unless lines are to be filled.
    fn list(&mut self, span: Span<'_>, end: usize, indent: usize, fills: bool) {
        let mut was_broken = false;
        for (separator, item) in span.split(Kind::Separator) {
            let end = if item.end == span.end { end } else { item.end + 1 };
            let is_short = item.len() <= MIN_ROOM;
            if item.start != span.start && !(fills && is_short && !was_broken && self.reaches(end)) {
                self.new_line(separator + 1..separator + 2, indent);
            }
            let before = self.breaks.len();
            self.lay_out(item, end, indent + INDENT);
            was_broken = self.breaks.len() > before || !is_short;
        }
    }
}
