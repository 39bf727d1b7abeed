//! Options whose keys are parsed.

use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;
use std::str::FromStr;

use serde::de::{Error, MapAccess, Visitor};

/// Deserializes a map whose keys are parsed from strings, the only keys that JSON has.
pub fn keys<'de, D, K, V>(deserializer: D) -> Result<BTreeMap<K, V>, D::Error>
where
    D: serde::Deserializer<'de>,
    K: FromStr<Err: fmt::Display> + Ord,
    V: serde::Deserialize<'de>,
{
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
