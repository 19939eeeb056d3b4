//! PyTorch's gradients, also at ties, zeros and infinities, and its losses over a run.

use crate::gpt::Gpt;
use crate::rules::{Cells, Order, ROWS};
use crate::sizes::{BLOCKS, CONTEXT, HEADS, TOKENS, WIDTH};
use crate::{Flat, weighted};
use std::io::{Seek, Write};
use tensor::grad::{Adam, AdamW, Params, Sgd, clip_norm, grad};
use tensor::{prelude::*, random::Rng};

/// Each question is a line of words and lists with tabs between, and each answer a line of numbers.
fn ask(questions: &[String]) -> Vec<Vec<f64>> {
    let mut file = tempfile::tempfile().unwrap();
    writeln!(file, "{}", questions.join("\n")).unwrap();
    file.rewind().unwrap();
    let answers = tests::run_python(|python| python.arg("peers/gradients.py").stdin(file));
    let answers = Vec::from_iter(
        answers
            .lines()
            .map(|line| line.split(' ').map(|word| word.parse().unwrap()).collect()),
    );
    assert_eq!(answers.len(), questions.len());
    answers
}

fn words<T: std::fmt::Debug>(values: impl IntoIterator<Item = T>) -> String {
    Vec::from_iter(values.into_iter().map(|x| format!("{x:?}"))).join(" ")
}

/// Where PyTorch gives NaN, which is often an accident of its formula, any value passes.
#[test]
#[ignore = "needs PyTorch"]
fn each_rule_matches_pytorch_at_ties_zeros_and_infinities() {
    let drawn = |values: Flat| {
        let mut rng = Rng::new(5);
        Cells::new(|len| {
            values.take::<0>(rng.integers::<i64, _>(shape![_ = len], 0..values.len() as i64))
        })
    };
    let ties = [0.0, 0.0, 1.0, -1.0, 2.0, 0.5, -0.5];
    let infinities = ties
        .into_iter()
        .chain(ties)
        .chain([f64::INFINITY, f64::NEG_INFINITY]);
    let (ties, infinities) = (
        drawn(ties.into_iter().collect()),
        drawn(infinities.collect()),
    );
    let mut cases = Vec::new();
    for row in ROWS.iter().filter(|row| !row.torch.is_empty()) {
        cases.extend([
            (row, "smooth", Cells::smooth(row)),
            (row, "ties", ties.clone()),
        ]);
        // The first two take only finite values, and PyTorch's `cumprod` takes 0 × ∞ for 0, but only backwards.
        if !["linalg", "attention", "cumprod"]
            .iter()
            .any(|word| row.rust.contains(word))
        {
            cases.push((row, "infinities", infinities.clone()));
        }
    }
    let used = |cells: &Cells| {
        Vec::from_iter(
            cells
                .0
                .iter()
                .flat_map(|all| all.iter().take(all.len() / 2)),
        )
    };
    let answers = ask(&Vec::from_iter(cases.iter().map(|(row, _, cells)| {
        format!("rule\t{}\t{}", row.torch, words(used(cells)))
    })));
    let mut faults = String::new();
    for ((row, kind, mut cells), expected) in cases.into_iter().zip(answers) {
        let found = used(&grad(&mut cells, |cells| weighted(row.run(cells, Order::Dense))).1);
        assert!(
            found.len() == expected.len()
                && (kind != "smooth" || expected.iter().all(|x| x.is_finite())),
            "{}",
            row.torch
        );
        let agree = |found: f64, expected: f64| {
            expected.is_nan()
                || found == expected
                || (found - expected).abs() < 1e-10 * (1.0 + expected.abs())
        };
        if let Some(at) = (0..found.len()).find(|&at| !agree(found[at], expected[at])) {
            faults += &format!(
                "{}, {kind}: cell {at}, which is {}: expected {}, found {}\n",
                row.rust,
                used(&cells)[at],
                expected[at],
                found[at]
            );
        }
    }
    assert!(faults.is_empty(), "\n{faults}");
}

#[test]
#[ignore = "needs PyTorch"]
fn a_gpt_follows_pytorchs_losses_for_100_steps() {
    const BATCH: usize = 3;
    let mut rng = Rng::new(1);
    let mut model = Gpt::new(&mut rng);
    // Each text counts up in steps of 1, 2 or 3.
    let starts = rng.integers::<i64, _>(shape![100, BATCH], 0..TOKENS as i64);
    let texts = Tensor::<i64, Shape![100, BATCH, { CONTEXT + 1 }]>::from_fn(|[step, row, at]| {
        (starts[[step, row]] + (at * (row + 1)) as i64) % TOKENS as i64
    });
    let question = [
        "gpt".into(),
        words([TOKENS, CONTEXT, WIDTH, HEADS, BLOCKS, BATCH]),
        words(model.params().into_iter().flatten()),
        words(&texts),
    ];
    let expected = ask(&[question.join("\t")]).remove(0);

    let mut adam = AdamW::new(&model, 0.01);
    let mut losses = Vec::new();
    for text in texts.iter_axis::<0>() {
        let (loss, mut gradient) = grad(&mut model, |model| {
            model.loss(text.view().into_dyn::<0, ()>())
        });
        clip_norm(&mut gradient, 1.0);
        adam.step(&mut model, &gradient);
        losses.push(f64::from(loss));
    }
    Flat::from(&losses).assert_allclose(Flat::from(&expected), 2e-3, 0.0);
    assert!(losses[99] < 0.7 * losses[0], "{losses:?}");
}

#[test]
#[ignore = "needs PyTorch"]
fn the_optimisers_take_pytorchs_steps() {
    let (start, slopes) = (
        tensor![1.0, -2.0, 0.5],
        Rng::new(2).normal::<f64, _>(shape![20, 3]) * tensor![1.0, 1e-8, 1e4],
    );
    let (mut sgd, mut adam, mut decayed) = (
        Sgd::new(&start, 0.1),
        Adam::new(&start, 0.1),
        AdamW::new(&start, 0.1),
    );
    (sgd.momentum, adam.beta1, adam.beta2) = (0.9, 0.5, 0.9);
    let mut found = [start.clone(), start.clone(), start.clone()];
    for slope in slopes.view().iter_axis::<0>().map(|row| row.to_dense()) {
        sgd.step(&mut found[0], &slope);
        adam.step(&mut found[1], &slope);
        decayed.step(&mut found[2], &slope);
    }
    let calls = [
        "SGD(p, 0.1, 0.9)",
        "Adam(p, 0.1, (0.5, 0.9))",
        "AdamW(p, 0.1)",
    ];
    let expected =
        ask(&calls.map(|call| format!("optimise\t{call}\t{}\t{}", words(&start), words(&slopes))));
    for (found, expected) in found.iter().zip(expected) {
        found.assert_allclose(
            Tensor::<f64, Shape![3]>::from_vec(expected).unwrap(),
            1e-12,
            0.0,
        );
    }
}
