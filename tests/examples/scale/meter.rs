//! Processor time and resident memory.
#![allow(unsafe_code)]

use crate::Result;
use std::fs;

/// Prints the processor time of `work`, and the most resident memory that it added.
pub fn measure<T>(work: impl FnOnce() -> T) -> Result<T> {
    // This lowers the peak to what is resident now.
    fs::write("/proc/self/clear_refs", "5")?;
    let (before, start) = (peak_megabytes()?, milliseconds());
    let result = std::hint::black_box(work());
    let time = milliseconds() - start;
    let added = (peak_megabytes()? - before).max(0.0);
    println!("{time:.0} ms, {added:.0} MB");
    Ok(result)
}

/// Of all this process's threads, in the kernel too.
fn milliseconds() -> f64 {
    let mut time = libc::timespec {
        tv_sec: 0,
        tv_nsec: 0,
    };
    // SAFETY: it writes only `time`.
    let status = unsafe { libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut time) };
    assert_eq!(status, 0);
    time.tv_sec as f64 * 1e3 + time.tv_nsec as f64 * 1e-6
}

fn peak_megabytes() -> Result<f64> {
    let status = fs::read_to_string("/proc/self/status")?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    let kibibytes = line.and_then(|line| line.split_whitespace().next());
    Ok(kibibytes.ok_or("no peak")?.parse::<f64>()? * 1024e-6)
}
