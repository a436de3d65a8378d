//! A syntax tree as records of one size, from which `js/tree.ts` builds the value that its JSON would give.
//!
//! No text is copied. A record holds its address and length: in the command, in the parser's arena, or for a name in the
//! module's constants. All of these stay as they are until the next call.

use alloc::vec::Vec;
use core::fmt::{Display, Error};

use serde::ser::{Impossible, Serialize, SerializeSeq, SerializeStruct, SerializeTuple, Serializer};
use shvet::syntax::Ast;

use crate::unused::unused;

// Where each field starts in a record. All but `CHILDREN`, a count, take two words, and are zero where they are absent.
const KIND: usize = 0;
const OP: usize = 2;
const REASON: usize = 4;
const FLAG: usize = 6;
const SPAN: usize = 8;
const TEXT: usize = 10;
const CHILDREN: usize = 12;
const RECORD_WORDS: usize = 13;

/// The numbers of opaque nodes and of commands, and then a record for each node, a parent before its children.
#[derive(Default)]
pub struct Tree(Vec<u32>);

impl Tree {
    pub fn record(&mut self, ast: &Ast<'_>) -> &[u32] {
        self.0.clear();
        self.0.extend([ast.opaque_count() as u32, ast.command_count() as u32]);
        let root = Place { words: &mut self.0, at: 0 };
        ast.root().serialize(root).unwrap_or_else(|_| unreachable!("a tree is plain data"));
        &self.0
    }
}

/// The word at which a value goes, or at which a node's record starts.
struct Place<'a> {
    words: &'a mut Vec<u32>,
    at: usize,
}

impl Place<'_> {
    fn after(&mut self, offset: usize) -> Place<'_> {
        Place { words: self.words, at: self.at + offset }
    }
}

impl Serializer for Place<'_> {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeStruct = Self;
    type SerializeMap = Impossible<(), Error>;
    type SerializeTupleStruct = Impossible<(), Error>;
    type SerializeTupleVariant = Impossible<(), Error>;
    type SerializeStructVariant = Impossible<(), Error>;

    fn serialize_str(self, text: &str) -> Result<(), Error> {
        self.words[self.at] = text.as_ptr().addr() as u32;
        self.words[self.at + 1] = text.len() as u32;
        Ok(())
    }

    fn serialize_u32(self, number: u32) -> Result<(), Error> {
        self.words[self.at] = number;
        Ok(())
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Self, Error> {
        Ok(self)
    }

    fn serialize_tuple(self, _: usize) -> Result<Self, Error> {
        Ok(self)
    }

    fn serialize_struct(self, _: &str, _: usize) -> Result<Self, Error> {
        let at = self.words.len();
        self.words.extend([0; RECORD_WORDS]);
        Ok(Self { at, ..self })
    }

    fn collect_str<T: Display + ?Sized>(self, _: &T) -> Result<(), Error> {
        Err(Error)
    }

    unused! {
        serialize_i8(i8); serialize_i16(i16); serialize_i32(i32); serialize_i64(i64);
        serialize_u8(u8); serialize_u16(u16); serialize_u64(u64); serialize_f32(f32); serialize_f64(f64);
        serialize_bool(bool); serialize_char(char); serialize_bytes(&[u8]); serialize_none(); serialize_some<T>(&T);
        serialize_unit(); serialize_unit_struct(&str); serialize_unit_variant(&str, u32, &str);
        serialize_newtype_struct<T>(&str, &T); serialize_newtype_variant<T>(&str, u32, &str, &T);
        serialize_map(Option<usize>) -> SerializeMap;
        serialize_tuple_struct(&str, usize) -> SerializeTupleStruct;
        serialize_tuple_variant(&str, u32, &str, usize) -> SerializeTupleVariant;
        serialize_struct_variant(&str, u32, &str, usize) -> SerializeStructVariant;
    }
}

/// A node's children.
impl SerializeSeq for Place<'_> {
    type Ok = ();
    type Error = Error;

    fn serialize_element<T: Serialize + ?Sized>(&mut self, child: &T) -> Result<(), Error> {
        self.words[self.at] += 1;
        child.serialize(self.after(0))
    }

    fn end(self) -> Result<(), Error> {
        Ok(())
    }
}

/// A span.
impl SerializeTuple for Place<'_> {
    type Ok = ();
    type Error = Error;

    fn serialize_element<T: Serialize + ?Sized>(&mut self, offset: &T) -> Result<(), Error> {
        offset.serialize(self.after(0))?;
        self.at += 1;
        Ok(())
    }

    fn end(self) -> Result<(), Error> {
        Ok(())
    }
}

/// A node.
impl SerializeStruct for Place<'_> {
    type Ok = ();
    type Error = Error;

    // Nearly every key is a constant, so once this is inlined no comparison is left.
    #[inline(always)]
    fn serialize_field<T: Serialize + ?Sized>(&mut self, key: &'static str, value: &T) -> Result<(), Error> {
        let offset = match key {
            "kind" => KIND,
            "op" => OP,
            "reason" => REASON,
            "span" => SPAN,
            "text" => TEXT,
            "children" => CHILDREN,
            flag => return self.after(FLAG).serialize_str(flag),
        };
        value.serialize(self.after(offset))
    }

    fn end(self) -> Result<(), Error> {
        Ok(())
    }
}
