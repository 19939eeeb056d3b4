//! Records as text.

use crate::trades;

#[test]
fn records_print_under_headings() {
    let expected = "               time  side  price  size       quotes  venue.id  venue.open              order
0  1700000000000000   buy    0.0     0  [0.0, -0.5]         0        true  limit(price: 0.0)
1  1700000000000919  sell   9.25  none  [1.0, -0.5]         1       false      stop(0.25, 1)
2  1700000000000838  sell   18.5     2  [2.0, -0.5]         2        true             market
[3 rows]";
    assert_eq!(format!("{:?}", trades(3)), expected);
}

#[test]
fn a_long_table_is_cut_in_the_middle() {
    let table = trades(1000);
    let text = table.table().to_string();
    let rows = text
        .lines()
        .skip(1)
        .map(|line| line.split_whitespace().next().unwrap());
    assert!(
        rows.eq("0 1 2 3 4 ... 995 996 997 998 999 [1000".split(' ')),
        "{text}"
    );
    assert_eq!(format!("{:#}", table.table()).lines().count(), 1002);
}
