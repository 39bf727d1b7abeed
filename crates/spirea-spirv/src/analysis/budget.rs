//! Limits on the work that is a product of two sizes, so that a small module cannot ask for any amount of it.

/// What a module says once, and an analysis must go over many times.
#[derive(Clone, Copy, Debug)]
pub enum Repeat {
    /// Instructions and execution modes, for each further entry point that has them.
    SharedCode,
    /// The decorations of a group, for each of its targets.
    GroupDecorations,
}

impl Repeat {
    pub const fn limit(self) -> usize {
        match self {
            Self::SharedCode => 1 << 24,
            Self::GroupDecorations => 1 << 20,
        }
    }
}

#[derive(Default)]
pub(super) struct Budget {
    spent: [usize; 2],
    pub(super) excess: Option<(Repeat, u32)>,
}

impl Budget {
    /// Counts the repeats that `instruction` causes, and says whether to go on.
    #[inline]
    pub(super) fn spend(&mut self, repeat: Repeat, count: usize, instruction: u32) -> bool {
        let spent = &mut self.spent[repeat as usize];
        *spent = spent.saturating_add(count);
        if *spent > repeat.limit() {
            self.excess.get_or_insert((repeat, instruction));
        }
        self.excess.is_none()
    }
}
