//! Sets of vertices as bits: in a few words that stay in registers, or in any number.

/// A set of vertices. Those of one graph have the same number of words.
pub(crate) trait Mask:
    Clone + PartialEq + Send + Sync + AsRef<[u64]> + AsMut<[u64]> + 'static
{
    /// The empty set of a graph with so many vertices.
    fn empty(len: usize) -> Self;

    fn of(len: usize, vertices: impl IntoIterator<Item = u32>) -> Self {
        let mut mask = Self::empty(len);
        vertices.into_iter().for_each(|vertex| mask.as_mut()[vertex as usize / 64] |= 1 << (vertex % 64));
        mask
    }

    #[inline(always)]
    fn join(mut self, other: &Self, operation: impl Fn(u64, u64) -> u64) -> Self {
        for (word, &other) in self.as_mut().iter_mut().zip(other.as_ref()) {
            *word = operation(*word, other);
        }
        self
    }

    #[inline(always)]
    fn and(&self, other: &Self) -> Self {
        self.clone().join(other, |a, b| a & b)
    }

    #[inline(always)]
    fn without(&self, other: &Self) -> Self {
        self.clone().join(other, |a, b| a & !b)
    }

    #[inline(always)]
    fn add(&mut self, other: &Self) {
        for (word, &other) in self.as_mut().iter_mut().zip(other.as_ref()) {
            *word |= other;
        }
    }

    #[inline(always)]
    fn is_empty(&self) -> bool {
        self.as_ref().iter().fold(0, |any, word| any | word) == 0
    }

    /// 1 if it holds the vertex, and else 0.
    #[inline(always)]
    fn bit(&self, vertex: usize) -> u64 {
        let words = self.as_ref();
        words[(vertex / 64).min(words.len() - 1)] >> (vertex % 64) & 1
    }

    #[inline(always)]
    fn count(&self) -> u32 {
        self.as_ref().iter().map(|word| word.count_ones()).sum()
    }

    /// The set of its least vertex.
    #[inline(always)]
    fn least(&self) -> Self {
        let (mut least, mut before) = (self.clone(), 0);
        for word in least.as_mut() {
            *word &= if before == 0 { word.wrapping_neg() } else { 0 };
            before |= *word;
        }
        least
    }

    /// Takes out its least vertex.
    #[inline(always)]
    fn pop(&mut self) -> Option<usize> {
        let (place, word) = self.as_mut().iter_mut().enumerate().find(|word| *word.1 != 0)?;
        let vertex = 64 * place + word.trailing_zeros() as usize;
        *word &= *word - 1;
        Some(vertex)
    }

    #[inline(always)]
    fn find(&self, is_it: impl Fn(usize) -> bool) -> Option<usize> {
        let mut left = self.clone();
        loop {
            if let Some(vertex) = Some(left.pop()?).filter(|&vertex| is_it(vertex)) {
                return Some(vertex);
            }
        }
    }

    #[inline(always)]
    fn for_each(&self, mut visit: impl FnMut(usize)) {
        for (place, &(mut word)) in self.as_ref().iter().enumerate() {
            while word != 0 {
                visit(64 * place + word.trailing_zeros() as usize);
                word &= word - 1;
            }
        }
    }
}

impl<const WORDS: usize> Mask for [u64; WORDS] {
    #[inline(always)]
    fn empty(_len: usize) -> Self {
        [0; WORDS]
    }
}

impl Mask for Box<[u64]> {
    fn empty(len: usize) -> Self {
        vec![0; len.div_ceil(64)].into()
    }
}

/// Spreads every bit of `word` over all of the result.
#[inline(always)]
pub(crate) fn mix(word: u64) -> u64 {
    let product = u128::from(word ^ 0x2545_F491_4F6C_DD1D) * 0x9E37_79B9_7F4A_7C15;
    (product >> 64) as u64 ^ product as u64
}
