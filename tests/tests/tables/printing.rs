//! Records as text.

use crate::trades;

#[test]
fn records_print_under_headings() {
    let expected = "";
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
