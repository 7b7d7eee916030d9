//! The coordinates of a table: sums of fields, chosen so that every option has an earlier cell than its position.
//!
//! From here on the first slots of a form are these coordinates. The last of them runs along a *row*.

use grundy_native::Layout;

use super::domain::{Domain, extent};
use super::form::{CHOICES, COUNTER, Form, Frame, Interval, LENGTH, OPTION, SLOTS, Sum};
use super::nest::{EMPTY, Nest};
use super::system::{Piece, System};
use crate::dense::shape::Shape;

pub struct Space {
    /// Each coordinate by the fields, and each field by the coordinates.
    pub axes: Vec<Form>,
    fields: Vec<Form>,
    axis_sums: Vec<Sum>,
    field_sums: Vec<Sum>,
    /// The box round the domain, in fields.
    pub field_box: Vec<Interval>,
    /// The box round the domain, in coordinates.
    pub layout: Layout,
    /// The domain.
    system: System,
    /// The sides of the domain that cut into the box.
    pub walls: Vec<Sum>,
    slots: [Interval; SLOTS],
    rows: Nest,
}

impl Space {
    /// None if the table or its numbers would be too large.
    pub fn new(domain: &Domain, order: &[(Form, usize)]) -> Option<Self> {
        let mut fields = vec![Form::default(); order.len()];
        for (axis, &(sum, pivot)) in order.iter().enumerate().rev() {
            fields[pivot] = (Form::slot(axis) - sum.at(&fields)) * sum.terms[pivot].into();
        }
        let (axes, mut slots) = (Vec::from_iter(order.iter().map(|axis| axis.0)), [(0, 0); SLOTS]);
        let (mut system, mut corners) = (domain.system.map(|row| row.at(&fields)), [Vec::new(), Vec::new()]);
        for (axis, sum) in axes.iter().enumerate() {
            let (low, high) = extent(&domain.system, *sum)?;
            (slots[axis], slots[OPTION + axis], slots[LENGTH]) =
                ((low, high), (low, high), (1, high - low + 1));
            system = system.and(between(Form::slot(axis), low, high));
            corners[0].push(low as i64);
            corners[1].push(high as i64);
        }
        let walls = system.rows.iter().filter(|row| row.interval(&slots).0 < 0);
        Some(Self {
            axis_sums: axes.iter().map(|axis| Sum::new(axis, &domain.fields)).collect::<Option<_>>()?,
            field_sums: fields.iter().map(|field| Sum::new(field, &slots)).collect::<Option<_>>()?,
            field_box: domain.fields.clone(),
            layout: Layout::new(&corners[0], &corners[1], &Vec::from_iter(0..axes.len()))?,
            walls: walls.map(|row| Sum::new(row, &slots)).collect::<Option<_>>()?,
            rows: Nest::new(&system, &[axes.len() - 1], &slots, Sum::default())?,
            axes,
            fields,
            system,
            slots,
        })
    }

    /// The coordinate that runs along a row.
    #[inline]
    pub fn inner(&self) -> usize {
        self.axes.len() - 1
    }

    /// The cell of a position, if it is in the domain.
    #[inline]
    pub fn locate(&self, fields: &[i64]) -> Option<usize> {
        let boxed = |(&field, &(low, high)): (&i64, &Interval)| (low..=high).contains(&field.into());
        (fields.len() == self.axes.len() && fields.iter().zip(&self.field_box).all(boxed)).then_some(())?;
        let mut point = [0; CHOICES.start];
        point.iter_mut().zip(&self.axis_sums).for_each(|(at, axis)| *at = axis.value(fields));
        let cell = self.layout.index(&point[..fields.len()])?;
        self.walls.iter().all(|wall| wall.value(&point) >= 0).then_some(cell)
    }

    pub fn fields_at<'a>(&'a self, point: &'a Frame) -> impl Iterator<Item = i64> + 'a {
        self.field_sums.iter().map(|field| field.value(point))
    }

    /// Finds the first cell of the domain from `cell` on, if one is in the same row, and puts its coordinates
    /// in `point`. Returns the cells from there to where the domain ends in that row, and the next row's first.
    pub fn row_from(&self, cell: usize, point: &mut Frame) -> (std::ops::Range<usize>, usize) {
        let (mut rest, inner, layout) = (cell, self.inner(), &self.layout);
        for (axis, (stride, low)) in layout.strides().iter().zip(layout.low()).enumerate() {
            (point[axis], rest) = (low + (rest / stride) as i64, rest % stride);
        }
        let (here, (low, high)) = (point[inner], self.rows.span(point));
        let next = cell + (layout.high()[inner] - here) as usize + 1;
        if low.max(here) > high {
            return (next..next, next);
        }
        point[inner] = low.max(here);
        (cell + (point[inner] - here) as usize..cell + (high - here) as usize + 1, next)
    }

    /// The part of the row through `point` that `rows` allows, and the cell that coordinate 0 would have there.
    #[inline]
    pub fn part_of_row(&self, rows: &Nest, point: &mut Frame) -> ((i64, i64), i64) {
        let (inner, low) = (self.inner(), self.layout.low()[self.inner()]);
        point[inner] = low;
        self.layout.index(&point[..=inner]).map_or((EMPTY, 0), |cell| (rows.span(point), cell as i64 - low))
    }

    /// The spans of rows in which the domain meets some inequalities on the fields.
    pub fn rows_where(&self, rows: &[Form]) -> Option<Nest> {
        Nest::new(&self.domain_where(rows.iter().copied()), &[self.inner()], &self.slots, Sum::default())
    }

    fn domain_where(&self, rows: impl IntoIterator<Item = Form>) -> System {
        self.system.clone().and(rows.into_iter().map(|row| row.at(&self.fields)))
    }

    /// The cell of a point whose coordinates are forms.
    fn cell(&self, point: &[Form]) -> Sum {
        let (mut factors, mut constant) = ([0i64; SLOTS], 0i64);
        for ((form, &stride), &low) in point.iter().zip(self.layout.strides()).zip(self.layout.low()) {
            form.factors().for_each(|(slot, factor)| factors[slot] += factor as i64 * stride as i64);
            constant =
                constant.wrapping_add(((form.constant - i128::from(low)) as i64).wrapping_mul(stride as i64));
        }
        Sum { terms: factors.into_iter().enumerate().filter(|term| term.1 != 0).collect(), constant }
    }

    /// The cells of the domain that lie in a box of fields.
    pub fn cells_in(&self, shape: &Shape) -> Option<Nest> {
        let sides = shape
            .fields()
            .flat_map(|at| between(Form::slot(at), shape.low[at].into(), shape.high[at].into()));
        let (loops, point): (Vec<_>, Vec<_>) = shape.fields().map(|axis| (axis, Form::slot(axis))).unzip();
        Nest::new(&self.domain_where(sides), &loops, &self.slots, self.cell(&point))
    }

    /// Moves, in coordinates.
    fn moves(&self, piece: &Piece) -> Piece {
        let Piece { system, image } = piece.map(|form| form.at(&self.fields));
        Piece { system, image: self.axes.iter().map(|axis| axis.at(&image)).collect() }
    }

    /// Loops over the image of a piece, with the longest or the shortest stride innermost.
    fn scan(&self, piece: &Piece, free: &[usize], longest: bool) -> Option<Nest> {
        let (cell, mut loops) = (self.cell(&piece.image), piece.used(free));
        loops.sort_by_key(|&slot| {
            (cell.factor(slot) != 0, cell.factor(slot).abs() * if longest { 1 } else { -1 })
        });
        piece.is_exact().then(|| Nest::new(&piece.system, &loops, &self.slots, cell))?
    }

    /// The options of the position in a frame's first slots, which must be in the domain.
    pub fn options(&self, piece: &Piece) -> Option<Nest> {
        self.scan(&self.moves(piece), &Vec::from_iter(CHOICES), true)
    }

    /// The positions with a move to the point in a frame's [`OPTION`] slots. With `several`, to that or any of
    /// the next in its row: [`LENGTH`] points in all.
    pub fn predecessors(&self, piece: &Piece, several: bool) -> Option<Nest> {
        let moves = self.moves(piece);
        let mut system = moves.system.and(self.system.rows.iter().copied());
        let along = if several { Form::slot(COUNTER) } else { Form::default() };
        system = system.and([along, Form::slot(LENGTH) - Form::number(1) - along]);
        for (axis, reached) in moves.image.into_iter().enumerate() {
            let shift = if axis == self.inner() { along } else { Form::default() };
            system = system.and_zero(reached - Form::slot(OPTION + axis) - shift);
        }
        let free: Vec<usize> = CHOICES.chain([COUNTER]).chain(0..self.axes.len()).collect();
        let piece = Piece { system, image: (0..self.axes.len()).map(Form::slot).collect() };
        self.scan(&piece.reduced(&free), &free, false)
    }

    /// Whether an option may lie in the row of its position.
    pub fn stays_in_row(&self, piece: &Piece) -> bool {
        let Piece { system, image } = self.moves(piece);
        !(0..self.inner())
            .fold(system, |system, axis| system.and_zero(image[axis] - Form::slot(axis)))
            .is_void()
    }

    /// Numbers that tell which cell holds which position, and last of all how far the first coordinate goes.
    pub fn signature(&self) -> Vec<i64> {
        let mut numbers = vec![self.axes.len() as i64, self.walls.len() as i64];
        for sum in self.axis_sums.iter().chain(&self.walls) {
            numbers.extend((0..self.axes.len()).map(|slot| sum.factor(slot)).chain([sum.constant]));
        }
        numbers.extend(self.layout.low().iter().chain(self.layout.high().iter().rev()));
        numbers
    }
}

fn between(form: Form, low: i128, high: i128) -> [Form; 2] {
    [form - Form::number(low), Form::number(high) - form]
}
