//! Values that serde writes as it goes, with no tree in memory.

use std::cell::RefCell;
use std::fmt::Display;
use std::io;

use serde::ser::{Error, Serialize, Serializer};

/// A struct with these fields, in this order. A field with an `if` is left out unless that holds.
macro_rules! object {
    ($($name:ident $(if $shown:expr)? => $value:expr),* $(,)?) => {{
        #[allow(non_camel_case_types)]
        struct Object<$($name),*> { $($name: Option<$name>),* }
        #[allow(non_camel_case_types)]
        impl<$($name: serde::Serialize),*> serde::Serialize for Object<$($name),*> {
            fn serialize<S: serde::Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
                use serde::ser::SerializeMap;
                let mut map = to.serialize_map(None)?;
                $(self.$name.iter().try_for_each(|value| map.serialize_entry(stringify!($name), value))?;)*
                map.end()
            }
        }
        Object { $($name: Some($value)$(.filter(|_| $shown))?),* }
    }};
}

/// A string, as the value displays.
pub(super) struct Text<T>(pub(super) T);

impl<T: Display> Serialize for Text<T> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(&self.0)
    }
}

/// Quicker than [`Text`], for a histogram, which can have as many counts as there are positions.
pub(super) struct Count(pub(super) u64);

impl Serialize for Count {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(itoa::Buffer::new().format(self.0))
    }
}

/// A line of a file, or the failure to read it.
pub(super) struct Line(pub(super) io::Result<String>);

impl Serialize for Line {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(self.0.as_ref().map_err(S::Error::custom)?)
    }
}

/// An object of names and their values.
pub(super) struct Map<'m, T>(pub(super) &'m [(String, T)]);

impl<T: Display> Serialize for Map<'_, T> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_map(self.0.iter().map(|(name, value)| (name, Text(value))))
    }
}

/// An array, which can be written once.
pub(super) fn list(items: impl Iterator<Item: Serialize>) -> impl Serialize {
    struct List<I>(RefCell<I>);
    impl<I: Iterator<Item: Serialize>> Serialize for List<I> {
        fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
            to.collect_seq(&mut *self.0.borrow_mut())
        }
    }
    List(RefCell::new(items))
}
