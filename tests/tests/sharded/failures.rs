//! Programs that go wrong, each with what it must say. None may hang.

use std::panic::catch_unwind;
use std::time::Duration;
use tensor::prelude::*;
use tensor::sharded::{Sharded, Team};

fn ones(team: &Team, len: usize) -> Sharded<i32, Shape![_], 0> {
    Sharded::full_shaped(team, shape![_ = len], 1)
}

pub const FAILURES: [(&str, fn(&Team)); 10] = [
    ("rank 1 is at `max`", |team| {
        let x = ones(team, 4);
        _ = if team.rank() == 0 { x.sum() } else { x.max() };
    }),
    ("rank 1 is at `all_gather`, from axis 0 in [5]", |team| {
        _ = ones(team, 4 + team.rank()).all_gather()
    }),
    ("rank 1 is at `all_sum` of f32", |team| match team.rank() {
        0 => _ = team.all_sum(1i32),
        _ => _ = team.all_sum(1f32),
    }),
    ("bools and variants", |team| {
        _ = team.all_sum(team.rank() == 0)
    }),
    ("rank 1 is at the end of the program", |team| {
        if team.rank() != 1 {
            _ = ones(team, 4).sum();
        }
    }),
    ("strings", |team| _ = team.all_sum(team.rank().to_string())),
    ("`sum_axis` of 5 positions", |team| {
        _ = ones(team, 4 + team.rank()).sum_axis::<0>()
    }),
    ("a fault on one rank", |team| {
        assert!(team.rank() != 1, "a fault on one rank");
        _ = ones(team, 4).sum();
    }),
    ("expected `Some`, found `None`", |team| {
        _ = team.broadcast::<i32>(1, None)
    }),
    ("for more than 50ms", |team| {
        team.set_timeout(Duration::from_millis(50));
        if team.rank() == 1 {
            std::thread::sleep(Duration::from_secs(1));
        }
    }),
];

#[test]
fn each_failure_ends_the_team_with_its_cause() {
    for (cause, program) in FAILURES {
        let panic = catch_unwind(|| Team::threads(3, program)).expect_err(cause);
        let text = panic
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(panic.downcast_ref::<&str>().copied());
        assert!(
            text.unwrap().contains(cause),
            "expected {cause:?}, found {text:?}"
        );
    }
}

#[test]
fn one_ranks_error_reaches_all() {
    Team::threads(3, |team| {
        let device = [
            tensor::Device::cpu(),
            tensor::Device::cuda(999),
            tensor::Device::cpu(),
        ][team.rank()];
        let error = ones(team, 3).to_device(device).unwrap_err().to_string();
        assert_eq!(error.contains("on rank 1"), team.rank() != 1, "{error}");
        let piece = Tensor::full_shaped(shape![_ = 2], 1);
        let error = Sharded::<_, _, 0>::from_local(team, shape![7], piece.view()).unwrap_err();
        assert!(error.to_string().contains("7 positions"), "{error}");
    });
}

#[cfg(not(feature = "mpi"))]
#[test]
fn a_launcher_is_refused_without_the_feature() {
    const NAME: &str = "failures::a_launcher_is_refused_without_the_feature";
    if std::env::var_os("PMI_SIZE").is_some() {
        return Team::run(|_| Ok::<(), ()>(())).unwrap();
    }
    let mut child = std::process::Command::new(std::env::current_exe().unwrap());
    let output = child
        .args(["--exact", NAME])
        .env("PMI_SIZE", "2")
        .output()
        .unwrap();
    assert!(
        String::from_utf8_lossy(&output.stdout).contains("build it with tensor's feature `mpi`"),
        "{output:?}"
    );
}
