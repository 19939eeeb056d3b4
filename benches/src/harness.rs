//! Checks that the contenders in a row agree, times them in turns, and prints the row.

use crate::limit::Limit;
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
    /// Does the work so many times, and says how long that took.
    time: Box<dyn FnMut(u32) -> Duration + 'a>,
}

impl<'a> Contender<'a> {
    /// Work that times itself, and whose first run gave `values`.
    pub fn self_timed(
        name: &'static str,
        values: Vec<f64>,
        time: impl FnMut(u32) -> Duration + 'a,
    ) -> Self {
        Self {
            name,
            values,
            time: Box::new(time),
        }
    }

    /// Compares what `summary` makes of the result, and not the result itself.
    pub fn compared_by(self, summary: impl FnOnce(Vec<f64>) -> Vec<f64>) -> Self {
        Self {
            values: summary(self.values),
            ..self
        }
    }

    /// Work whose result is `values`.
    pub fn timed(name: &'static str, values: Vec<f64>, mut work: impl FnMut() + 'a) -> Self {
        Self::self_timed(name, values, move |times| {
            let start = Instant::now();
            (0..times).for_each(|_| work());
            start.elapsed()
        })
    }

    /// Work that returns its result. Dropping the result is timed too.
    pub fn fresh<R: Outcome>(name: &'static str, mut work: impl FnMut() -> R + 'a) -> Self {
        Self::timed(name, work().values(), move || {
            drop(black_box(black_box(&mut work)()))
        })
    }

    /// Work that leaves its result in `state`.
    pub fn in_place<R: Outcome + 'a>(
        name: &'static str,
        mut state: R,
        work: impl Fn(&mut R) + 'a,
    ) -> Self {
        work(&mut state);
        Self::timed(name, state.values(), move || work(black_box(&mut state)))
    }

    fn time(&mut self, times: u32) -> Duration {
        (self.time)(times)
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
    limit: Option<Limit>,
}

impl Suite {
    /// A suite that runs the rows whose names contain `filter`, or any of its parts between `|`.
    pub fn new(filter: &str) -> Self {
        println!(
            "SIMD level: {}. Ratio: the fastest peer's time ÷ ours.\n",
            tensor::SimdLevel::current()
        );
        print_line([
            "workload", "tensor", "peer", "its time", "ratio", "target", "of limit",
        ]);
        Self {
            filter: filter.into(),
            rows: 0,
            failed: false,
            limit: None,
        }
    }

    /// Whether the filter lets the row `name` through. Ask before making its inputs.
    pub fn wants(&self, name: &str) -> bool {
        self.filter.split('|').any(|part| name.contains(part))
    }

    /// Names what bounds the next row. A bare loop at that limit is timed with it.
    pub fn limit(&mut self, limit: Limit) -> &mut Self {
        self.limit = Some(limit);
        self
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
        let limit = self.limit.take();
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
        let contenders = all.len();
        all.extend(limit.map(Limit::contender));
        let seconds = best_times(&mut all);
        let share = seconds
            .get(contenders)
            .map(|limit| 100.0 * limit / seconds[0]);
        let peer = (1..contenders)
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
            &share.map_or(String::new(), |share| format!("{share:.0}%")),
        ]);
    }

    /// Sets our peak memory beside the peer's, which is its one value. Both are in kibibytes.
    #[cfg(feature = "grad")]
    pub fn memory_row(&mut self, name: &str, ours: f64, peer: &Contender) {
        self.rows += 1;
        let [own, theirs] = [ours, peer.values[0]].map(|size| format!("{:.1}MiB", size / 1024.0));
        print_line([
            name,
            &own,
            peer.name,
            &theirs,
            &format!("{:.2}", peer.values[0] / ours),
            "1",
            "",
        ]);
    }

    /// Prints the time and the memory of the work that `make` gives for 1 and for 10.
    pub fn growth_row(&mut self, name: &str, make: &dyn Fn(usize) -> Box<dyn FnMut()>) {
        if !self.wants(name) || !measures_memory() {
            return;
        }
        self.rows += 1;
        let [small, large] = [1, 10].map(|size| {
            let mut work = make(size);
            let memory = peak(&mut work) / 1024.0;
            let mut contender = Contender::timed("tensor", Vec::new(), work);
            (
                contender.time(1).min(contender.time(1)).as_secs_f64(),
                memory,
            )
        });
        println!(
            "{name:<40} {:>9} {:>7.1} MiB {:>9} {:>7.1} MiB",
            show(small.0),
            small.1,
            show(large.0),
            large.1
        );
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

fn print_line([name, ours, peer, theirs, ratio, target, share]: [&str; 7]) {
    println!("{name:<40} {ours:>9}  {peer:<12} {theirs:>9} {ratio:>6} {target:>11} {share:>8}");
}

/// Whether the allocator has been told to give large blocks back at once, so that `peak` sees each.
pub fn measures_memory() -> bool {
    std::env::var_os("MALLOC_MMAP_THRESHOLD_").is_some()
}

/// The most kibibytes that `work` adds to the process, on Linux.
pub fn peak(work: impl FnOnce()) -> f64 {
    let most = || {
        let status = std::fs::read_to_string("/proc/self/status").unwrap();
        status
            .split("VmHWM:")
            .nth(1)
            .unwrap()
            .split_whitespace()
            .next()
            .unwrap()
            .parse::<f64>()
            .unwrap()
    };
    std::fs::write("/proc/self/clear_refs", "5").unwrap();
    let before = most();
    work();
    most() - before
}
