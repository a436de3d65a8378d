//! A gate's answer as a tape of tokens and one run of text, from which `js/tape.ts` builds the value that its JSON would give.
//!
//! Escaping JSON here and parsing it there would take longer than judging the command.

use alloc::{string::String, vec::Vec};
use core::fmt::{Display, Error, Write};

use serde::ser::{Impossible, Serialize, SerializeSeq, SerializeStruct, SerializeTuple, Serializer};

use crate::unused::unused;

/// The lowest bits of a token. The others hold a number, whose meaning is given here.
#[derive(Clone, Copy)]
enum Tag {
    /// Where it ends in the text. It starts where the one before it ended.
    Text,
    /// How many values follow.
    List,
    /// How many pairs of a key and a value follow.
    Object,
    /// Itself.
    Number,
    /// 0 or 1.
    Boolean,
    Null,
}

const TAG_BITS: u32 = 3;

/// A key has no tag. Its lowest bits hold its length, and the others its address, under which the host remembers it.
const KEY_LENGTH_BITS: u32 = 5;

#[derive(Debug, Default)]
pub struct Tape {
    pub tokens: Vec<u32>,
    pub text: String,
}

impl Tape {
    pub fn record(&mut self, answer: &impl Serialize) {
        self.tokens.clear();
        self.text.clear();
        answer.serialize(self).unwrap_or_else(|_| unreachable!("an answer is plain data"));
    }

    fn push(&mut self, tag: Tag, number: usize) -> Result<(), Error> {
        self.tokens.push(pack(number, tag as usize, TAG_BITS));
        Ok(())
    }

    fn open(&mut self, tag: Tag) -> Result<Open<'_>, Error> {
        self.push(tag, 0)?;
        Ok(Open { token: self.tokens.len() - 1, tape: self })
    }
}

fn pack(high: usize, low: usize, low_bits: u32) -> u32 {
    assert!(high.leading_zeros() > low_bits && low >> low_bits == 0);
    (high << low_bits | low) as u32
}

/// A list or an object, whose `token` counts what is added to it.
#[derive(Debug)]
pub struct Open<'a> {
    tape: &'a mut Tape,
    token: usize,
}

impl Open<'_> {
    fn add<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        self.tape.tokens[self.token] += 1 << TAG_BITS;
        value.serialize(&mut *self.tape)
    }

    fn add_key(&mut self, key: &'static str) {
        self.tape.tokens.push(pack(key.as_ptr().addr(), key.len(), KEY_LENGTH_BITS));
    }
}

impl<'a> Serializer for &'a mut Tape {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Open<'a>;
    type SerializeTuple = Open<'a>;
    type SerializeStruct = Open<'a>;
    type SerializeMap = Impossible<(), Error>;
    type SerializeTupleStruct = Impossible<(), Error>;
    type SerializeTupleVariant = Impossible<(), Error>;
    type SerializeStructVariant = Impossible<(), Error>;

    fn serialize_str(self, text: &str) -> Result<(), Error> {
        self.text.push_str(text);
        self.push(Tag::Text, self.text.len())
    }

    fn collect_str<T: Display + ?Sized>(self, text: &T) -> Result<(), Error> {
        write!(self.text, "{text}")?;
        self.push(Tag::Text, self.text.len())
    }

    fn serialize_u32(self, number: u32) -> Result<(), Error> {
        self.push(Tag::Number, number as usize)
    }

    fn serialize_u64(self, number: u64) -> Result<(), Error> {
        self.push(Tag::Number, number.try_into().or(Err(Error))?)
    }

    fn serialize_bool(self, value: bool) -> Result<(), Error> {
        self.push(Tag::Boolean, value.into())
    }

    fn serialize_none(self) -> Result<(), Error> {
        self.push(Tag::Null, 0)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<(), Error> {
        value.serialize(self)
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Open<'a>, Error> {
        self.open(Tag::List)
    }

    fn serialize_tuple(self, _: usize) -> Result<Open<'a>, Error> {
        self.open(Tag::List)
    }

    fn serialize_struct(self, _: &str, _: usize) -> Result<Open<'a>, Error> {
        self.open(Tag::Object)
    }

    unused! {
        serialize_i8(i8); serialize_i16(i16); serialize_i32(i32); serialize_i64(i64);
        serialize_u8(u8); serialize_u16(u16); serialize_f32(f32); serialize_f64(f64);
        serialize_char(char); serialize_bytes(&[u8]);
        serialize_unit(); serialize_unit_struct(&str); serialize_unit_variant(&str, u32, &str);
        serialize_newtype_struct<T>(&str, &T); serialize_newtype_variant<T>(&str, u32, &str, &T);
        serialize_map(Option<usize>) -> SerializeMap;
        serialize_tuple_struct(&str, usize) -> SerializeTupleStruct;
        serialize_tuple_variant(&str, u32, &str, usize) -> SerializeTupleVariant;
        serialize_struct_variant(&str, u32, &str, usize) -> SerializeStructVariant;
    }
}

impl SerializeSeq for Open<'_> {
    type Ok = ();
    type Error = Error;

    fn serialize_element<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        self.add(value)
    }

    fn end(self) -> Result<(), Error> {
        Ok(())
    }
}

impl SerializeTuple for Open<'_> {
    type Ok = ();
    type Error = Error;

    fn serialize_element<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        self.add(value)
    }

    fn end(self) -> Result<(), Error> {
        Ok(())
    }
}

impl SerializeStruct for Open<'_> {
    type Ok = ();
    type Error = Error;

    fn serialize_field<T: Serialize + ?Sized>(&mut self, key: &'static str, value: &T) -> Result<(), Error> {
        self.add_key(key);
        self.add(value)
    }

    fn end(self) -> Result<(), Error> {
        Ok(())
    }
}
