//! The operators.

spirea_wgsl_spec::named! {
    Unary:
    Negate = "-", Not = "!", Complement = "~",
}

spirea_wgsl_spec::named! {
    /// An operator that evaluates both of its operands.
    Binary:
    Add = "+", Subtract = "-", Multiply = "*", Divide = "/", Remainder = "%",
    And = "&", Or = "|", Xor = "^", ShiftLeft = "<<", ShiftRight = ">>",
    Equal = "==", NotEqual = "!=", Less = "<", LessEqual = "<=", Greater = ">", GreaterEqual = ">=",
}

spirea_wgsl_spec::named! {
    /// An operator that evaluates its right operand only if the left does not decide the result.
    Logical:
    And = "&&", Or = "||",
}

impl Binary {
    pub(crate) fn is_comparison(self) -> bool {
        self >= Self::Equal
    }

    pub(crate) fn is_shift(self) -> bool {
        matches!(self, Self::ShiftLeft | Self::ShiftRight)
    }
}

impl Logical {
    /// The left operand that is the result.
    pub(crate) fn decisive(self) -> bool {
        self == Self::Or
    }
}
