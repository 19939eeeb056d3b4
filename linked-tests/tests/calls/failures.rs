// A failure is an error, after which the program still works.

#[test]
fn a_failure_has_futharks_message() {
    let (p, xs) = (program(), tensor![1f32, 2.]);
    let free = Tensor::<f32, _>::zeros_shaped(shape![_ = 2, _ = 3]);
    for (error, entry, words) in [
        (
            p.pick(&xs, &tensor![0, 9]).unwrap_err(),
            "pick",
            "Index [9] out of bounds",
        ),
        (p.nothing(0).unwrap_err(), "nothing", "Assertion is false"),
        (p.mm(&free, &free).unwrap_err(), "mm", "invalid sizes"),
        (
            p.set(xs.clone(), 2).unwrap_err(),
            "set",
            "Index [2] out of bounds",
        ),
    ] {
        let text = error.to_string();
        assert!(
            text.starts_with(&format!("entry `{entry}`: ")) && text.contains(words),
            "{text}"
        );
        assert_eq!(error.kind(), ErrorKind::Failed);
    }
    assert_eq!(p.pick(&xs, &tensor![1]).unwrap(), tensor![2.]);
}

#[test]
fn a_computed_size_is_checked() {
    let like = Tensor::<u8, Shape![300, 200]>::zeros();
    let error = program().fold(&like, &tensor![1u8, 2, 3]).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Failed, "{error}");
}

#[test]
fn a_size_past_i64_is_refused() {
    let error = program().count(Dyn::<()>::new(usize::MAX)).unwrap_err();
    assert!(
        error
            .to_string()
            .starts_with("entry `count`: argument `n`: expected a size below"),
        "{error}"
    );
}

#[test]
fn a_ragged_list_names_its_item() {
    let row = |len| Row {
        id: 0,
        cells: Tensor::zeros_shaped(shape![_ = len]),
    };
    let error = program()
        .first_cells(&[row(1), row(2)])
        .unwrap_err()
        .to_string();
    assert!(
        error.starts_with("entry `first_cells`: argument `rows`: 1.cells: expected [1]i16"),
        "{error}"
    );
}

#[test]
fn each_thread_gets_its_own_errors() {
    let (p, xs) = (program(), tensor![1f32, 2., 3.]);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            (0..100).for_each(|_| assert_eq!(p.pick(&xs, &tensor![2]).unwrap(), tensor![3.]))
        });
        for _ in 0..100 {
            assert!(
                p.pick(&xs, &tensor![9])
                    .unwrap_err()
                    .to_string()
                    .contains("[9]")
            );
        }
    });
}

#[test]
fn a_value_of_another_program_is_refused() {
    let state = program().init(&tensor![1f32]).unwrap();
    let other = program();
    assert_eq!(other.peek(&state).unwrap_err().kind(), ErrorKind::Mismatch);
    assert_eq!(
        other.step(state, 0).unwrap_err().kind(),
        ErrorKind::Mismatch
    );
}

#[test]
fn a_bad_setting_is_refused() {
    for (config, words) in [
        (Config::new().tuning("no_such", 1), "\"no_such\""),
        (Config::new().device("a\0"), "zero byte"),
    ] {
        let error = Program::with_config(config).unwrap_err();
        assert!(
            error.kind() == ErrorKind::Start && error.to_string().contains(words),
            "{error}"
        );
    }
}

#[test]
fn only_a_gpu_needs_its_device() {
    let error = Program::with_config(Config::new().device("no such device")).err();
    let expected = IS_GPU.then_some(ErrorKind::Start);
    assert_eq!(error.map(|error| error.kind()), expected);
}
