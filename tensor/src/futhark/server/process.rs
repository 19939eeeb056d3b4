//! The server's process: commands in, replies out, and its end.

use super::error::{Result, ServerError, ServerErrorKind};
use super::group::ProcessGroup;
use super::pipes::{command_line, forward_lines, keep_tail};
use std::collections::VecDeque;
use std::io::{self, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};
use std::vec;

const OK: &str = "%%% OK";
const FAILURE: &str = "%%% FAILURE";
/// The most that is kept of one reply.
const MAX_REPLY: usize = 64 << 20;
/// What a line counts beside its text: its `String`, its place in the list, and the allocator's share.
const LINE_COST: usize = 96;
/// How many batches of lines may wait to be read. Each may start with a line of the longest kind.
const QUEUE: usize = 4;
/// Few enough commands without a reply that they cannot fill the pipe.
const MAX_UNREAD: usize = 32;
/// How long a server that is ending may take.
const GRACE: Duration = Duration::from_secs(1);

pub(super) struct Process {
    /// With the thread that reads its standard error. A fuzzer's replay has neither.
    child: Option<(Child, JoinHandle<()>)>,
    /// The child and all that it starts, where the system has process groups.
    group: Option<ProcessGroup>,
    stdin: Option<Box<dyn Write + Send>>,
    batches: Receiver<Vec<String>>,
    /// What is left of the latest batch.
    lines: vec::IntoIter<String>,
    stderr: Arc<Mutex<VecDeque<u8>>>,
    timeout: Option<Duration>,
    /// Replies that are due, and of no interest. The greeting is the first.
    unread: usize,
    /// Why the process ended, which is the answer to every later command.
    ended: Option<ServerError>,
}

impl Process {
    pub(super) fn spawn(mut command: Command, timeout: Option<Duration>) -> io::Result<Self> {
        let group = ProcessGroup::around(&mut command);
        let command = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = command.spawn()?;
        let pipes = child.stdout.take().zip(child.stderr.take());
        let (stdout, errors) = pipes.expect("both are piped");
        let ((sender, batches), stderr) = (mpsc::sync_channel(QUEUE), Arc::default());
        thread::spawn(move || forward_lines(stdout, &sender));
        let tail = Arc::clone(&stderr);
        let stderr_reader = thread::spawn(move || keep_tail(errors, &tail));
        let stdin = child.stdin.take().map(|stdin| Box::new(stdin) as _);
        Ok(Self {
            child: Some((child, stderr_reader)),
            group,
            stdin,
            batches,
            lines: Vec::new().into_iter(),
            stderr,
            timeout,
            unread: 1,
            ended: None,
        })
    }

    /// No process, but the output that a server might have printed.
    #[cfg(fuzzing)]
    pub(super) fn replay(stdout: &[u8], stdin: Box<dyn Write + Send>) -> Self {
        let (sender, batches) = mpsc::sync_channel(stdout.len());
        forward_lines(stdout, &sender);
        Self {
            child: None,
            group: None,
            stdin: Some(stdin),
            batches,
            lines: Vec::new().into_iter(),
            stderr: Arc::default(),
            timeout: None,
            unread: 1,
            ended: None,
        }
    }

    pub(super) fn id(&self) -> u32 {
        self.child.as_ref().map_or(0, |(child, _)| child.id())
    }

    /// The lines of the reply to a command. A failure is an error of the kind `Failed`.
    pub(super) fn ask(&mut self, words: &[&str]) -> Result<Vec<String>> {
        self.send(words)?;
        self.catch_up()?;
        self.reply(words[0] == "call")
    }

    /// Sends a command without waiting for its reply.
    pub(super) fn tell(&mut self, words: &[&str]) -> Result<()> {
        self.send(words)?;
        self.unread += 1;
        if self.unread > MAX_UNREAD {
            self.catch_up()
        } else {
            Ok(())
        }
    }

    fn catch_up(&mut self) -> Result<()> {
        while self.unread > 0 {
            self.unread -= 1;
            match self.reply(false) {
                Err(error) if error.kind() != ServerErrorKind::Failed => return Err(error),
                _ => {}
            }
        }
        Ok(())
    }

    fn send(&mut self, words: &[&str]) -> Result<()> {
        if let Some(error) = &self.ended {
            return Err(error.clone());
        }
        let line = command_line(words)?;
        match self
            .stdin
            .as_mut()
            .map(|stdin| stdin.write_all(line.as_bytes()))
        {
            Some(Ok(())) => Ok(()),
            _ => Err(self.exited()),
        }
    }

    /// During a call, what the program prints is its traces, which go to our standard error.
    fn reply(&mut self, is_call: bool) -> Result<Vec<String>> {
        let (start, mut lines, mut kept, mut failed) = (Instant::now(), Vec::new(), 0, false);
        loop {
            match self.next_line(start)? {
                line if line == OK && failed => {
                    return Err(ServerError::new(
                        ServerErrorKind::Failed,
                        lines.join("\n").trim(),
                    ));
                }
                line if line == OK => return Ok(lines),
                line if line == FAILURE => failed = true,
                line if is_call && !failed && line.starts_with("runtime: ") => {}
                line if is_call && !failed => _ = writeln!(io::stderr(), "{line}"),
                line => {
                    kept += line.len() + LINE_COST;
                    if kept > MAX_REPLY {
                        let problem = format!("the server's reply passed {MAX_REPLY} bytes");
                        return Err(self.stop(ServerErrorKind::Stopped, &problem, Duration::ZERO));
                    }
                    lines.push(line);
                }
            }
        }
    }

    fn next_line(&mut self, start: Instant) -> Result<String> {
        const POLL: Duration = Duration::from_millis(100);
        let mut gone = false;
        loop {
            if let Some(line) = self.lines.next() {
                return Ok(line);
            }
            let left = self
                .timeout
                .map_or(POLL, |limit| limit.saturating_sub(start.elapsed()));
            if left.is_zero() {
                let problem = format!(
                    "the server did not answer within {:?}",
                    self.timeout.unwrap_or_default()
                );
                return Err(self.stop(ServerErrorKind::TimedOut, &problem, Duration::ZERO));
            }
            match self.batches.recv_timeout(left.min(POLL)) {
                Ok(batch) => self.lines = batch.into_iter(),
                // A child of the server's may hold the pipe open after the server has gone.
                Err(RecvTimeoutError::Timeout) if !gone => gone = self.has_exited(),
                Err(_) => return Err(self.exited()),
            }
        }
    }

    fn has_exited(&mut self) -> bool {
        (self.child.as_mut()).is_none_or(|(child, _)| !matches!(child.try_wait(), Ok(None)))
    }

    fn exited(&mut self) -> ServerError {
        self.stop(ServerErrorKind::Stopped, "the server exited", GRACE)
    }

    /// Ends the process and its group, and gives the error that every later command gets.
    pub(super) fn stop(
        &mut self,
        kind: ServerErrorKind,
        problem: &str,
        grace: Duration,
    ) -> ServerError {
        if let Some(error) = &self.ended {
            return error.clone();
        }
        // A server exits by itself at the end of its input.
        self.stdin = None;
        wait_for(grace, || self.has_exited());
        self.group = None;
        let status = self.child.as_mut().and_then(|(child, stderr_reader)| {
            _ = child.kill();
            let status = child.wait().ok();
            wait_for(GRACE, || stderr_reader.is_finished());
            status
        });

        let mut message = problem.to_owned();
        message.extend(status.map(|status| format!(" ({status})")));
        let mut tail = self.stderr.lock().unwrap_or_else(PoisonError::into_inner);
        let stderr = String::from_utf8_lossy(tail.make_contiguous());
        if !stderr.trim().is_empty() {
            message = format!("{message}: {}", stderr.trim());
        }
        self.ended
            .insert(ServerError::new(kind, message).with_status(status))
            .clone()
    }

    pub(super) fn close(&mut self) {
        self.stop(ServerErrorKind::Stopped, "the server was dropped", GRACE);
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.close();
    }
}

fn wait_for(limit: Duration, mut done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !done() && start.elapsed() < limit {
        thread::sleep(Duration::from_millis(1));
    }
}
