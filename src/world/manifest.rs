//! The scripts of a `package.json`.

use alloc::string::String;
use core::fmt::{self, Formatter};

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json_core::de::Deserializer as Json;

use super::{Text, Tree};
use crate::limits::{MAX_DEPTH, MAX_TEXT_FILE_BYTES};
use crate::text::path;
use crate::world::fs::FileKind;

/// The directory of the `package.json` nearest to the real `directory`, and its script `name` with those that run before
/// and after it, a line each.
pub(crate) fn task<'a>(tree: &Tree<'a>, directory: &str, name: &str) -> Option<(Text<'a>, Text<'a>)> {
    let has_manifest = |above: &&str| tree.kind_in(above, "package.json").is_ok_and(|kind| kind != FileKind::Missing);
    let directory = path::ancestors(directory).find(has_manifest)?;
    let mut contents = tree.read_in(directory, "package.json", MAX_TEXT_FILE_BYTES).ok()?;
    replace_unreadable(&mut contents);
    let contents = contents.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&contents);
    let (mut scripts, mut unescaped) = (tree.text(&[]), tree.bytes());
    tree.budget.spend(contents.len()).ok()?;
    unescaped.resize(contents.len(), 0);
    let value = Value { place: Place::Top, name, depth_left: MAX_DEPTH, scripts: &mut scripts };
    value.deserialize(&mut Json::new(contents, Some(&mut unescaped))).ok()?;
    Some((tree.text(&[directory]), scripts))
}

/// Replaces what npm accepts and the parser does not: bytes that are not UTF-8, and escapes of surrogates.
fn replace_unreadable(contents: &mut [u8]) {
    let mut at = 0;
    while let Err(error) = str::from_utf8(&contents[at..]) {
        at += error.valid_up_to();
        contents[at] = b'_';
    }
    let mut rest = contents;
    while let Some(backslash) = rest.iter().position(|&byte| byte == b'\\') {
        rest = &mut rest[backslash + 1..];
        if let [b'u', b'd' | b'D', b'8' | b'9' | b'a'..=b'f' | b'A'..=b'F', _, _, ..] = rest {
            rest[1..5].copy_from_slice(b"fffd");
        }
        rest = rest.get_mut(1..).unwrap_or_default();
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Top,
    Scripts,
    Wanted,
    Elsewhere,
}

/// One value of the file. It keeps nothing but the wanted scripts.
struct Value<'v> {
    place: Place,
    name: &'v str,
    depth_left: u32,
    scripts: &'v mut String,
}

impl Value<'_> {
    fn inner<E: Error>(&mut self, place: Place) -> Result<Value<'_>, E> {
        let depth_left = self.depth_left.checked_sub(1).ok_or_else(|| E::custom("nested too deep"))?;
        Ok(Value { place, name: self.name, depth_left, scripts: self.scripts })
    }
}

impl<'de> DeserializeSeed<'de> for Value<'_> {
    type Value = Place;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Place, D::Error> {
        deserializer.deserialize_ignored_any(self)
    }
}

/// A key of the object at some place, which gives the place of its value.
struct Key<'v>(Value<'v>);

impl<'de> DeserializeSeed<'de> for Key<'_> {
    type Value = Place;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Place, D::Error> {
        deserializer.deserialize_str(self.0)
    }
}

impl<'de> Visitor<'de> for Value<'_> {
    type Value = Place;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    fn visit_unit<E>(self) -> Result<Place, E> {
        Ok(Place::Elsewhere)
    }

    fn visit_str<E>(self, text: &str) -> Result<Place, E> {
        Ok(match (self.place, text.strip_suffix(self.name)) {
            (Place::Top, _) if text == "scripts" => Place::Scripts,
            (Place::Scripts, Some("" | "pre" | "post")) => Place::Wanted,
            (Place::Wanted, _) => {
                // Each starts in the package's directory.
                self.scripts.extend(["( ", text, "\n)\n"]);
                Place::Elsewhere
            }
            _ => Place::Elsewhere,
        })
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Place, A::Error> {
        while items.next_element_seed(self.inner(Place::Elsewhere)?)?.is_some() {}
        Ok(Place::Elsewhere)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<Place, A::Error> {
        let own = if self.place == Place::Wanted { Place::Elsewhere } else { self.place };
        while let Some(place) = entries.next_key_seed(Key(self.inner(own)?))? {
            entries.next_value_seed(self.inner(place)?)?;
        }
        Ok(Place::Elsewhere)
    }
}
