//! Symmetries of a field: its canonical form, and the images that test the promise.

use grundy_lang::rules::Symmetry;
use grundy_lang::{Type, flat};

/// Buffers for finding canonical forms.
#[derive(Default)]
pub struct Canonical {
    best: Vec<i64>,
    image: Vec<i64>,
    letters: Vec<i64>,
}

impl Canonical {
    /// The least image of a flat value under a symmetry.
    pub fn of(&mut self, ty: &Type, symmetry: Symmetry, words: &[i64]) -> &[i64] {
        if matches!(ty, Type::Grid) {
            self.grid(symmetry, words);
        } else if ty.member(0).is_scalar() {
            self.sequence(symmetry, words);
        } else {
            // Members that are collections are stood in for by their ranks.
            let members = members(ty, words);
            let mut sorted = members.clone();
            sorted.sort_unstable();
            let ranks = members.iter().map(|member| sorted.partition_point(|other| other < member) as i64);
            self.sequence(symmetry, &[words[0]].into_iter().chain(ranks).collect::<Vec<_>>());
            self.best = joined(self.best[1..].iter().map(|&rank| sorted[rank as usize]));
        }
        &self.best
    }

    fn sequence(&mut self, symmetry: Symmetry, words: &[i64]) {
        let Self { best, image, letters } = self;
        best.clear();
        if symmetry.order || words.len() == 1 {
            best.extend_from_slice(words);
            return best[1..].sort_unstable();
        }
        let members = &words[1..];
        for shift in 0..if symmetry.rotation { members.len() } else { 1 } {
            for reflect in [false, true].into_iter().take(1 + usize::from(symmetry.reflection)) {
                let first =
                    members[if reflect { (shift + members.len() - 1) % members.len() } else { shift }];
                if !symmetry.renaming && best.get(1).is_some_and(|&least| first > least) {
                    continue;
                }
                image.clear();
                image.push(words[0]);
                image.extend_from_slice(&members[shift..]);
                image.extend_from_slice(&members[..shift]);
                if reflect {
                    image[1..].reverse();
                }
                if symmetry.renaming {
                    number_letters(&mut image[1..], letters);
                }
                if best.is_empty() || image < best {
                    std::mem::swap(best, image);
                }
            }
        }
    }

    fn grid(&mut self, symmetry: Symmetry, words: &[i64]) {
        self.best.clear();
        self.best.extend_from_slice(words);
        for motion in motions(symmetry) {
            moved(words, motion, &mut self.image);
            if self.image < self.best {
                std::mem::swap(&mut self.best, &mut self.image);
            }
        }
    }
}

/// Renames letters 0, 1, 2, ... in the order of their first appearance.
pub fn number_letters(word: &mut [i64], seen: &mut Vec<i64>) {
    seen.clear();
    for letter in word {
        let number = seen.iter().position(|known| known == letter).unwrap_or(seen.len());
        if number == seen.len() {
            seen.push(*letter);
        }
        *letter = number as i64;
    }
}

/// A rigid motion of a grid: whether to transpose, flip top to bottom, and flip left to right.
type Motion = [bool; 3];

/// The motions of a symmetry, but for standing still.
fn motions(symmetry: Symmetry) -> impl Iterator<Item = Motion> {
    (1..8).map(|bits| [bits & 4 != 0, bits & 2 != 0, bits & 1 != 0]).filter(
        move |&[transpose, down, across]| {
            let turns = transpose == (down != across);
            (turns && symmetry.rotation) || (symmetry.reflection && (symmetry.rotation || !transpose))
        },
    )
}

fn moved(grid: &[i64], [transpose, down, across]: Motion, out: &mut Vec<i64>) {
    out.clear();
    let (height, width) = (grid[0] as usize, grid.get(1).map_or(0, |&width| width as usize));
    if width == 0 {
        return out.extend_from_slice(grid);
    }
    let (rows, columns) = if transpose { (width, height) } else { (height, width) };
    out.push(rows as i64);
    for row in 0..rows {
        out.push(columns as i64);
        out.extend((0..columns).map(|column| {
            let (r, c) = if transpose { (column, row) } else { (row, column) };
            let (r, c) = (if down { height - 1 - r } else { r }, if across { width - 1 - c } else { c });
            grid[2 + r * (width + 1) + c]
        }));
    }
}

fn members<'a>(ty: &Type, words: &'a [i64]) -> Vec<&'a [i64]> {
    let mut rest = &words[1..];
    let member = |_| {
        let member;
        (member, rest) = rest.split_at(flat::size(ty.member(0), rest));
        member
    };
    (0..words[0]).map(member).collect()
}

fn joined<'a>(members: impl ExactSizeIterator<Item = &'a [i64]>) -> Vec<i64> {
    [members.len() as i64].into_iter().chain(members.flatten().copied()).collect()
}

/// Images of a flat value under changes that generate a symmetry.
pub fn images(ty: &Type, symmetry: Symmetry, words: &[i64]) -> Vec<Vec<i64>> {
    let mut images = Vec::new();
    if *ty == Type::Grid {
        for motion in motions(symmetry) {
            let mut image = Vec::new();
            moved(words, motion, &mut image);
            images.push(image);
        }
    } else if words[0] > 0 {
        let mut rearrange = |wanted: bool, change: fn(&mut [&[i64]])| {
            let mut members = members(ty, words);
            change(&mut members);
            images.extend(wanted.then(|| joined(members.into_iter())));
        };
        rearrange(symmetry.order || symmetry.rotation, |members| members.rotate_left(1));
        rearrange(symmetry.order || symmetry.reflection, |members| members.reverse());
        rearrange(symmetry.order, |members| members.swap(0, 1 % members.len()));
        if symmetry.renaming {
            let letters = &words[1..];
            let (least, most) =
                letters.iter().fold((i64::MAX, 0), |(least, most), &c| (least.min(c), most.max(c)));
            let renamed = |rename: &dyn Fn(i64) -> i64| {
                [words[0]].into_iter().chain(letters.iter().map(|&c| rename(c))).collect()
            };
            images.push(renamed(&|letter| least + most - letter));
            images.push(renamed(&|letter| letter + 1));
        }
    }
    images.retain(|image| image != words);
    images
}
