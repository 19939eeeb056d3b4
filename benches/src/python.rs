//! Python libraries as contenders. One Python process times them, taking turns with this one.

use crate::harness::Contender;
use std::cell::RefCell;
use std::io::{BufRead, BufReader, Lines, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;
use tensor::{Data, futhark};

struct Worker {
    child: Child,
    replies: Lines<BufReader<ChildStdout>>,
}

thread_local!(static WORKER: RefCell<Worker> = RefCell::new(Worker::start()));

impl Worker {
    fn start() -> Self {
        let child = Command::new("python3")
            .args(["-B", concat!(env!("CARGO_MANIFEST_DIR"), "/worker.py")])
            .env("OPENBLAS_NUM_THREADS", "1")
            .env("OMP_NUM_THREADS", "1")
            .env("POLARS_MAX_THREADS", "1")
            // Settings that would hold NumPy to older kernels.
            .env_remove("OPENBLAS_CORETYPE")
            .env_remove("OPENBLAS_L2_SIZE")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn();
        let mut child = child.expect("this row needs `python3` on the PATH");
        let replies = BufReader::new(child.stdout.take().expect("it is piped")).lines();
        Self { child, replies }
    }
}

fn ask(words: &[&str]) -> String {
    WORKER.with_borrow_mut(|worker| {
        let stdin = worker.child.stdin.as_mut().expect("it is piped");
        let sent = writeln!(stdin, "{}", words.join("\t"));
        let reply = sent.and_then(|()| worker.replies.next().transpose());
        reply
            .ok()
            .flatten()
            .expect("Python has stopped; this row needs NumPy and PyTorch")
    })
}

/// Contenders that evaluate one expression in NumPy (`np`) and one in PyTorch (`torch`).
///
/// `inputs` is a tensor or a tuple of tensors, which the expressions call `a`, `b`, `c` and `d`.
/// For work in place, pass the output too: `np.exp(a, out=b)`. An empty expression is left out.
pub fn contenders<'a>(inputs: &impl Data, numpy: &str, torch: &str) -> Vec<Contender<'a>> {
    contenders_of(inputs, &[("NumPy", numpy), ("PyTorch", torch)])
}

/// [`contenders`] for any libraries. All but PyTorch get NumPy's arrays.
pub fn contenders_of<'a>(
    inputs: &impl Data,
    expressions: &[(&'static str, &str)],
) -> Vec<Contender<'a>> {
    let folder = tempfile::tempdir().unwrap();
    let input = folder.path().join("input").display().to_string();
    futhark::write_binary(std::fs::File::create(&input).unwrap(), inputs).unwrap();
    ask(&["forget"]);
    let wanted = expressions.iter().copied();
    wanted
        .filter(|(_, expression)| !expression.is_empty())
        .map(|(library, expression)| prepare(library, expression, &input))
        .collect()
}

/// A contender that evaluates an expression in Polars (`pl`) or pyarrow (`pq`), which gives a table
/// whose column `id` is compared. The Parquet file is `path`, and its table `t`.
pub fn table_contender<'a>(path: &Path, library: &'static str, expression: &str) -> Contender<'a> {
    ask(&["forget"]);
    prepare(library, expression, &path.display().to_string())
}

fn prepare<'a>(library: &'static str, expression: &str, input: &str) -> Contender<'a> {
    let output = format!("{input}.output");
    let job = ask(&["prepare", library, expression, input, &output]);
    let bytes = std::fs::read(&output).unwrap();
    let values = bytes.as_chunks().0.iter().copied().map(f64::from_ne_bytes);
    Contender::self_timed(library, values.collect(), move |times| {
        Duration::from_secs_f64(ask(&["time", &job, &times.to_string()]).parse().unwrap())
    })
}
