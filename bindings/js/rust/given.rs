//! Deserializes options from what `src/given.ts` makes of them. A reader of JSON would be 13 KB more to download.

use std::fmt;

use serde::de::{self, DeserializeOwned, DeserializeSeed, Expected, IntoDeserializer, Unexpected, Visitor};
use wasm_bindgen::prelude::*;

use crate::reply::{Failure, Reply};

#[wasm_bindgen]
extern "C" {
    pub type Given;

    #[wasm_bindgen(method, getter)]
    fn kind(this: &Given) -> u8;
    #[wasm_bindgen(method, getter)]
    fn key(this: &Given) -> String;
    #[wasm_bindgen(method, getter)]
    fn path(this: &Given) -> String;
    #[wasm_bindgen(method, getter)]
    fn number(this: &Given) -> f64;
    #[wasm_bindgen(method, getter)]
    fn text(this: &Given) -> String;
    #[wasm_bindgen(method)]
    fn part(this: &Given, index: u32) -> Option<Given>;
}

const NULL: u8 = 0;
const BOOLEAN: u8 = 1;
const NUMBER: u8 = 2;
const STRING: u8 = 3;
const ARRAY: u8 = 4;
const OBJECT: u8 = 5;

impl Given {
    pub(crate) fn read<T: DeserializeOwned>(&self) -> Reply<T> {
        T::deserialize(self).map_err(|error| Failure::Options { reason: error.to_string() })
    }

    fn expect(&self, kind: u8, wanted: &str) -> Result<()> {
        if self.kind() == kind { Ok(()) } else { Err(de::Error::custom(format_args!("expected {wanted}"))) }
    }

    fn blame(&self, mut error: Error) -> Error {
        error.0.path.get_or_insert_with(|| self.path());
        error
    }
}

type Result<T> = std::result::Result<T, Error>;

#[derive(Debug)]
pub struct Error(Box<Fault>);

#[derive(Debug)]
struct Fault {
    reason: String,
    path: Option<String>,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0.path {
            Some(path) => write!(f, "bad option at `{path}`: {}", self.0.reason),
            None => write!(f, "bad option: {}", self.0.reason),
        }
    }
}

impl std::error::Error for Error {}

impl de::Error for Error {
    fn custom<T: fmt::Display>(reason: T) -> Self {
        Self(Box::new(Fault { reason: reason.to_string(), path: None }))
    }

    fn invalid_type(_: Unexpected<'_>, wanted: &dyn Expected) -> Self {
        Self::custom(format_args!("expected {wanted}"))
    }

    fn invalid_value(found: Unexpected<'_>, wanted: &dyn Expected) -> Self {
        Self::invalid_type(found, wanted)
    }
}

impl<'de> de::Deserializer<'de> for &Given {
    type Error = Error;

    /// The other kinds have methods of their own, so that a visitor brings in only the code for the kind that it wants.
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let number = self.number();
        match self.kind() {
            BOOLEAN => visitor.visit_bool(number != 0.0),
            NUMBER if f64::from(number as u32) == number && number.is_sign_positive() => {
                visitor.visit_u32(number as u32)
            }
            NUMBER => visitor.visit_f64(number),
            STRING => visitor.visit_string(self.text()),
            _ => visitor.visit_unit(),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if self.kind() == NULL { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.expect(ARRAY, "an array")?;
        visitor.visit_seq(Parts { whole: self, next: 0 })
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.expect(OBJECT, "an object")?;
        visitor.visit_map(Parts { whole: self, next: 0 })
    }

    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value> {
        self.deserialize_map(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value> {
        self.expect(STRING, "a string")?;
        visitor.visit_enum(self.text().into_deserializer())
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct newtype_struct tuple
        tuple_struct identifier ignored_any
    }
}

struct Parts<'a> {
    whole: &'a Given,
    next: u32,
}

impl<'de> de::SeqAccess<'de> for Parts<'_> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let Some(part) = self.whole.part(self.next) else { return Ok(None) };
        self.next += 1;
        seed.deserialize(&part).map(Some).map_err(|error| part.blame(error))
    }
}

impl<'de> de::MapAccess<'de> for Parts<'_> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let Some(part) = self.whole.part(self.next) else { return Ok(None) };
        seed.deserialize(part.key().into_deserializer()).map(Some).map_err(|error| part.blame(error))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        Ok(de::SeqAccess::next_element_seed(self, seed)?.expect("its key has been read"))
    }
}
