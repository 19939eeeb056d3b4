//! A process group for the server, so that ending it also ends whatever a wrapper script started.
//!
//! Such a group does not get the terminal's Ctrl-C, and a busy server does not see its input end.
//! So the group's leader is a watchdog, which kills the group when this process has gone, however
//! that happened. Linux's parent-death signal would reach only the script, and fires as soon as the
//! thread that started the server ends.

#[cfg(not(unix))]
pub(super) use other::ProcessGroup;
#[cfg(unix)]
pub(super) use unix::ProcessGroup;

#[cfg(unix)]
mod unix {
    use rustix::process::{Pid, Signal, kill_process_group};
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command, Stdio};

    /// Nothing is ever written to the watchdog's input, so `read` returns when the pipe closes.
    const WATCHDOG: &str = "trap '' HUP INT TERM; read -r line; kill -s KILL 0";

    /// Dropping the group kills every process in it.
    pub(in super::super) struct ProcessGroup {
        watchdog: Child,
    }

    impl ProcessGroup {
        /// Makes `command` start in a new group. Without a shell for the watchdog there is no
        /// group, and the command stays in ours.
        pub(in super::super) fn around(command: &mut Command) -> Option<Self> {
            let watchdog = Command::new("/bin/sh")
                .args(["-c", WATCHDOG])
                .env_clear()
                .current_dir("/")
                .stdin(Stdio::piped())
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .process_group(0)
                .spawn()
                .ok()?;
            command.process_group(Pid::from_child(&watchdog).as_raw_nonzero().get());
            Some(Self { watchdog })
        }
    }

    impl Drop for ProcessGroup {
        fn drop(&mut self) {
            // Until the watchdog is reaped, no other group can have its number.
            _ = kill_process_group(Pid::from_child(&self.watchdog), Signal::KILL);
            _ = self.watchdog.wait();
        }
    }
}

#[cfg(not(unix))]
mod other {
    use std::process::Command;

    pub(in super::super) enum ProcessGroup {}

    impl ProcessGroup {
        pub(in super::super) fn around(_: &mut Command) -> Option<Self> {
            None
        }
    }
}
