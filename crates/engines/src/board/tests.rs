//! The engine against plain recursion on the rules as written, and against published values.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use fastrand::Rng;
use grundy_lang::{Error, Value, flat, notation};
use grundy_testkit::Plain;
use grundy_theory::{Budget, Limits, Outcome, Player, Stop};

use super::Placement;
use super::options::Options;
use crate::checkpoint::Checkpoint;
use crate::engine::{Engine, Region, Setup, Want};
use crate::{Choice, Pick, Solver};

const DOMINOES: &str =
    r###"move split(regions(board - d)) for s in ["##", "#/#"], d in placements(board, s)"###;

fn setup(moves: &str, limits: Limits) -> Setup {
    let text = format!("position board: grid\n{moves}");
    let written = Arc::new(grundy_lang::parse(&text).unwrap_or_else(|error| panic!("{error}\n{text}")));
    let (rules, play) = (Arc::new(grundy_lang::simplify(&written)), written.convention.play);
    Setup { written, rules, play, budget: Budget::new(limits), checkpoint: Checkpoint::default() }
}

fn engine(moves: &str) -> Placement {
    Placement::new(&setup(moves, Limits::default())).unwrap_or_else(|reason| panic!("{reason:?}\n{moves}"))
}

/// The same engine, kept to the instructions that every processor has.
fn portable(mut engine: Placement) -> Placement {
    engine.narrow.store.options = Options::new(&Budget::default(), false);
    engine.wide.store.options = Options::new(&Budget::default(), false);
    engine
}

fn board(text: &str) -> Vec<i64> {
    let full = |(rows, columns): (&str, &str)| {
        vec!["#".repeat(columns.parse().unwrap()); rows.parse().unwrap()].join("/")
    };
    flat::part(0, &[notation::read_grid(&text.split_once('x').map_or(text.into(), full)).unwrap()])
}

fn solve(engine: &mut Placement, part: &[i64], want: Want) -> Result<u64, Error> {
    engine.cover(&Region::single(part), want)?.unwrap();
    Ok(engine.known(part, want).unwrap())
}

/// Asks each kind of question, the weakest first, so that later ones build on partial knowledge.
fn check(engine: &mut Placement, plain: &mut Plain, part: &[i64], rng: &mut Rng, moves: &str) {
    let (value, guess) = (plain.grundy_by_parts(part).unwrap(), rng.u64(..4));
    let context = format!("{moves}\n{part:?}");
    assert!(engine.known(part, Want::Grundy).is_none_or(|known| known == value), "{context}");
    assert_eq!(engine.has_value(part, guess).unwrap(), Some(guess == value), "{context}");
    assert!(engine.known(part, Want::Outcome).is_none_or(|known| known == value.min(1)), "{context}");
    assert_eq!(solve(engine, part, Want::Outcome).unwrap(), value.min(1), "{context}");
    assert_eq!(solve(engine, part, Want::Grundy).unwrap(), value, "{context}");
}

/// A board with about `cells` cells, in a blob or along a walk that may reach far.
fn random_board(rng: &mut Rng, cells: usize) -> Vec<i64> {
    let (height, width) = [(3, 4), (4, 4), (2, 7), (1, 14), (11, 11), (5, 3)][rng.usize(..6)];
    let (mut rows, mut row, mut column) = (vec![vec![0i64; width]; height], 0, 0);
    for _ in 0..if height > 8 { 2 * cells } else { cells } {
        rows[row][column] = rng.i64(1..4);
        (row, column) = match (height > 8, rng.bool()) {
            (true, true) => ((row + 1) % height, column),
            (true, false) => (row, (column + 1) % width),
            (false, _) => (rng.usize(..height), rng.usize(..width)),
        };
    }
    flat::part(0, &[rows.into_iter().map(|row| row.into_iter().collect::<Value>()).collect()])
}

#[test]
fn random_shapes_agree_with_plain_recursion() {
    let connected =
        ["#", "##", "#/#", "###", "##/#.", ".#/##", "##/##", "###/.#.", "##./.##", "../.#/.#", "#/#/#"];
    for seed in 0..36 {
        let mut rng = Rng::with_seed(seed);
        let splits = seed % 3 != 0;
        let shapes =
            if splits { connected.to_vec() } else { [&connected[..], &["#.#", "#./.#", "#/./#"]].concat() };
        let mut moves = String::new();
        for _ in 0..rng.usize(1..=3) {
            let shape = shapes[rng.usize(..shapes.len())];
            let list =
                if rng.bool() { format!("orientations(\"{shape}\")") } else { format!("[\"{shape}\"]") };
            let result = if splits { "split(regions(board - d))" } else { "board - d" };
            moves += &format!("move {result} for s in {list}, d in placements(board, s)\n");
        }
        let mut engines = [engine(&moves), portable(engine(&moves))];
        let mut plain = Plain::new(&setup(&moves, Limits::default()).written);
        for _ in 0..4 {
            let part = random_board(&mut rng, if splits { 9 } else { 4 });
            engines.iter_mut().for_each(|engine| check(engine, &mut plain, &part, &mut rng, &moves));
        }
    }
}

/// The value of some cells by recursion over a list of moves, with no parts and no symmetry. It reaches larger
/// boards than the interpreter does.
fn direct(cells: u128, moves: &[u128], values: &mut HashMap<u128, u64>) -> u64 {
    if let Some(&value) = values.get(&cells) {
        return value;
    }
    let options = moves.iter().filter(|&&taken| cells & taken == taken);
    let seen = options.fold(0u128, |seen, taken| seen | 1 << direct(cells ^ taken, moves, values));
    *values.entry(cells).or_insert(seen.trailing_ones().into())
}

/// Shapes that are closed under each subgroup of the symmetries of a square, on boards large enough to fold.
#[test]
fn every_group_of_symmetries_agrees_with_direct_recursion() {
    let sets = [
        (8, "## #/#"),
        (8, "##/#. ##/.# #./## .#/##"),
        (8, "#.# #/./# ##/##"),
        (4, "## #/#/#"),
        (4, "## #/# ##./.## .#/##/#."),
        (4, "### #/#/# ##/#. .#/##"),
        (2, "## #/# ##./.##"),
        (2, "## #/# ##/#."),
        (2, "## #/# ##/.#"),
        (2, "### ##/#. ##/.#"),
        (2, "#/# ##/#. #./##"),
        (1, "## ##/#."),
    ];
    let mut rng = Rng::with_seed(3);
    for (order, set) in sets {
        let shapes: Vec<&str> = set.split(' ').collect();
        let moves = format!("move board - d for s in {shapes:?}, d in placements(board, s)");
        let mut engines = [engine(&moves), portable(engine(&moves))];
        assert_eq!(engines[0].shapes.symmetries.count_ones(), order, "{set}");
        for (height, width) in [(4, 5), (5, 4), (3, 6), (4, 4), (5, 5), (2, 9), (9, 10), (10, 9)].repeat(3) {
            let (cells, mut taken) = (random_cells(&mut rng, height, width), Vec::new());
            for (shape, at) in
                engines[0].shapes.all.iter().flat_map(|s| (0..height * width).map(move |at| (s, at)))
            {
                if at / width + shape.size().0 <= height && at % width + shape.size().1 <= width {
                    taken.push(
                        shape.cells().iter().map(|(row, column)| 1 << (at + row * width + column)).sum(),
                    );
                }
            }
            let row =
                |row| (0..width).map(|column| cells >> (row * width + column) & 1 != 0).collect::<Value>();
            let part = flat::part(0, &[(0..height).map(row).collect()]);
            let value = direct(cells, &taken, &mut HashMap::new());
            for engine in &mut engines {
                let guess = rng.u64(..6);
                assert_eq!(engine.has_value(&part, guess).unwrap(), Some(guess == value), "{set} {part:?}");
                assert_eq!(solve(engine, &part, Want::Grundy).unwrap(), value, "{set} {part:?}");
            }
        }
    }
}

/// About twenty cells: a staircase across a large board, and otherwise a board with holes, which a half turn
/// often maps to itself.
fn random_cells(rng: &mut Rng, height: u32, width: u32) -> u128 {
    let area = height * width;
    if area > 64 {
        let mut steps = [vec![1; width as usize - 1], vec![width; height as usize - 1]].concat();
        rng.shuffle(&mut steps);
        let stairs =
            steps.iter().fold((1u128, 0), |(cells, at), step| (cells | 1 << (at + step), at + step)).0;
        return stairs | (stairs << width & rng.u128(..) & rng.u128(..) & ((1 << area) - 1));
    }
    let (mut cells, symmetric) = ((1u128 << area) - 1, rng.bool());
    while cells.count_ones() > 19.min(area - 1) {
        let hole = rng.u32(..area);
        cells &= !(1 << hole | u128::from(symmetric) << (area - 1 - hole));
    }
    cells
}

#[test]
fn dominoes_agree_with_plain_recursion() {
    let (mut engine, mut plain) = (engine(DOMINOES), Plain::new(&setup(DOMINOES, Limits::default()).written));
    let mut rng = Rng::with_seed(1);
    for _ in 0..40 {
        check(&mut engine, &mut plain, &random_board(&mut rng, 12), &mut rng, DOMINOES);
    }
    assert!(engine.wide.store.memo.len() > 0, "no board needed 128 bits");
    for text in ["#", ".", ".#./###/.#."] {
        check(&mut engine, &mut plain, &board(text), &mut rng, DOMINOES);
    }
    let mut strips = vec![0, 0];
    for length in 2..=128 {
        let seen = (0..length - 1).fold(0u64, |seen, at| seen | 1 << (strips[at] ^ strips[length - 2 - at]));
        strips.push(u64::from(seen.trailing_ones()));
        assert_eq!(solve(&mut engine, &board(&format!("1x{length}")), Want::Grundy).unwrap(), strips[length]);
    }
    for rows in [vec![], vec![Value::from_iter([0i64; 0])]] {
        assert_eq!(engine.known(&flat::part(0, &[rows.into_iter().collect()]), Want::Grundy), Some(0));
    }
    assert!(engine.estimate(&Region::single(&board("3x43")), Want::Grundy).is_err());
}

#[test]
fn published_values_of_dominoes() {
    let mut engine = engine(DOMINOES);
    for (size, value) in
        [("3x6", 4), ("3x8", 3), ("4x5", 2), ("7x4", 3), ("5x5", 0), ("5x6", 2), ("10x12", 0)]
    {
        assert_eq!(solve(&mut engine, &board(size), Want::Grundy).unwrap(), value, "{size}");
    }
}

/// Taking any run of cells from a row is worth its length, which passes the values that can be ruled out singly.
#[test]
fn large_values() {
    let mut engine = engine("move board - d for k in 1..70, d in placements(board, grid(1, k))");
    assert_eq!(engine.has_value(&board("1x30"), 29).unwrap(), Some(false));
    assert_eq!(engine.has_value(&board("1x40"), 40).unwrap(), Some(true));
    assert_eq!(engine.has_value(&board("1x40"), 1 << 32 | 40).unwrap(), Some(false));
    assert_eq!(solve(&mut engine, &board("1x70"), Want::Grundy).unwrap(), 70);
}

#[test]
fn other_spellings_give_the_same_shapes() {
    let spellings = [
        r###"move board - d for s in orientations("##"), d in placements(board, s)"###,
        r###"move board - d for d in placements(board, "##") + placements(board, ".#/.#")"###,
        r###"move board - d for k in 1..2, d in placements(board, grid(k, 3 - k))"###,
        r###"move board - d for r in 1..2, c in 1..2 if r != c for d in placements(board, grid(r, c))"###,
        "param tiles = [\"##\"]\nmove board - d for t in tiles, s in orientations(t), d in placements(board, s)",
        "def tiles(b) = [d for s in [\"##\", \"#/#\"], d in placements(b, s)]\n\
         move split(regions(board - d)) for d in tiles(board)",
        "move split(r for r in regions(rest)) for s in orientations(\"##\"), d in placements(board, s) let rest = board - d",
    ];
    for moves in spellings {
        assert_eq!(engine(moves).shapes.all, engine(DOMINOES).shapes.all, "{moves}");
    }
}

#[test]
fn near_misses_are_declined() {
    let misses = [
        r###"move board - d for d in placements(board, "##") if d[0][0] == 0"###,
        r###"move board - d for d in placements(board, "##")[1:]"###,
        r###"move board - d[1:] for d in placements(board, "##")"###,
        r###"move board - d for d in placements(board, "##"), e in placements(board, "#/#")"###,
        r###"move board - d - e for d in placements(board, "##"), e in placements(board - d, "##")"###,
        r###"move transpose(board - d) for d in placements(board, "##")"###,
        r###"move board - d for d in placements(board, grid(1, width(board)))"###,
        r###"move board - d for d in placements(board, "..")"###,
        r###"move board - d for k in 0..1, d in placements(board, grid(1, 2 // k))"###,
        r###"move r for d in placements(board, "##"), r in regions(board - d)"###,
        r###"move split(board - d, board - d) for d in placements(board, "##")"###,
        r###"move split(board - d for r in regions(board - d)) for d in placements(board, "##")"###,
        r###"move split(r for r in regions(board - d), k in 1..2) for d in placements(board, "##")"###,
        r###"move split(r for r in regions(board - d) if len(r) > 1) for d in placements(board, "##")"###,
        r###"move split(regions(board - d)) for d in placements(board, "#.#")"###,
        "def placements(b, s) = [[c] for c in cells(b)]\nmove board - d for d in placements(board, \"##\")",
    ];
    for moves in misses {
        assert!(Placement::new(&setup(moves, Limits::default())).is_err(), "{moves}");
    }
}

#[test]
fn a_full_table_drops_entries_and_a_hopeless_one_stops() {
    let limited =
        || Placement::new(&setup(DOMINOES, Limits { memory: Some(128 << 10), ..Limits::default() }));
    let mut engine = limited().unwrap();
    assert_eq!(solve(&mut engine, &board("4x7"), Want::Grundy).unwrap(), 3);
    assert!(engine.narrow.store.memo.dropped > 0);
    let stopped = solve(&mut limited().unwrap(), &board("7x9"), Want::Grundy);
    assert!(matches!(stopped, Err(Error::Limit { stop: Stop::Memory(_), .. })));
}

#[test]
fn a_run_that_is_stopped_and_resumed_equals_an_unbroken_one() {
    let (folder, part) = (tempfile::tempdir().unwrap(), board("5x6"));
    let start = |time| {
        let checkpoint = Checkpoint::open(&folder.path().join("kept"), "dominoes".into()).unwrap();
        Placement::new(&Setup { checkpoint, ..setup(DOMINOES, Limits { time, ..Limits::default() }) })
            .unwrap()
    };
    for limit in [0, 3, 1, 7, 20].map(|time| Some(Duration::from_millis(time))).into_iter().chain([None]) {
        let mut engine = start(limit);
        match solve(&mut engine, &part, Want::Grundy) {
            Ok(value) => assert_eq!(value, 2),
            Err(error) => assert!(limit.is_some() && matches!(error, Error::Limit { .. })),
        }
        engine.save().unwrap();
    }
    let mut engine = start(None);
    assert_eq!((solve(&mut engine, &part, Want::Grundy).unwrap(), engine.narrow.store.options.count), (2, 0));
}

#[test]
fn the_planner_finds_the_same_outcomes_and_winning_moves_as_search() {
    let rules = setup(DOMINOES, Limits::default()).written;
    let mut rng = Rng::with_seed(2);
    let mut search = Solver::new(rules.clone(), Choice::Search, Budget::default()).unwrap();
    for round in 0..20 {
        let sum: Vec<i64> = (0..=round % 2).flat_map(|_| random_board(&mut rng, 18)).collect();
        let mut solver = Solver::new(rules.clone(), Choice::Auto, Budget::default()).unwrap();
        let answers = |solver: &mut Solver| -> (Outcome, _) {
            let outcome = solver.outcome(&sum, Player::Left).unwrap();
            (outcome, solver.moves(&sum, Player::Left, Pick::Winning).unwrap().results)
        };
        assert_eq!(answers(&mut solver), answers(&mut search), "{sum:?}");
    }
}
