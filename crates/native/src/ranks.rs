//! Numbering the positions in which some fields are in order, without gaps.
//!
//! Positions are ordered as in a dictionary. In a chain of fields, the number of positions that agree with a given
//! one up to some place and come before it there depends only on the number in that place. So a position's rank
//! is a sum of one term for each field, which for a full staircase are binomial coefficients.

use crate::layout::Layout;

/// The most numbers in a place whose terms are looked up.
const WIDEST: u64 = 1 << 16;

/// The places whose terms fill a vector, and the most numbers in a chain that has [rows](Rows).
pub(crate) const LANES: usize = 4;
const MOST_ROWS: u64 = 1 << 12;

/// One field of a chain, with its bounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub field: usize,
    pub low: i64,
    pub high: i64,
}

/// Fields of which each is at least the next. A single field is a chain too.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chain {
    /// Both bounds also descend.
    pub places: Vec<Place>,
    /// Whether numbers in another order stand for the same position.
    pub is_bag: bool,
    /// Whether moves raise the numbers, so that the greatest come first.
    pub rising: bool,
}

/// One place, as a digit of the rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Digit {
    pub place: Place,
    pub rising: bool,
    /// The field of the digit before, if this one may not go past it.
    pub limit: Option<usize>,
    pub term: Term,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Term {
    /// This multiple of the distance from the digit's first number.
    Multiple(i64),
    /// The terms of the numbers from `low` up start at this index.
    Listed(usize),
}

impl Digit {
    /// The numbers that it counts from and to.
    pub fn ends(&self) -> (i64, i64) {
        let Place { low, high, .. } = self.place;
        if self.rising { (high, low) } else { (low, high) }
    }
}

/// For each number from `low` to `high`, its term in every place of a chain, padded to whole vectors. A number
/// outside a place's bounds has the term of the nearest one inside.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Rows {
    pub low: i64,
    pub high: i64,
    pub width: usize,
    pub terms: Vec<i32>,
}

/// The ranks of the positions in some chains, of which the first counts most.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ranks {
    chains: Vec<Chain>,
    pub(crate) digits: Vec<Digit>,
    pub(crate) terms: Vec<i64>,
    /// For each chain that is long enough to gain from them, if ranks fit their lanes.
    pub(crate) rows: Vec<Option<Rows>>,
    count: usize,
}

impl Ranks {
    /// There are none if the positions are too many, or unless the chains are as described and hold each field once.
    pub fn new(chains: Vec<Chain>) -> Option<Self> {
        let mut fields: Vec<usize> =
            chains.iter().flat_map(|chain| &chain.places).map(|place| place.field).collect();
        fields.sort_unstable();
        if fields.is_empty() || !fields.iter().copied().eq(0..fields.len()) {
            return None;
        }
        let mut ranks =
            Self { chains: Vec::new(), digits: Vec::new(), terms: Vec::new(), rows: Vec::new(), count: 1 };
        for chain in chains.iter().rev() {
            ranks.put_first(chain)?;
        }
        ranks.digits.reverse();
        let rows = chains.iter().map(|chain| ranks.rows_of(chain)).collect();
        Some(Self { chains, rows, ..ranks })
    }

    fn rows_of(&self, chain: &Chain) -> Option<Rows> {
        let (low, high) = (chain.places.last()?.low, chain.places[0].high);
        let fits = self.count <= i32::MAX as usize && high.abs_diff(low) < MOST_ROWS;
        (fits && !chain.is_bag && chain.places.len() >= LANES).then_some(())?;
        let width = chain.places.len().next_multiple_of(LANES);
        let mut terms = vec![0; width * (high - low + 1) as usize];
        for (lane, place) in chain.places.iter().enumerate() {
            let digit = self.digits.iter().find(|digit| digit.place == *place)?;
            for (row, number) in terms.chunks_mut(width).zip(low..) {
                row[lane] = self.term(digit, number.clamp(place.low, place.high)) as i32;
            }
        }
        Some(Rows { low, high, width, terms })
    }

    /// Adds a chain's digits, from the last to the first.
    fn put_first(&mut self, chain: &Chain) -> Option<()> {
        let descends = |pair: &[Place]| pair[0].low >= pair[1].low && pair[0].high >= pair[1].high;
        let is_small =
            |place: &Place| place.low <= place.high && place.low > i64::MIN / 4 && place.high < i64::MAX / 4;
        (chain.places.windows(2).all(descends) && chain.places.iter().all(is_small)).then_some(())?;
        let mut places = chain.places.clone();
        if !chain.rising {
            places.reverse();
        }
        let (stride, mut later) = (self.count as i64, None::<Digit>);
        for (at, &place) in places.iter().enumerate() {
            let limit = places.get(at + 1).map(|before| before.field);
            let mut digit = Digit { place, rising: chain.rising, limit, term: Term::Multiple(stride) };
            let width = place.high.abs_diff(place.low) + 1;
            let count = if let Some(later) = later {
                (width <= WIDEST).then_some(())?;
                self.list_terms(&mut digit, &later)?
            } else {
                stride.checked_mul(width as i64)?
            };
            self.count = usize::try_from(count).ok().filter(|&count| count <= Layout::MAX_CELLS)?;
            self.digits.push(digit);
            later = Some(digit);
        }
        Some(())
    }

    /// Returns the number of positions from this digit on.
    fn list_terms(&mut self, digit: &mut Digit, later: &Digit) -> Option<i64> {
        let (start, mut count) = (self.terms.len(), 0i64);
        let ((first, last), sign) = (digit.ends(), if digit.rising { -1 } else { 1 });
        for number in (0..=(last - first) * sign).map(|step| first + step * sign) {
            self.terms.push(count);
            // The later digit runs up to this number, or to its own end.
            let is_whole = (number - later.ends().1) * sign >= 0;
            count = count.checked_add(if is_whole {
                self.count as i64
            } else {
                self.term(later, number + sign)
            })?;
        }
        if digit.rising {
            self.terms[start..].reverse();
        }
        digit.term = Term::Listed(start);
        Some(count)
    }

    #[inline]
    fn term(&self, digit: &Digit, number: i64) -> i64 {
        match digit.term {
            Term::Multiple(stride) => (number - digit.ends().0).abs() * stride,
            Term::Listed(start) => self.terms[start + (number - digit.place.low) as usize],
        }
    }

    pub fn chains(&self) -> &[Chain] {
        &self.chains
    }

    /// The number of positions.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The rank of a position whose bags are in the order of their chains, if it has one.
    #[inline]
    pub fn rank(&self, fields: &[i64]) -> Option<usize> {
        (fields.len() == self.digits.len()).then_some(())?;
        self.digits.iter().try_fold(0, |rank, digit| {
            let Place { field, low, high } = digit.place;
            let number = fields[field];
            let in_order =
                |limit: usize| if digit.rising { number >= fields[limit] } else { number <= fields[limit] };
            ((low..=high).contains(&number) && digit.limit.is_none_or(in_order))
                .then(|| rank + self.term(digit, number) as usize)
        })
    }

    /// Writes the position of a rank. Panics unless there is one.
    pub fn position(&self, rank: usize, fields: &mut [i64]) {
        assert!(rank < self.count, "the rank is that of a position");
        let mut rest = rank as i64;
        for digit in &self.digits {
            let Place { field, low, high } = digit.place;
            let steps = match digit.term {
                Term::Multiple(stride) => rest / stride,
                Term::Listed(start) => {
                    let terms = &self.terms[start..=start + (high - low) as usize];
                    match digit.rising {
                        true => high - low - terms.partition_point(|&term| term > rest) as i64,
                        false => terms.partition_point(|&term| term <= rest) as i64 - 1,
                    }
                }
            };
            fields[field] = if digit.rising { high - steps } else { low + steps };
            rest -= self.term(digit, fields[field]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_number_the_ordered_positions_without_gaps() {
        let chain = |bounds: &[(usize, i64, i64)], rising| Chain {
            places: bounds.iter().map(|&(field, low, high)| Place { field, low, high }).collect(),
            is_bag: false,
            rising,
        };
        for rising in [[false, false], [false, true], [true, false], [true, true]] {
            let chains = vec![
                chain(&[(4, 2, 4), (0, 0, 4), (2, -1, 1)], rising[0]),
                chain(&[(1, 3, 4), (3, 0, 2)], rising[1]),
            ];
            let (ranks, mut found) = (Ranks::new(chains).unwrap(), Vec::new());
            for code in 0..8i64.pow(5) {
                let fields: Vec<i64> = (0..5).map(|field| (code >> (3 * field) & 7) - 2).collect();
                let Some(rank) = ranks.rank(&fields) else { continue };
                assert!(fields[4] >= fields[0] && fields[0] >= fields[2] && fields[1] >= fields[3]);
                let mut back = [0; 5];
                ranks.position(rank, &mut back);
                assert_eq!(back[..], fields);
                found.push(rank);
            }
            found.sort_unstable();
            assert_eq!(found, (0..(8 + 11 + 14) * 6).collect::<Vec<_>>());
            assert_eq!(ranks.count(), found.len());
        }
    }
}
