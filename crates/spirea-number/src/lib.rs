//! Numbers of every width, their literals, and the constant evaluator. This crate is internal: use the `spirea` crate.
//!
//! A [`Number`] is a [`Scalar`] type and its bits. Each operation gives an [`Outcome`], which always has a value, and
//! has a [`Fault`] if that is not the true result. What a fault means is for each language to say.
//!
//! ```
//! use spirea_number::{Binary, Fault, Number, Scalar};
//!
//! let hundred = Number::from_bits(Scalar::Signed(8), 100);
//! let sum = hundred.binary(Binary::Add, hundred);
//! assert_eq!(sum.value.to_i128(), -56);
//! assert_eq!(sum.fault, Some(Fault::Overflow));
//! ```

mod convert;
mod dyadic;
mod evaluate;
mod float;
mod literal;
mod number;
mod outcome;
mod scalar;

pub use dyadic::{Dyadic, Rounding};
pub use evaluate::{Binary, Comparison, Unary};
pub use float::Float;
pub use literal::{LiteralError, hex_digits, parse_unsigned, split_sign};
pub use number::Number;
pub use outcome::{Fault, Outcome};
pub use scalar::Scalar;
