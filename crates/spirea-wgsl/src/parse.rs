//! The spellings of descriptors and slots, which the command line and the keys of serialized options share.

use std::str::FromStr;

use spirea_diagnostic::parse::{ParseError, unexpected};

use crate::{Descriptor, Part, Slot, Source};

const SOURCE_FORMS: &str =
    "SET:BINDING[:ELEMENT][:sampler|:comparison|:non-filtering], push-constants or draw-parameters";

fn pair(text: &str) -> Option<(u32, u32)> {
    let (first, second) = text.split_once(':')?;
    first.parse().ok().zip(second.parse().ok())
}

impl FromStr for Descriptor {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let (set, binding) = pair(text).ok_or_else(|| unexpected(text, "SET:BINDING, two whole numbers"))?;
        Ok(Self { set, binding })
    }
}

impl FromStr for Slot {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let (group, binding) = pair(text).ok_or_else(|| unexpected(text, "GROUP:BINDING, two whole numbers"))?;
        Ok(Self { group, binding })
    }
}

impl FromStr for Source {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let (numbers, part) = match text.rsplit_once(':') {
            None if text == "push-constants" => return Ok(Self::PushConstants),
            None if text == "draw-parameters" => return Ok(Self::DrawParameters),
            Some((numbers, "sampler")) => (numbers, Part::Sampler),
            Some((numbers, "comparison")) => (numbers, Part::ComparisonSampler),
            Some((numbers, "non-filtering")) => (numbers, Part::NonFilteringSampler),
            _ => (text, Part::Main),
        };
        let (descriptor, element) = numbers.rsplit_once(':').filter(|it| it.0.contains(':')).unwrap_or((numbers, "0"));
        match (descriptor.parse(), element.parse()) {
            (Ok(descriptor), Ok(element)) => Ok(Self::Descriptor { descriptor, element, part }),
            _ => Err(unexpected(text, SOURCE_FORMS)),
        }
    }
}

/// Deserializes a map whose keys are parsed from strings, the only keys that JSON has.
#[cfg(feature = "serde")]
pub(crate) fn keys<'de, D, K, V>(deserializer: D) -> Result<std::collections::BTreeMap<K, V>, D::Error>
where
    D: serde::Deserializer<'de>,
    K: FromStr<Err: std::fmt::Display> + Ord,
    V: serde::Deserialize<'de>,
{
    use std::collections::BTreeMap;
    use std::fmt;
    use std::marker::PhantomData;

    use serde::de::{Error, MapAccess, Visitor};

    struct Keys<K, V>(PhantomData<(K, V)>);

    impl<'de, K: FromStr<Err: fmt::Display> + Ord, V: serde::Deserialize<'de>> Visitor<'de> for Keys<K, V> {
        type Value = BTreeMap<K, V>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a map")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self::Value, A::Error> {
            let mut map = BTreeMap::new();
            while let Some(key) = entries.next_key::<String>()? {
                let parsed = key.parse().map_err(|error| A::Error::custom(format_args!("bad key `{key}`: {error}")))?;
                map.insert(parsed, entries.next_value()?);
            }
            Ok(map)
        }
    }

    deserializer.deserialize_map(Keys(PhantomData))
}
