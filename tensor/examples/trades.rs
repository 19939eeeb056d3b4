//! Loads a Parquet table of trades, and ranks the venues by the value of their large sales.
//!
//! ```sh
//! cargo run --features parquet --example trades [FILE]
//! ```

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use tensor::{DataError, parquet, prelude::*};

/// The file that is read if none is given.
pub const SAMPLE: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/../tensor/examples/data/trades.parquet"
);

#[derive(Element, Clone, Copy)]
#[tensor(rename_all = "PascalCase")]
enum Side {
    Buy,
    Sell,
}

#[derive(Element, Clone, Copy)]
#[tensor(rename_all = "PascalCase")]
enum Venue {
    Frankfurt,
    London,
    Tokyo,
}

/// The file's other columns are not read.
#[derive(Element, Clone, Copy)]
struct Trade {
    venue: Venue,
    side: Side,
    price: f64,
    size: Option<u32>,
}

#[derive(Element, Clone, Copy)]
struct Summary {
    venue: Venue,
    sales: i64,
    value: f64,
}

/// A row for each venue.
pub fn report(path: &Path) -> Result<String, DataError> {
    let trades: Tensor<Trade, Shape![_]> = parquet::load(path)?;

    let TradeFields { side, size, .. } = trades.fields();
    let sales = trades.compress::<0>(side.is(SideVariant::Sell) & size.unwrap_or(0).greater(100));

    let TradeFields {
        venue, price, size, ..
    } = sales.fields();
    let venues = venue.unique_all();
    let values = (venues.inverse).bincount_weighted(price * size.unwrap_or(0).astype::<f64>(), 0);

    let summary = zip((venues.values, venues.counts, values)).map(|venue, sales, value| Summary {
        venue,
        sales,
        value,
    });
    Ok(format!(
        "{:.2}",
        summary.sort_by_key(|row| Reverse(row.value)).table()
    ))
}

fn main() -> ExitCode {
    let path = std::env::args_os()
        .nth(1)
        .map_or(SAMPLE.into(), PathBuf::from);
    match report(&path) {
        Ok(table) => println!("{table}"),
        Err(error) => {
            eprintln!("{error}");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}
