//! The sizes that may be cut.
//!
//! Cutting never makes a board, so the sizes that are cut only go down, whichever are allowed. Both engines rely on it.

/// Every size from `least` to `most`, or only those of them that are listed.
#[derive(Clone, Copy, Debug)]
pub struct Sizes<'a> {
    least: usize,
    most: usize,
    listed: Option<&'a [usize]>,
}

impl<'a> Sizes<'a> {
    pub const ALL: Self = Self { least: 1, most: usize::MAX, listed: None };

    /// `None` unless the list is in rising order.
    pub fn new(least: usize, most: usize, listed: Option<&'a [usize]>) -> Option<Self> {
        listed.is_none_or(<[usize]>::is_sorted).then_some(Self { least: least.max(1), most, listed })
    }

    pub(crate) fn without_singles(self) -> Self {
        Self { least: self.least.max(2), ..self }
    }

    #[inline]
    pub(crate) fn allows(self, size: usize) -> bool {
        self.smallest_from(size) == Some(size)
    }

    #[inline]
    pub(crate) fn smallest_from(self, size: usize) -> Option<usize> {
        let mut size = size.max(self.least);
        if let Some(listed) = self.listed {
            size = *listed.get(listed.partition_point(|&each| each < size))?;
        }
        (size <= self.most).then_some(size)
    }

    pub(crate) fn largest_up_to(self, size: usize) -> Option<usize> {
        let mut size = size.min(self.most);
        if let Some(listed) = self.listed {
            size = *listed[..listed.partition_point(|&each| each <= size)].last()?;
        }
        (size >= self.least).then_some(size)
    }

    /// The shortest and the longest span that is allowed, of those from `shortest` to `longest`.
    pub(crate) fn spans_within(self, shortest: usize, longest: usize) -> Option<(usize, usize)> {
        let (least, most) = (self.smallest_from(shortest + 1)?, self.largest_up_to(longest + 1)?);
        (least <= most).then(|| (least - 1, most - 1))
    }
}
