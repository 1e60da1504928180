//! Capacity as height: joins the cells of any grid into faces.

use super::grid::{Grid, GridCell, colours, is_geometric};
use super::labels;
use crate::plot::Figure;
use crate::plot::chart::{Scale, Side, Surface, Vertex};
use crate::report::{Summary, spread};

/// Along each axis, more values than this would give faces too small to see.
const MOST_VALUES: usize = 200;

pub fn figure(summary: &Summary) -> Figure {
    let grids = &Grid::all_of(summary);
    // The colour scale is also the upright axis, which is logarithmic only where the sizes are.
    let geometric = grids.iter().any(|grid| is_geometric(&grid.sizes));
    let (bar, stripes) = colours(grids, if geometric { 50.0 } else { f64::INFINITY });
    let mut figure = Figure::default();
    for grid in grids {
        let surface = |(title, cells)| (title, panel(cells, grid, &bar.scale));
        figure = figure.panels(grid.by_ensemble().map(surface));
    }
    let drawn = grids.iter().flat_map(|grid| {
        let is_shown = shown(grid);
        grid.cells.iter().filter(move |cell| is_shown(cell))
    });
    let caption = labels::caption(&[summary], drawn.map(|cell| cell.summary));
    figure.colour_bar(bar).legend(stripes).caption(caption)
}

/// Tells which cells remain when a long grid is thinned.
fn shown(grid: &Grid) -> impl Fn(&GridCell) -> bool + use<> {
    let [sizes, overlaps] =
        [&grid.sizes, &grid.overlaps].map(|all| spread(all.clone(), MOST_VALUES));
    move |cell| sizes.contains(&cell.size()) && overlaps.contains(&cell.overlap)
}

fn panel(cells: &[GridCell], grid: &Grid, z: &Scale) -> Surface {
    let (x, y) = (grid.size_axis().fit([]), grid.overlap_axis().fit([]));
    let is_shown = shown(grid);
    let mut vertices = Vec::new();
    let mut vertex = |cell: &GridCell| {
        let height = z.place(cell.height()?).max(0.0);
        vertices.push(Vertex {
            at: [x.place(cell.size()), y.place(cell.overlap), height],
            striped: !cell.summary.is_exact(),
            tip: labels::tip(cell.summary),
        });
        Some(vertices.len() - 1)
    };
    let column = |cells: &[GridCell]| {
        let shown = cells.iter().filter(|cell| is_shown(cell));
        Vec::from_iter(shown.map(|cell| (cell.overlap, vertex(cell))))
    };
    let columns: Vec<_> = (cells.chunk_by(|a, b| a.size() == b.size()))
        .map(column)
        .filter(|column| !column.is_empty())
        .collect();
    let strips = columns.windows(2).map(|pair| strip(&pair[0], &pair[1]));
    let mut sides = [&x, &y, z].map(Side::of);
    sides[2].label = grid.measure().name().into();
    Surface::new(sides, vertices, strips.collect())
}

/// An overlap, and its vertex unless the cell has no sample yet.
type Corner = (f64, Option<usize>);

/// The faces between the cells of two neighbouring sizes, by increasing overlap. Where one column
/// has an overlap that the other lacks the face is a triangle, which makes the edge P = N straight.
fn strip(mut left: &[Corner], mut right: &[Corner]) -> Vec<Vec<usize>> {
    let mut faces = Vec::new();
    while left.len() + right.len() > 2 {
        let next = |column: &[Corner]| column.get(1).map_or(f64::INFINITY, |corner| corner.0);
        let (step_left, step_right) = (
            usize::from(next(left) <= next(right)),
            usize::from(next(right) <= next(left)),
        );
        let corners = left[..=step_left]
            .iter()
            .chain(right[..=step_right].iter().rev());
        let face: Vec<_> = corners.filter_map(|corner| corner.1).collect();
        if face.len() >= 3 {
            faces.push(face);
        }
        (left, right) = (&left[step_left..], &right[step_right..]);
    }
    faces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_diagonal_is_one_triangle_and_missing_cells_are_holes() {
        let left = [(1.0, Some(0)), (2.0, Some(1))];
        let right = [(1.0, Some(2)), (2.0, Some(3)), (3.0, Some(4))];
        assert_eq!(strip(&left, &right), [vec![0, 1, 3, 2], vec![1, 4, 3]]);
        assert_eq!(strip(&[left[0], (2.0, None)], &right), [vec![0, 3, 2]]);
    }
}
