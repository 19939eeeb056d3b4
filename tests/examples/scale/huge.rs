//! A tensor of more than 2³² cells. It needs 9 GB of memory, and as much disk.

use crate::cases::same;
use crate::{Result, measure};
use std::path::Path;
use tensor::npy::{self, npz};
use tensor::{DataError, futhark, prelude::*, safetensors};

type Grid = Tensor<u8, Shape![_, _]>;
type Fallible<T> = std::result::Result<T, DataError>;

const SIDE: usize = 65_601;
const LEN: usize = SIDE * SIDE;
/// The one cell that differs, which is past 2³² in either order of the axes.
const MARK: [usize; 2] = [SIDE - 2, SIDE - 7];

fn step<T>(name: &str, work: impl FnOnce() -> T) -> Result<T> {
    print!("{name}: ");
    measure(work)
}

/// Without the kernels, which are under test.
fn marked_at(grid: &Grid, [row, column]: [usize; 2]) -> Result {
    let (before, after) = grid.as_slice().split_at(row * SIDE + column);
    let are_ones = |cells: &[u8]| cells.iter().fold(0, |odd, cell| odd | cell ^ 1) == 0;
    let found = (
        grid.sizes(),
        are_ones(before),
        after[0],
        are_ones(&after[1..]),
    );
    same(found, ([SIDE; 2], true, 9, true))
}

pub fn check(file: &Path) -> Result {
    let mut grid = Grid::zeros_shaped(shape![_ = SIDE, _ = SIDE]);
    step("fill", || grid.fill(1))?;
    grid[MARK] = 9;
    marked_at(&grid, MARK)?;

    same(step("sum", || grid.sum())?, (LEN + 8) as u8)?;
    same(step("max", || grid.max())?, 9)?;
    same(step("argmax", || grid.argmax())?, MARK)?;
    same(step("count_true", || grid.less(9).count_true())?, LEN - 1)?;
    let [row, column] = MARK;
    marked_at(
        &step("flip", || grid.view().flip::<1>().to_dense())?,
        [row, SIDE - 1 - column],
    )?;
    marked_at(&step("transpose", || grid.t().to_dense())?, [column, row])?;

    let through = |name, save: &dyn Fn() -> Fallible<()>, load: &dyn Fn() -> Fallible<Grid>| {
        step(&format!("{name}, save"), save)??;
        marked_at(&step(&format!("{name}, load"), load)??, MARK)
    };
    through("Futhark", &|| futhark::save(file, &grid), &|| {
        futhark::load(file)
    })?;
    through("npy", &|| npy::save(file, &grid), &|| npy::load(file))?;
    through("safetensors", &|| safetensors::save(file, &grid), &|| {
        safetensors::load(file)
    })?;
    // The second member starts past 4 GiB, unless the first is deflated.
    let load = || {
        let (grid, last): (Grid, u8) = npz::load(file)?;
        assert_eq!(last, 5);
        Ok(grid)
    };
    through("npz", &|| npz::save(file, &(&grid, 5u8)), &load)?;
    through(
        "npz deflated",
        &|| npz::save_compressed(file, &(&grid, 5u8)),
        &load,
    )
}
