//! Reads the option `programs`, as `js/options.ts` flattens it: tokens with a NUL between them. `{` opens an object, `[` a
//! list, `]` closes either, and `"` starts a text.
//!
//! The tables hold only text, and a JSON reader would bring the parsing and printing of numbers into the module.

use alloc::{format, string::String};
use core::{fmt, iter::Peekable, str::Split};

use serde::de::{self, Deserialize, DeserializeSeed, Expected, MapAccess, SeqAccess, Unexpected, Visitor};
use shvet::ProgramTables;

pub fn read(tokens: &str) -> Result<ProgramTables, Error> {
    ProgramTables::deserialize(&mut Tokens(tokens.split('\0').peekable()))
}

#[derive(Debug)]
pub struct Error(String);

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "in `programs`: {}", self.0)
    }
}

impl core::error::Error for Error {}

impl de::Error for Error {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self(format!("{message}"))
    }

    fn invalid_type(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self(match found {
            Unexpected::Str(text) => format!("expected {expected}, not `{text}`"),
            _ => format!("expected {expected}"),
        })
    }

    fn invalid_value(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::invalid_type(found, expected)
    }
}

struct Tokens<'a>(Peekable<Split<'a, char>>);

impl<'a> Tokens<'a> {
    fn take(&mut self, token: &str) -> bool {
        self.0.next_if_eq(&token).is_some()
    }

    /// Takes a text. What `expected` it is named if something else comes next.
    fn text(&mut self, expected: &dyn Expected) -> Result<&'a str, Error> {
        let text = self.0.next().and_then(|token| token.strip_prefix('"'));
        text.ok_or_else(|| de::Error::invalid_type(Unexpected::Unit, expected))
    }

    /// Takes the token that opens an object or a list.
    fn open(&mut self, token: &str, expected: &str) -> Result<&mut Self, Error> {
        if self.take(token) {
            return Ok(self);
        }
        Err(de::Error::invalid_type(Unexpected::Str(self.text(&expected)?), &expected))
    }
}

/// The methods that take only a text.
macro_rules! texts {
    ($($method:ident)+) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
            let text = self.text(&visitor)?;
            visitor.visit_borrowed_str(text)
        }
    )+};
}

impl<'de> de::Deserializer<'de> for &mut Tokens<'de> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.take("[") { visitor.visit_seq(self) } else { self.deserialize_str(visitor) }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_some(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_seq(self.open("[", "an array")?)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_map(self.open("{", "an object")?)
    }

    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Error> {
        self.deserialize_map(visitor)
    }

    texts! { deserialize_str deserialize_string deserialize_char deserialize_identifier }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 bytes byte_buf unit unit_struct newtype_struct tuple tuple_struct enum
        ignored_any
    }
}

impl<'de> SeqAccess<'de> for Tokens<'de> {
    type Error = Error;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>, Error> {
        if self.take("]") { Ok(None) } else { seed.deserialize(self).map(Some) }
    }
}

impl<'de> MapAccess<'de> for Tokens<'de> {
    type Error = Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, Error> {
        self.next_element_seed(seed)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Error> {
        seed.deserialize(self)
    }
}
