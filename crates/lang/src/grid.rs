//! Splitting a grid into regions, shared by the interpreter and native code.

/// Buffers for [`regions`], reused from call to call.
#[derive(Default)]
pub struct Scratch {
    members: Vec<(usize, i64)>,
    region: Vec<i64>,
}

/// Calls `found(width, cells)` with each region of a grid: a largest set of non-empty cells joined by shared
/// sides, cropped to its bounding box. Regions come in the reading order of their first cells.
///
/// `cells` holds the rows one after another, and is emptied.
pub fn regions<E>(
    cells: &mut [i64],
    width: usize,
    scratch: &mut Scratch,
    mut found: impl FnMut(usize, &[i64]) -> Result<(), E>,
) -> Result<(), E> {
    let Scratch { members, region } = scratch;
    for first in 0..cells.len() {
        if cells[first] == 0 {
            continue;
        }
        members.clear();
        members.push((first, std::mem::take(&mut cells[first])));
        let (top, mut bottom, mut left, mut right) = (first / width, 0, width, 0);
        let mut next = 0;
        while let Some(&(cell, _)) = members.get(next) {
            next += 1;
            let (row, column) = (cell / width, cell % width);
            (bottom, left, right) = (bottom.max(row), left.min(column), right.max(column));
            let beside = [
                (column > 0).then(|| cell - 1),
                (column + 1 < width).then_some(cell + 1),
                cell.checked_sub(width),
                Some(cell + width).filter(|&below| below < cells.len()),
            ];
            for neighbour in beside.into_iter().flatten() {
                if cells[neighbour] != 0 {
                    members.push((neighbour, std::mem::take(&mut cells[neighbour])));
                }
            }
        }
        let cropped = right - left + 1;
        region.clear();
        region.resize(cropped * (bottom - top + 1), 0);
        for &(cell, value) in members.iter() {
            region[(cell / width - top) * cropped + cell % width - left] = value;
        }
        found(cropped, region)?;
    }
    Ok(())
}
