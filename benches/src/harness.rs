//! Checks that the contenders in a row agree, times them in turns, and prints the row.

use crate::outcome::{Outcome, disagreement};
use std::hint::black_box;
use std::process::ExitCode;
use std::time::{Duration, Instant};

/// The least time in one sample, so that the clock's own cost is lost in it.
const SAMPLE: Duration = Duration::from_micros(500);
/// The time spent on a row, unless it needs more for `MIN_ROUNDS`.
const BUDGET: Duration = Duration::from_millis(400);
const MIN_ROUNDS: usize = 5;

/// One library's way to do a row's work.
pub struct Contender<'a> {
    name: &'static str,
    /// The result of the first run.
    values: Vec<f64>,
    /// Does the work so many times.
    repeat: Box<dyn FnMut(u32) + 'a>,
}

impl<'a> Contender<'a> {
    /// Work that returns its result. Dropping the result is timed too.
    pub fn fresh<R: Outcome>(name: &'static str, mut work: impl FnMut() -> R + 'a) -> Self {
        let values = work().values();
        let repeat =
            Box::new(move |times| (0..times).for_each(|_| drop(black_box(black_box(&mut work)()))));
        Self {
            name,
            values,
            repeat,
        }
    }

    /// Work that leaves its result in `state`.
    pub fn in_place<R: Outcome + 'a>(
        name: &'static str,
        mut state: R,
        work: impl Fn(&mut R) + 'a,
    ) -> Self {
        work(&mut state);
        let values = state.values();
        let repeat = Box::new(move |times| (0..times).for_each(|_| work(black_box(&mut state))));
        Self {
            name,
            values,
            repeat,
        }
    }

    fn time(&mut self, times: u32) -> Duration {
        let start = Instant::now();
        (self.repeat)(times);
        start.elapsed()
    }

    /// How many runs fill a sample.
    fn calibrate(&mut self) -> u32 {
        let mut times = 1;
        while self.time(times) < SAMPLE {
            times *= 2;
        }
        times
    }
}

/// The rows of one invocation.
pub struct Suite {
    filter: String,
    rows: usize,
    failed: bool,
}

impl Suite {
    /// A suite that runs the rows whose names contain `filter`.
    pub fn new(filter: &str) -> Self {
        println!(
            "SIMD level: {}. Ratio: the fastest peer's time ÷ ours.\n",
            tensor::SimdLevel::current()
        );
        print_line(["workload", "tensor", "peer", "its time", "ratio", "target"]);
        Self {
            filter: filter.into(),
            rows: 0,
            failed: false,
        }
    }

    /// Whether the filter lets the row `name` through. Ask before making its inputs.
    pub fn wants(&self, name: &str) -> bool {
        name.contains(&self.filter)
    }

    /// Times `ours` beside `peers`, and sets the ratio to the fastest of them against `target`.
    pub fn row<'a>(
        &mut self,
        name: &str,
        target: f64,
        ours: Contender<'a>,
        peers: impl IntoIterator<Item = Contender<'a>>,
    ) {
        self.rows += 1;
        let mut all: Vec<_> = [ours].into_iter().chain(peers).collect();
        for peer in &all[1..] {
            if let Some(difference) = disagreement(&all[0].values, &peer.values) {
                eprintln!(
                    "error: {name}: {} and {} disagree: {difference}",
                    all[0].name, peer.name
                );
                self.failed = true;
                return;
            }
        }
        let seconds = best_times(&mut all);
        let peer = (1..all.len())
            .min_by(|&a, &b| seconds[a].total_cmp(&seconds[b]))
            .expect("a row has a peer");
        let ratio = seconds[peer] / seconds[0];
        let verdict = if ratio < target { "missed " } else { "" };
        print_line([
            name,
            &show(seconds[0]),
            all[peer].name,
            &show(seconds[peer]),
            &format!("{ratio:.2}"),
            &format!("{verdict}{target}"),
        ]);
    }

    /// Failure if results disagreed or no row ran. A missed target is only reported.
    pub fn finish(self) -> ExitCode {
        if self.rows == 0 {
            eprintln!("error: no workload's name contains {:?}", self.filter);
        }
        ExitCode::from(u8::from(self.failed || self.rows == 0))
    }
}

/// Each contender's least time for one run, in seconds. Taking turns spreads any drift evenly.
fn best_times(all: &mut [Contender]) -> Vec<f64> {
    let counts: Vec<_> = all.iter_mut().map(Contender::calibrate).collect();
    let mut best = vec![f64::INFINITY; all.len()];
    let (start, mut rounds) = (Instant::now(), 0);
    while rounds < MIN_ROUNDS || start.elapsed() < BUDGET {
        for ((contender, &times), best) in all.iter_mut().zip(&counts).zip(&mut best) {
            *best = best.min(contender.time(times).as_secs_f64() / f64::from(times));
        }
        rounds += 1;
    }
    best
}

fn show(seconds: f64) -> String {
    format!("{:.1?}", Duration::from_secs_f64(seconds))
}

fn print_line([name, ours, peer, theirs, ratio, target]: [&str; 6]) {
    println!("{name:<34} {ours:>9}  {peer:<8} {theirs:>9} {ratio:>6} {target:>11}");
}
