//! The same checks on processes. Each test starts itself again, under the launcher in `$MPIRUN`.

use crate::check_everything;
use crate::failures::FAILURES;
use std::path::Path;
use std::process::{Command, Output};
use std::{env, fs};
use tensor::futhark;
use tensor::prelude::*;
use tensor::sharded::{Sharded, Team};

/// In a launched process, this runs `program` with the launch's argument, and gives true.
fn is_launched(program: impl FnOnce(&Team, &str) + Send) -> bool {
    let run = |argument: String| {
        Team::run(|team| {
            program(team, &argument);
            println!("rank {} of {} is done", team.rank(), team.size());
            Ok::<(), ()>(())
        })
    };
    env::var("LAUNCHED_WITH").is_ok_and(|argument| run(argument).is_ok())
}

fn launch(ranks: usize, argument: &str) -> Output {
    let launcher =
        env::var("MPIRUN").expect("set MPIRUN to the launcher and its options, as `.ci/mpi` does");
    let mut command = Command::new("timeout");
    command
        .arg("120")
        .args(launcher.split_whitespace())
        .args(["-n", &ranks.to_string()]);
    command
        .arg(env::current_exe().unwrap())
        .args(["--ignored", "--nocapture", "--exact"]);
    command
        .arg(std::thread::current().name().unwrap())
        .env("LAUNCHED_WITH", argument);
    command.output().unwrap()
}

fn assert_succeeds(ranks: usize, argument: &str) {
    let output = launch(ranks, argument);
    let done = String::from_utf8_lossy(&output.stdout)
        .matches(&format!("of {ranks} is done"))
        .count();
    assert!(output.status.success() && done == ranks, "{output:?}");
}

#[test]
#[ignore = "needs MPI"]
fn each_operation_agrees_with_the_unsharded_one() {
    // Some libraries spin while they wait, which is slow with more ranks than cores.
    let cases = |team: &Team| if team.size() > 2 { 2 } else { 12 };
    if !is_launched(|team, folder| {
        (0..cases(team)).for_each(|seed| check_everything(team, seed, folder.as_ref()))
    }) {
        let folder = tempfile::tempdir().unwrap();
        for ranks in [1, 2, 3, 5] {
            assert_succeeds(ranks, folder.path().to_str().unwrap());
        }
    }
}

#[test]
#[ignore = "needs MPI"]
fn each_failure_ends_the_job_with_its_cause() {
    if !is_launched(|team, case| FAILURES[case.parse::<usize>().unwrap()].1(team)) {
        for (case, (cause, _)) in FAILURES.iter().enumerate() {
            let output = launch(2, &case.to_string());
            assert!(!matches!(output.status.code(), Some(0 | 124)), "{output:?}");
            assert!(
                String::from_utf8_lossy(&output.stderr).contains(cause),
                "expected {cause:?} in {output:?}"
            );
        }
    }
}

#[test]
#[ignore = "needs MPI"]
fn a_rank_that_dies_ends_the_job() {
    let program = |team: &Team, _: &str| {
        if team.all_sum(1) == 2 && team.rank() == 1 {
            eprintln!("rank 1 dies");
            std::process::exit(7);
        }
        team.all_sum(1);
    };
    if !is_launched(program) {
        let output = launch(2, "");
        assert!(!matches!(output.status.code(), Some(0 | 124)), "{output:?}");
        assert!(String::from_utf8_lossy(&output.stderr).contains("rank 1 dies"));
    }
}

#[test]
#[ignore = "needs MPI"]
fn a_rank_that_drops_its_team_early_ends_the_job() {
    if env::var_os("LAUNCHED_WITH").is_some() {
        let universe = mpi::initialize().unwrap();
        let team = Team::on(&universe.world());
        if team.rank() == 0 {
            team.all_sum(1);
        }
        return;
    }
    let output = launch(2, "");
    assert!(!matches!(output.status.code(), Some(0 | 124)), "{output:?}");
    assert!(
        String::from_utf8_lossy(&output.stderr).contains("rank 1 is at the end"),
        "{output:?}"
    );
}

#[test]
#[ignore = "needs MPI"]
fn a_file_that_fails_on_one_rank_fails_on_all() {
    type Bytes = Sharded<u8, Shape![_], 0>;
    let program = |team: &Team, folder: &str| {
        // The same name is another file on each rank.
        let own = tempfile::tempdir().unwrap();
        env::set_current_dir(&own).unwrap();
        futhark::save("x", &vec![0u8; 8 + team.rank()]).unwrap();
        let error = Bytes::load_futhark(team, "x").unwrap_err().to_string();
        assert!(error.contains("must share the file system"), "{error}");

        if team.rank() == 1 {
            let limit = libc::rlimit {
                rlim_cur: 4096,
                rlim_max: 4096,
            };
            #[allow(unsafe_code)]
            // SAFETY: the limit is valid, and nothing in this process handles the signal.
            unsafe {
                libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
                libc::setrlimit(libc::RLIMIT_FSIZE, &limit);
            }
        }
        let x = Bytes::zeros_shaped(team, shape![_ = 6000]);
        let error = x.save_futhark(Path::new(folder).join("old")).unwrap_err();
        assert_eq!(
            error.to_string().contains("on rank 1"),
            team.rank() == 0,
            "{error}"
        );
    };
    if !is_launched(program) {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("old"), "old").unwrap();
        assert_succeeds(2, folder.path().to_str().unwrap());
        assert_eq!(fs::read(folder.path().join("old")).unwrap(), b"old");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
}

#[test]
#[ignore = "needs MPI and 5 GB of memory"]
fn more_than_two_gibibytes_go_from_one_rank_to_another() {
    const LEN: usize = (1 << 31) + 4099;
    let marks = (0..LEN).step_by(1_000_003).chain([LEN - 1]);
    let mark = |at: usize| (at % 251 + 1) as u8;
    let program = |team: &Team, _: &str| {
        let mut x = Sharded::<u8, _, 0>::zeros_shaped(team, shape![1, _ = LEN]);
        if team.rank() == 0 {
            marks
                .clone()
                .for_each(|at| x.local_mut().set([0, at], mark(at)));
        }
        if let Some(whole) = x.gather(1) {
            assert!(marks.clone().all(|at| whole.get([0, at]) == mark(at)));
        }
    };
    if !is_launched(program) {
        assert_succeeds(2, "");
    }
}
