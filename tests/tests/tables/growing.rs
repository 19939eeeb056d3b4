//! Appending and joining, beside a `Vec`.

use crate::{Column, Trade, trade, trades};
use tensor::prelude::*;
use tests::assert_panics;

#[test]
fn a_table_grows_as_a_vec_does() {
    let mut rng = fastrand::Rng::with_seed(1);
    let (mut table, mut rows) = (trades(0), Vec::<Trade>::new());
    for step in 0..400 {
        let more = trades(rng.usize(..9));
        match rng.u8(..6) {
            0 => (
                table.extend(more.view().flip::<0>()),
                rows.extend(more.to_vec().iter().rev()),
            ),
            1 => (table.extend(more.iter()), rows.extend(more.iter())),
            // What is left of an owned tensor starts, or ends, inside its memory.
            2 if rows.len() > 2 => {
                rows = rows[1..rows.len() - 1].to_vec();
                (table = table.slice::<0>(1..rows.len() + 1).into_dense(), ())
            }
            3 => (table = table.clone(), ()),
            _ => (table.push(trade(step)), rows.push(trade(step))),
        };
        assert_eq!(table.to_vec(), rows);
    }
    assert_eq!(Column::from(&rows), table);
}

#[test]
fn a_column_taken_from_a_table_grows_alone() {
    let fields = trades(3).into_fields();
    let (mut prices, mut sizes) = (fields.price, fields.size);
    prices.extend((0..100).map(f64::from));
    sizes.push(None);
    assert_eq!(
        (prices.len(), prices[[2]], prices[[102]]),
        (103, 18.5, 99.0)
    );
    assert_eq!(sizes.to_vec(), [Some(0), None, Some(2), None]);
    assert_eq!(fields.time, trades(3).fields().time);
}

#[test]
fn pushing_moves_the_cells_a_logarithmic_number_of_times() {
    let (mut x, mut moves) = (Column::<u32>::from_iter([]), 0);
    for i in 0..100_000 {
        let before = x.as_slice().as_ptr();
        x.push(i);
        moves += usize::from(x.as_slice().as_ptr() != before);
    }
    assert!(moves <= 20 && x.iter().eq(0..100_000), "{moves}");
}

#[test]
fn rows_of_another_length_are_refused() {
    let mut x = Tensor::<u8, _>::ones_shaped(shape![_ = 1, _ = 2]);
    assert_panics("rows of shape [3] to the shape [1, 2]", || {
        x.push(Column::from_iter([1, 2, 3]))
    });
    assert_eq!(x.to_nested(), [[1, 1]]);

    let parts = [x, Tensor::ones_shaped(shape![_ = 2, _ = 3])];
    assert_panics("item 1 [2, 3]", || parts.concat_all::<0>());
}

#[test]
fn a_list_is_joined_end_to_end() {
    let parts = Vec::from_iter([4, 0, 70].map(trades));
    assert!(
        parts
            .concat_all::<0>()
            .iter()
            .eq(parts.iter().flat_map(|part| part.iter()))
    );
    assert_eq!(parts[..0].concat_all::<0>().len(), 0);
}
