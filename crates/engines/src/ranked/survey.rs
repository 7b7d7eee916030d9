//! Guessing chains, their bounds and their order from a sample of play. A wrong guess leaves cells unknown.

use std::cmp::Ordering;
use std::ops::Range;

use grundy_lang::{Rules, Type};
use grundy_native::{Chain, Place, Ranks};

use crate::dense::sampler::{Point, Sampler};
use crate::engine::Declined;

/// The most moves in one sampled play, and the most options kept of one position.
const LONGEST_PLAY: usize = 24;
const KEPT_OPTIONS: usize = 48;

/// Fields that merely stay in order make a chain only if there are this many. A box wastes little on two.
pub const SHORTEST_CHAIN: usize = 3;

const TOO_MANY: &str = "play ranges over too many positions for a table";

/// Sorts each bag in a position, greatest member first.
#[inline]
pub fn sort_bags(bags: &[Range<usize>], point: &mut [i64]) {
    bags.iter().for_each(|bag| point[bag.clone()].sort_unstable_by(|a, b| b.cmp(a)));
}

/// The longest stretches outside the bags in which all the points ascend or all descend, greatest field first.
/// Each other field outside the bags is a stretch of its own.
pub fn stretches(bags: &[Range<usize>], points: &[&Point]) -> Vec<Vec<usize>> {
    let (count, mut stretches, mut start) = (points[0].len(), Vec::new(), 0);
    let is_free = |field: usize| !bags.iter().any(|bag| bag.contains(&field));
    while start < count {
        let reach = |wrong: Ordering| {
            let keeps = |&at: &usize| {
                is_free(at) && points.iter().all(|point| point[at - 1].cmp(&point[at]) != wrong)
            };
            1 + (start + 1..count).take_while(keeps).count()
        };
        let (down, up) = (reach(Ordering::Less), reach(Ordering::Greater));
        let length = if is_free(start) && down.max(up) >= SHORTEST_CHAIN { down.max(up) } else { 1 };
        if is_free(start) {
            let fields = start..start + length;
            stretches.push(if down >= up { fields.collect() } else { fields.rev().collect() });
        }
        start += length;
    }
    stretches
}

/// Some of the play from the corners of a question. Bags are sorted throughout.
pub struct Survey {
    bags: Vec<Range<usize>>,
    corners: [Point; 2],
    moves: Vec<(Point, Point)>,
    /// About how many operations the moves of a position take.
    pub work: f64,
}

impl Survey {
    pub fn new(bags: &[Range<usize>], corners: [Point; 2], sampler: &mut Sampler, plays: usize) -> Self {
        let mut survey = Self { bags: bags.to_vec(), corners, moves: Vec::new(), work: 0.0 };
        for play in 0..plays {
            let mut point = survey.corners[usize::from(play % 4 != 3)].clone();
            for step in 0..LONGEST_PLAY {
                let mut sample = sampler.sample(&point);
                // A position in the middle of a table has about half the moves of its corner.
                survey.work = survey.work.max(sample.work / 2.0);
                sampler.random.shuffle(&mut sample.options);
                if play > 0 || step > 0 {
                    sample.options.truncate(KEPT_OPTIONS);
                }
                let Some(last) = sample.options.pop() else { break };
                sample.options.into_iter().chain([last]).for_each(|option| survey.add(point.clone(), option));
                point.clone_from(&survey.moves[survey.moves.len() - 1].1);
            }
        }
        survey
    }

    pub fn add(&mut self, from: Point, mut to: Point) {
        sort_bags(&self.bags, &mut to);
        self.moves.push((from, to));
    }

    /// Ranks for all that play seems to reach, in which every sampled move goes back.
    pub fn ranks(&self, rules: &Rules) -> Result<Ranks, Declined> {
        let points: Vec<&Point> = self.corners.iter().chain(self.moves.iter().map(|(_, to)| to)).collect();
        let is_single = self.corners[0] == self.corners[1];
        let mut chains: Vec<Chain> = Vec::new();
        for bag in self.bags.iter().filter(|bag| !bag.is_empty()) {
            chains.push(self.chain(bag.clone().collect(), true, &points, rules));
        }
        for fields in stretches(&self.bags, &points) {
            // The corners of a region may be in order while the positions between them are not.
            let [low, high] = &self.corners;
            let holds = is_single || fields.windows(2).all(|pair| low[pair[0]] >= high[pair[1]]);
            let pieces = fields.chunks(if holds { fields.len() } else { 1 });
            chains.extend(pieces.map(|piece| self.chain(piece.to_vec(), false, &points, rules)));
        }
        if chains.iter().all(|chain| chain.places.len() == 1) {
            return Err("moves keep no numbers in order".into());
        }
        Ok(Ranks::new(self.ordered(chains)?).ok_or(TOO_MANY)?)
    }

    /// Numbers that move past the question's own bounds get the bounds of the whole chain on that side.
    fn chain(&self, fields: Vec<usize>, is_bag: bool, points: &[&Point], rules: &Rules) -> Chain {
        let [low, high] = &self.corners;
        let seen = || points.iter().flat_map(|point| fields.iter().map(|&field| point[field]));
        let (mut least, mut most) = (seen().min().unwrap_or(0), seen().max().unwrap_or(0));
        let falls = points.iter().any(|point| fields.iter().any(|&field| point[field] < low[field]));
        let rises = points.iter().any(|point| fields.iter().any(|&field| point[field] > high[field]));
        // Short plays miss the far end, which a declared range gives.
        let declared = &rules.stages[0].fields[fields[0]];
        let [floor, ceiling] = [&declared.low, &declared.high].map(|end| end.as_ref()?.constant()?.int());
        least = least.min(floor.unwrap_or(least));
        most = most.max(ceiling.unwrap_or(if declared.ty == Type::Bool { 1 } else { most }));
        let place = |&field: &usize| Place {
            field,
            low: if falls { least } else { low[field] },
            high: if rises { most } else { high[field] },
        };
        Chain { places: fields.iter().map(place).collect(), is_bag, rising: false }
    }

    /// Takes, again and again, a chain that no move raises unless it lowers one taken before.
    fn ordered(&self, mut chains: Vec<Chain>) -> Result<Vec<Chain>, Declined> {
        let (mut ordered, mut moves) = (Vec::new(), self.moves.iter().collect::<Vec<_>>());
        while !chains.is_empty() {
            let mut choices = (0..chains.len()).flat_map(|at| [(at, false), (at, true)]);
            let fits = |&(at, rising): &(usize, bool)| {
                moves.iter().all(|step| change(&chains[at], rising, step).is_le())
            };
            let (at, rising) =
                choices.find(fits).ok_or("moves follow no simple order of sorted positions")?;
            moves.retain(|step| change(&chains[at], rising, step).is_eq());
            ordered.push(Chain { rising, ..chains.remove(at) });
        }
        if moves.is_empty() { Ok(ordered) } else { Err("play can cycle".into()) }
    }
}

/// Whether a move goes back or forward in the order of one chain.
fn change(chain: &Chain, rising: bool, (from, to): &(Point, Point)) -> Ordering {
    let mut changes = chain
        .places
        .iter()
        .map(|place| to[place.field].cmp(&from[place.field]))
        .filter(|change| change.is_ne());
    if rising { changes.next_back().map(Ordering::reverse) } else { changes.next() }
        .unwrap_or(Ordering::Equal)
}

/// Ranks that also hold an earlier table's, and that go further the same way until they are twice as many. So
/// questions that keep growing cost a constant factor. There are none if the two tables have little in common.
pub fn with_margin(new: &Ranks, old: &Ranks) -> Option<Ranks> {
    let kind = |ranks: &Ranks| -> Vec<(Vec<usize>, bool)> {
        let fields = |chain: &Chain| chain.places.iter().map(|place| place.field).collect();
        ranks.chains().iter().map(|chain| (fields(chain), chain.rising)).collect()
    };
    (kind(new) == kind(old)).then_some(())?;
    let widened = |margin: i64| {
        let mut chains = new.chains().to_vec();
        for (chain, old) in chains.iter_mut().zip(old.chains()) {
            // A place that grows takes those before it along, since it cannot pass them.
            let mut high = i64::MIN;
            for (place, old) in chain.places.iter_mut().zip(&old.places).rev() {
                high = high.max(if place.high > old.high {
                    place.high.saturating_add(margin)
                } else {
                    old.high
                });
                (place.low, place.high) = (place.low.min(old.low), high);
            }
        }
        Ranks::new(chains).filter(|ranks| ranks.count() <= 3 * (new.count() + old.count()) + 10_000)
    };
    let mut best = widened(0)?;
    for margin in (0..24).map(|power| 1 << power) {
        match widened(margin) {
            Some(wider) if best.count() < (2 * old.count()).max(5_000) => best = wider,
            _ => break,
        }
    }
    Some(best)
}
