//! What an expression stands for: a number, a list, a set or a text.

use std::cmp::Ordering;
use std::fmt::{self, Write};
use std::hash::{BuildHasher, Hash, Hasher};
use std::panic::{AssertUnwindSafe, RefUnwindSafe, UnwindSafe};
use std::sync::{Arc, LazyLock};

use rustc_hash::FxBuildHasher;

use crate::budget::{GrowingLease, Meter};
use crate::error::Result;
use crate::int::Int;

/// It is cheap to clone. Lists, sets and texts compare item by item, as words do in a dictionary.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Datum {
    Integer(Int),
    Several(Arc<Several>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Collection {
    List,
    /// Numbers, ascending and without repeats, so that equal sets are equal data.
    Set,
    /// The code points of the characters.
    Text,
}

pub struct Several {
    pub kind: Collection,
    pub items: Vec<Datum>,
    /// That of a long one is kept, since a parameter with a million items is looked up again and again.
    hash: Option<u64>,
    bytes: u64,
    /// Only ever dropped. Its type is hidden so that a position counts as immutable, and may be a key.
    _lease: Option<Box<dyn Send + Sync + RefUnwindSafe + UnwindSafe>>,
}

/// Most lists of up to these bytes are made, read once and dropped, and never hashed.
const LONG: u64 = 1 << 10;
/// The items that a list has room for at first, which spares most lists all growing.
const ROOM: usize = 16;

/// What the spelling of a position or a parameter gives a meaning to, so that a text with one needs quotes.
pub const PUNCTUATION: &str = ",:[]{}()\"";

impl Several {
    /// The memory of the items is not claimed. That is for [`Gathering`], wherever input can drive their number.
    pub fn new(kind: Collection, items: Vec<Datum>) -> Several {
        Several::leased(kind, items, GrowingLease::default())
    }

    fn leased(kind: Collection, mut items: Vec<Datum>, lease: GrowingLease) -> Several {
        if kind == Collection::Set && !items.is_sorted_by(|a, b| a < b) {
            items.sort_unstable();
            items.dedup();
        }
        let bytes =
            items.iter().fold(size_of::<Several>() as u64, |sum, item| sum.saturating_add(item.bytes()));
        let hash = (bytes > LONG).then(|| FxBuildHasher.hash_one(&items));
        Several {
            kind,
            items,
            hash,
            bytes,
            _lease: lease.into_claim().map(|claim| Box::new(AssertUnwindSafe(claim)) as _),
        }
    }

    /// An item as the language sees it: that of a text is a text of one character.
    #[inline]
    pub fn entry(&self, item: &Datum) -> Datum {
        static ASCII: LazyLock<[Datum; 128]> =
            LazyLock::new(|| std::array::from_fn(|code| Datum::of(Collection::Text, [code])));
        if self.kind != Collection::Text {
            return item.clone();
        }
        let ascii = item.as_integer().and_then(|code| ASCII.get(code.to_usize()?));
        ascii.cloned().unwrap_or_else(|| Datum::of(Collection::Text, [item.clone()]))
    }

    pub fn numbers(&self) -> impl Iterator<Item = &Int> + Clone {
        self.items.iter().filter_map(Datum::as_integer)
    }

    pub fn string(&self) -> String {
        self.chars().collect()
    }

    fn chars(&self) -> impl Iterator<Item = char> + Clone {
        self.numbers().filter_map(|code| char::from_u32(code.to_u64()? as u32))
    }
}

impl Datum {
    pub fn of(kind: Collection, items: impl IntoIterator<Item = impl Into<Datum>>) -> Datum {
        Datum::Several(Arc::new(Several::new(kind, items.into_iter().map(Into::into).collect())))
    }

    pub fn text(text: &str) -> Datum {
        Datum::of(Collection::Text, text.chars().map(u32::from))
    }

    /// Overwrites a list of two small numbers, in place if nothing else holds it.
    #[inline]
    pub(crate) fn set_pair(&mut self, first: usize, second: usize) {
        if let Datum::Several(pair) = self
            && let Some(pair) = Arc::get_mut(pair)
        {
            (pair.items[0], pair.items[1]) = (first.into(), second.into());
        } else {
            *self = Datum::of(Collection::List, [first, second]);
        }
    }

    #[inline]
    pub fn as_integer(&self) -> Option<&Int> {
        if let Datum::Integer(number) = self { Some(number) } else { None }
    }

    /// Whether it is the number 0, which is false.
    #[inline]
    pub fn is_zero(&self) -> bool {
        self.as_integer().is_some_and(Int::is_zero)
    }

    #[inline]
    pub fn as_several(&self) -> Option<&Arc<Several>> {
        if let Datum::Several(several) = self { Some(several) } else { None }
    }

    /// Its memory as an item of a list. What it shares counts each time, as it does to compare or to print it.
    #[inline]
    pub fn bytes(&self) -> u64 {
        let held = match self {
            Datum::Integer(number) => number.heap_bytes(),
            Datum::Several(several) => several.bytes,
        };
        held.saturating_add(size_of::<Datum>() as u64)
    }

    /// Appends it as an output shows it: a text as it is, and the items of a list or set with spaces between them.
    pub fn print(&self, out: &mut String) {
        match self {
            // Writing to a string cannot fail.
            Datum::Integer(number) => drop(write!(out, "{number}")),
            Datum::Several(text) if text.kind == Collection::Text => out.extend(text.chars()),
            Datum::Several(several) => {
                for (index, item) in several.items.iter().enumerate() {
                    out.extend((index > 0).then_some(' '));
                    item.print(out);
                }
            }
        }
    }
}

/// A list, set or text under construction, whose memory answers to the budget for as long as it lives.
#[derive(Default)]
pub struct Gathering {
    items: Vec<Datum>,
    lease: GrowingLease,
}

impl Gathering {
    #[inline]
    pub fn push(&mut self, item: Datum, meter: &Meter) -> Result<()> {
        // The list doubles as it grows.
        self.lease.grow(item.bytes().saturating_add(size_of::<Datum>() as u64), meter)?;
        if self.items.capacity() == 0 {
            self.items = Vec::with_capacity(ROOM);
        }
        self.items.push(item);
        meter.tick(6)
    }

    #[inline]
    pub fn extend(&mut self, items: &[Datum], meter: &Meter) -> Result<()> {
        let bytes =
            items.iter().fold(size_of_val(items) as u64, |sum, item| sum.saturating_add(item.bytes()));
        self.lease.grow(bytes, meter)?;
        self.items.extend_from_slice(items);
        meter.tick(1 + 4 * items.len() as u64)
    }

    /// Makes room for so many items, which must be no more than some list has already.
    #[inline]
    pub fn reserve(&mut self, count: usize) {
        self.items.reserve_exact(count);
    }

    pub fn items_mut(&mut self) -> &mut [Datum] {
        &mut self.items
    }

    pub fn finish(self, kind: Collection) -> Datum {
        Datum::Several(Arc::new(Several::leased(kind, self.items, self.lease)))
    }
}

impl<T: Into<Int>> From<T> for Datum {
    #[inline]
    fn from(number: T) -> Datum {
        Datum::Integer(number.into())
    }
}

impl PartialEq for Several {
    fn eq(&self, other: &Several) -> bool {
        self.hash == other.hash && self.kind == other.kind && self.items == other.items
    }
}

impl Eq for Several {}

impl Ord for Several {
    fn cmp(&self, other: &Several) -> Ordering {
        (self.kind, &self.items).cmp(&(other.kind, &other.items))
    }
}

impl PartialOrd for Several {
    fn partial_cmp(&self, other: &Several) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Several {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self.hash {
            Some(hash) => state.write_u64(hash),
            None => self.items.hash(state),
        }
    }
}

/// As it is typed in a position or a parameter: `7`, `[3,1]`, `{1,3}`, `abc`, or `"a b"`.
impl fmt::Display for Datum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let several = match self {
            Datum::Integer(number) => return number.fmt(f),
            Datum::Several(several) => several,
        };
        if several.kind == Collection::Text {
            let (text, is_odd) = (several.string(), |c| PUNCTUATION.contains(c) || c <= ' ');
            return match text.is_empty() || text.contains(is_odd) {
                true => {
                    write!(f, "\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
                }
                false => f.write_str(&text),
            };
        }
        let items = several.items.iter().map(Datum::to_string).collect::<Vec<_>>().join(",");
        if several.kind == Collection::Set { write!(f, "{{{items}}}") } else { write!(f, "[{items}]") }
    }
}

impl fmt::Debug for Datum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
