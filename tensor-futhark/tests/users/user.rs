//! A user's crate. All share one target folder, have spaces in their paths, and rename `tensor`.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

pub const PROGRAM: &str = "import \"my lib/numbers\"
type point = {x: f32, y: f32}
type state [n] = {xs: [n]f32}
entry scale (xs: [3]f32) : [3]f32 = map (* factor) xs
entry flip (p: point) : point = {x = p.y, y = p.x}
entry init [n] (xs: [n]f32) : state [n] = {xs}
entry step [n] (s: *state [n]) : state [n] = {xs = s.xs with [0] = 0}
";
pub const NEW: &str = r#"Build::new("demo.fut")"#;
/// It prints [`SCALED`].
pub const SCALE: &str = r#"println!("{:?}", p.scale(&tensor![1.0f32, 2.0, 3.0])?.to_vec());"#;
pub const SCALED: &str = "[2.0, 4.0, 6.0]\n";

pub struct User {
    pub folder: PathBuf,
    /// The value of the variable `FUTHARK`, if it is to have another.
    pub compiler: Option<PathBuf>,
}

pub struct Outcome {
    has_succeeded: bool,
    printed: String,
    pub said: String,
}

fn root() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("user crates")
}

impl User {
    /// A crate that builds [`PROGRAM`] and runs [`SCALE`]. No two tests may share a `name`.
    pub fn new(name: &str) -> Self {
        let user = Self {
            folder: root().join(name),
            compiler: None,
        };
        if user.folder.exists() {
            fs::remove_dir_all(&user.folder).unwrap();
        }
        let generator = Path::new(env!("CARGO_MANIFEST_DIR"));
        let manifest = format!(
            "[package]\nname = {name:?}\nedition = \"2021\"\n[workspace]\n\
             [dependencies]\narrays = {{ package = \"tensor\", path = {:?} }}\n\
             [build-dependencies]\ntensor-futhark = {{ path = {generator:?} }}\n\
             [profile.dev]\ndebug = false\nincremental = false\n",
            generator.join("../tensor")
        );
        user.write("Cargo.toml", &manifest);
        fs::copy(
            generator.join("../Cargo.lock"),
            user.folder.join("Cargo.lock"),
        )
        .unwrap();
        user.write("demo.fut", PROGRAM);
        user.write("my lib/numbers.fut", "def factor = 2f32\n");
        user.script(NEW).main("", SCALE);
        user
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.folder.join(file)).unwrap()
    }

    pub fn write(&self, file: &str, text: &str) {
        let path = self.folder.join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// Writes a `build.rs` that compiles this `Build`.
    pub fn script(&self, build: &str) -> &Self {
        let main = format!("fn main() -> Result<(), Error> {{ {build}.compile() }}");
        self.write("build.rs", &format!("use tensor_futhark::*;\n{main}"));
        self
    }

    /// In `body`, `p` is the program.
    pub fn main(&self, items: &str, body: &str) -> &Self {
        let text = format!(
            "#![deny(warnings)]\n#[allow(unused_imports)]\nuse arrays::prelude::*;\n\
             mod demo {{ arrays::futhark::include_program!(\"demo\"); }}\n{items}\n\
             fn main() -> Result<(), Box<dyn std::error::Error>> {{\nlet p = demo::Program::new()?;\n{body}\nOk(())\n}}\n"
        );
        self.write("src/main.rs", &text);
        self
    }

    /// Makes a shell script the compiler.
    pub fn wrap_compiler(&mut self, script: &str) {
        self.write("wrapper", &format!("#!/bin/sh\nset -e\n{script}\n"));
        let path = self.folder.join("wrapper");
        fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
        self.compiler = Some(path);
    }

    pub fn run(&self) -> Outcome {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["run", "--offline", "--color=never"]);
        self.finish(
            cargo
                .env("CARGO_TARGET_DIR", root().join("target"))
                .env("CFLAGS", "-O0"),
        )
    }

    /// Runs `tensor-futhark generate` into the folder `generated`.
    pub fn generate(&self, options: &[&str]) -> Outcome {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tensor-futhark"));
        self.finish(
            command
                .args(["generate", "demo.fut", "--out", "generated"])
                .args(options),
        )
    }

    fn finish(&self, command: &mut Command) -> Outcome {
        command.envs(self.compiler.iter().map(|path| ("FUTHARK", path)));
        let output = command.current_dir(&self.folder).output().unwrap();
        Outcome {
            has_succeeded: output.status.success(),
            printed: String::from_utf8_lossy(&output.stdout).into(),
            said: String::from_utf8_lossy(&output.stderr).into(),
        }
    }
}

impl Outcome {
    #[track_caller]
    pub fn prints(self, expected: &str) -> Self {
        assert!(self.has_succeeded, "{}", self.said);
        assert_eq!(self.printed, expected);
        self
    }

    #[track_caller]
    pub fn says(self, parts: &[&str]) {
        for part in parts {
            assert!(
                self.said.contains(part),
                "expected {part:?} in:\n{}",
                self.said
            );
        }
    }

    #[track_caller]
    pub fn fails_with(self, parts: &[&str]) {
        assert!(!self.has_succeeded, "expected a failure:\n{}", self.said);
        self.says(parts);
    }
}
