//! Reads the buffer that a translation writes its debug printfs to.
//!
//! The buffer is 32-bit words. The first counts those that records have asked for, and the records follow: each is the id of
//! its format, and then the components of its arguments.

mod conversion;

use std::collections::BTreeMap;

use self::conversion::{Conversion, Number};

/// One debug printf of a module.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct PrintFormat {
    /// The first word of each of its records. It is a hash of the rest, so several modules can share a buffer.
    pub id: u32,
    /// As the shader gives it.
    pub format: String,
    /// What follows the id in a record.
    pub arguments: Vec<PrintArgument>,
}

/// A scalar or a vector in a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct PrintArgument {
    /// Its type, or that of each of its components.
    #[cfg_attr(feature = "serde", serde(rename = "type"))]
    pub ty: PrintType,
    /// From 1 to 4.
    pub components: u32,
}

/// The type of a number in a record. Narrower ones are widened, and a Boolean is 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "lowercase"))]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub enum PrintType {
    /// One word.
    I32,
    /// One word.
    U32,
    /// One word.
    F32,
    /// Two words, the low one first.
    I64,
    /// Two words, the low one first.
    U64,
    /// Two words, the low one first.
    F64,
}

/// What shaders have printed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "camelCase"))]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Printed {
    /// Those of one invocation are in order.
    pub messages: Vec<String>,
    /// Whether more follow that the buffer had no room for, or whose format was not given.
    pub is_truncated: bool,
}

impl PrintFormat {
    pub(crate) fn new(format: String, arguments: Vec<PrintArgument>) -> Self {
        // FNV-1a.
        let types = arguments.iter().flat_map(|it| [it.ty as u8, it.components as u8]);
        let id = format
            .bytes()
            .chain(types)
            .fold(0x811c_9dc5u32, |id, byte| (id ^ u32::from(byte)).wrapping_mul(0x0100_0193));
        Self { id, format, arguments }
    }

    /// The message of the record whose arguments start `words`, unless they end before it does.
    fn message(&self, words: &mut impl Iterator<Item = u32>) -> Option<String> {
        let read = |it: &PrintArgument| (0..it.components).map(|_| Number::read(it.ty, words)).collect();
        let arguments: Vec<Vec<Number>> = self.arguments.iter().map(read).collect::<Option<_>>()?;
        let mut arguments = arguments.into_iter();
        let mut message = String::new();
        let mut rest = self.format.as_str();
        while let Some((text, after)) = rest.split_once('%') {
            message += text;
            let converted = Conversion::parse(after).and_then(|(conversion, rest)| {
                let components: Vec<_> = arguments.next()?.into_iter().map(|it| conversion.apply(it)).collect();
                Some((components.join(", "), rest))
            });
            // What is no conversion, or has no argument, stays as it is.
            let (text, after) = converted.unwrap_or_else(|| ("%".to_owned(), after.strip_prefix('%').unwrap_or(after)));
            message += &text;
            rest = after;
        }
        Some(message + rest)
    }
}

/// The messages in the bytes of a debug printf buffer, given the `formats` of the modules that have written to it.
///
/// The conversions are C's. `%v3f` takes a vector, and `%lu` an integer of 64 bits.
pub fn decode_printf(formats: &[PrintFormat], buffer: &[u8]) -> Printed {
    let formats: BTreeMap<_, _> = formats.iter().map(|format| (format.id, format)).collect();
    let mut words = buffer.as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes));
    let used = words.next().unwrap_or(0) as usize;
    let mut printed = Printed { messages: Vec::new(), is_truncated: used > words.len() };
    let mut words = words.take(used);
    while let Some(id) = words.next() {
        match formats.get(&id).and_then(|format| format.message(&mut words)) {
            Some(message) => printed.messages.push(message),
            None => return Printed { is_truncated: true, ..printed },
        }
    }
    printed
}

#[cfg(test)]
mod tests {
    use super::PrintType::{F32, I32, I64, U32, U64};
    use super::{PrintArgument, PrintFormat, PrintType, decode_printf};

    fn format(text: &str, arguments: &[(PrintType, u32)]) -> PrintFormat {
        PrintFormat::new(
            text.to_owned(),
            arguments.iter().map(|&(ty, components)| PrintArgument { ty, components }).collect(),
        )
    }

    fn buffer(used: usize, words: &[u32]) -> Vec<u8> {
        [used as u32].iter().chain(words).flat_map(|word| word.to_le_bytes()).collect()
    }

    fn message(text: &str, arguments: &[(PrintType, u32)], words: &[u32]) -> String {
        let format = format(text, arguments);
        let record = [&[format.id], words].concat();
        decode_printf(&[format], &buffer(record.len(), &record)).messages.concat()
    }

    #[test]
    fn integers_are_converted_as_in_c() {
        let minus_five = -5i32 as u32;
        let rows = [
            ("%d", minus_five, "-5"),
            ("%u", minus_five, "4294967291"),
            ("%x", minus_five, "fffffffb"),
            ("%#06X", 255, "0X00FF"),
            ("%#o", 8, "010"),
            ("%+.3i", 7, "+007"),
            ("%05d", minus_five, "-0005"),
            ("[%-4d]", 12, "[12  ]"),
            ("[% 4d]", 12, "[  12]"),
        ];
        for (text, word, expected) in rows {
            assert_eq!(message(text, &[(I32, 1)], &[word]), expected, "{text}");
        }
        assert_eq!(message("%lu %lx", &[(U64, 1); 2], &[1, 1, 2, 1]), "4294967297 100000002");
        assert_eq!(message("%ld", &[(I64, 1)], &[u32::MAX; 2]), "-1");
    }

    #[test]
    fn floats_are_converted_as_in_c() {
        let rows = [
            ("%f", 1.5, "1.500000"),
            ("%8.2f", -1.5, "   -1.50"),
            ("%e", 1250.0, "1.250000e+03"),
            ("%.1E", 0.015625, "1.6E-02"),
            ("%g", 100.0, "100"),
            ("%g", 1e6, "1e+06"),
            ("%.3g", 0.015625, "0.0156"),
            ("%#g", 0.5, "0.500000"),
            ("%a", 1.5, "0x1.8p+0"),
            ("%.1A", 63.0 / 512.0, "0X2.0P-4"),
            ("%a", 0.0, "0x0p+0"),
            ("%05f", f32::NEG_INFINITY, " -inf"),
            ("%F", f32::NAN, "NAN"),
        ];
        for (text, value, expected) in rows {
            assert_eq!(message(text, &[(F32, 1)], &[f32::to_bits(value)]), expected, "{text}");
        }
    }

    #[test]
    fn a_vector_gives_each_component() {
        let words = [1.0, 2.5].map(f32::to_bits);
        assert_eq!(message("(%1.2v2f)", &[(F32, 2)], &words), "(1.00, 2.50)");
        assert_eq!(message("%v3u", &[(U32, 3)], &[1, 2, 3]), "1, 2, 3");
    }

    #[test]
    fn what_converts_nothing_stays_text() {
        assert_eq!(message("100%% %s %d %d é%", &[(U32, 1)], &[4]), "100% %s 4 %d é%");
        assert_eq!(message("%99999999999999999999d", &[(U32, 1)], &[4]), "%99999999999999999999d");
    }

    #[test]
    fn a_full_buffer_gives_the_records_that_fit() {
        let format = format("%u %u", &[(U32, 1); 2]);
        let id = format.id;
        let decode = |used, words: &[u32]| {
            let printed = decode_printf(std::slice::from_ref(&format), &buffer(used, words));
            (printed.messages.join(";"), printed.is_truncated)
        };
        assert_eq!(decode(3, &[id, 1, 2, id, 3, 4]), ("1 2".to_owned(), false));
        assert_eq!(decode(6, &[id, 1, 2, id, 9]), ("1 2".to_owned(), true));
        assert_eq!(decode(6, &[id, 1, 2]), ("1 2".to_owned(), true));
        assert_eq!(decode(6, &[id, 1, 2, !id, 3, 4]), ("1 2".to_owned(), true));
    }
}
