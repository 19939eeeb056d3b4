//! Starting the stand-ins, and watching what the client does to them.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, fs};
use tempfile::NamedTempFile;
use tensor::futhark::{Server, ServerBuilder, ServerError, ServerErrorKind};

pub const SCRIPTED: &str = env!("CARGO_BIN_EXE_scripted-server");
pub const NEWER: &str = env!("CARGO_BIN_EXE_newer-server");

/// Turns a hang into an error of the wrong kind.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// Names that a shell or a server would split, or take for more than a name.
pub const AWKWARD_NAMES: [&str; 5] = [
    "two  words",
    "a \"quote",
    "a\nclear\nb",
    "it's $(true); é",
    "--help",
];

pub fn scripted(fault: &str) -> ServerBuilder {
    Server::builder(SCRIPTED).arg(fault).timeout(PATIENCE)
}

/// A shell script as the server. Further arguments are its `$0`, `$1` and so on.
pub fn script(text: &str) -> ServerBuilder {
    Server::builder("/bin/sh").arg("-c").arg(text)
}

/// Compiles a program of `peers` with the real Futhark. Optimising the C would take too long.
pub fn compile(name: &str) -> PathBuf {
    let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}-server"));
    let output = Command::new("futhark")
        .args(["c", "--server", &format!("{name}.fut"), "-o"])
        .arg(&program)
        .current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/peers"))
        .env("CFLAGS", "-O0 -std=c99")
        .output()
        .expect("`futhark` is on the PATH");
    assert!(output.status.success(), "{output:?}");
    program
}

pub fn echo(server: &Server, items: &[i32]) -> Result<Vec<i32>, ServerError> {
    server.call("echo", (items.to_vec(),))
}

#[track_caller]
pub fn assert_error(error: &ServerError, kind: ServerErrorKind, parts: &[&str]) {
    assert_eq!(error.kind(), kind, "{error}");
    for part in parts {
        assert!(error.to_string().contains(part), "no {part:?} in: {error}");
    }
}

/// Whether the process runs, or has ended and not been reaped. Signal 0 only asks.
pub fn exists(id: u32) -> bool {
    let output = Command::new("sh")
        .arg("-c")
        .arg(format!("kill -0 {id}"))
        .output();
    output.unwrap().status.success()
}

/// The commands that a stand-in has received.
pub struct Log(NamedTempFile);

impl Log {
    pub fn start(builder: ServerBuilder) -> (Server, Self) {
        let file = NamedTempFile::new().unwrap();
        (builder.env("LOG", file.path()).start().unwrap(), Self(file))
    }

    pub fn lines(&self) -> Vec<String> {
        let text = fs::read_to_string(self.0.path()).unwrap();
        text.lines().map(String::from).collect()
    }

    /// The first word of each command.
    pub fn verbs(&self) -> Vec<String> {
        let verb = |line: &String| line.split(' ').next().unwrap().into();
        self.lines().iter().map(verb).collect()
    }

    pub fn count(&self, verb: &str) -> usize {
        self.verbs().iter().filter(|known| *known == verb).count()
    }

    /// The folder that the first value went through.
    pub fn folder(&self) -> PathBuf {
        let lines = self.lines();
        let rest = lines.iter().find_map(|line| line.strip_prefix("restore "));
        let file = rest.unwrap().rsplitn(3, ' ').last().unwrap();
        Path::new(file.trim_matches('"')).parent().unwrap().into()
    }
}

pub fn entries(folder: &Path) -> usize {
    fs::read_dir(folder).unwrap().count()
}

/// Whether [`rerun`] started this process.
pub fn is_rerun() -> bool {
    env::var_os("TENSOR_TEST_RERUN").is_some()
}

/// The command that runs one test in a process of its own, with its own `TMPDIR`.
pub fn rerun_command(test: &str, tmpdir: &Path) -> Command {
    let mut command = Command::new(env::current_exe().unwrap());
    command
        .args([test, "--exact", "--include-ignored"])
        .env("TENSOR_TEST_RERUN", "1")
        .env("TMPDIR", tmpdir);
    command
}

/// Runs [`rerun_command`], which must pass, and gives its standard error.
pub fn rerun(test: &str, tmpdir: &Path) -> String {
    let output = rerun_command(test, tmpdir).output().unwrap();
    let stdout = String::from_utf8_lossy(&output.stdout);
    let passed = output.status.success() && stdout.contains(" 1 passed");
    assert!(passed, "with TMPDIR={tmpdir:?}: {stdout}");
    String::from_utf8_lossy(&output.stderr).into()
}

/// Reruns a test with a `TMPDIR` of each name, which it must leave empty.
pub fn rerun_in_folders(test: &str, names: &[&str]) {
    for name in names {
        let parent = tempfile::tempdir().unwrap();
        let tmpdir = parent.path().join(name);
        fs::create_dir(&tmpdir).unwrap();
        rerun(test, &tmpdir);
        assert_eq!(
            (entries(parent.path()), entries(&tmpdir)),
            (1, 0),
            "{name:?}"
        );
    }
}
