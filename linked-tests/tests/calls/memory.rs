// No tensor changes under its owner, and dense cells are not copied where that is sound.

type Long = Tensor<f32, Shape![2000]>;

#[test]
fn a_result_that_is_an_argument_is_a_tensor_of_its_own() {
    let (p, xs) = (program(), Long::ones());
    p.same(&xs).unwrap().fill(7.);
    let points = Points {
        xs,
        ok: Tensor::ones(),
    };
    let mut same = p.same_points(&points).unwrap();
    assert_eq!(same, points);
    same.xs.fill(7.);
    same.ok.fill(false);
    assert_eq!(
        points,
        Points {
            xs: Long::ones(),
            ok: Tensor::ones()
        }
    );
}

#[test]
fn results_that_are_each_other_are_tensors_of_their_own() {
    let p = program();
    let (mut first, second) = p.both(&Long::ones()).unwrap();
    first.fill(7.);
    assert_eq!(second, Long::full(2.));

    let (mut first, second) = p.set_twice(Long::ones()).unwrap();
    first.fill(7.);
    drop(first);
    assert_eq!((second[[0]], second[[1]]), (-1., 1.));
}

#[test]
fn a_result_that_is_a_constant_is_a_tensor_of_its_own() {
    let p = program();
    p.constant().unwrap().fill(7.);
    p.literal(0).unwrap().fill(7.);
    assert_eq!(
        (p.constant().unwrap()[[999]], p.literal(0).unwrap()),
        (999., tensor![1., 2., 3.])
    );
}

#[test]
fn a_consumed_tensor_is_updated_in_place_only_if_it_is_owned() {
    let (p, xs) = (program(), Long::ones());
    assert_eq!((p.set(xs.view(), 0).unwrap()[[0]], xs[[0]]), (-1., 1.));
    let shared = xs.into_shared();
    assert_eq!(
        (p.set(shared.clone(), 0).unwrap()[[0]], shared[[0]]),
        (-1., 1.)
    );

    let (start, xs) = (shared.as_slice().as_ptr(), shared.into_dense());
    let updated = p.set(xs, 1).unwrap();
    assert_eq!((updated[[0]], updated[[1]]), (1., -1.));
    assert!(updated.as_slice().as_ptr() == start || IS_GPU);
}

#[test]
fn an_adopted_result_outlives_its_program_and_later_calls() {
    let p = program();
    let (first, points) = (
        p.twice(&Long::ones()).unwrap(),
        p.classify(&Long::arange()).unwrap(),
    );
    let second = p.twice(&first).unwrap();
    drop(p);
    std::thread::spawn(move || assert_eq!((first, second), (Long::full(2.), Long::full(4.))))
        .join()
        .unwrap();
    assert_eq!((points.xs[[1999]], points.ok.count_true()), (2000., 1999));
}

#[test]
fn consuming_a_state_changes_nothing_that_shares_its_memory() {
    let (p, xs) = (program(), Long::ones());
    let state: Held<State<tensor::Const<2000>>> = p.init(&xs).unwrap();
    let state = p.step(state, 0).unwrap();
    let (before, alias) = (p.peek(&state).unwrap(), p.alias(&state).unwrap());
    let state = p.step(state, 1).unwrap();
    assert_eq!((xs, before[[0]], before[[1]]), (Long::ones(), -1., 1.));
    assert_eq!(
        alias.get().unwrap(),
        State {
            steps: 1,
            xs: before,
            ys: Long::ones()
        }
    );
    let last = state.get().unwrap();
    assert_eq!((last.steps, last.xs[[1]], last.ys), (2, -1., Long::ones()));

    let finished = p.finish(state).unwrap();
    assert_eq!(
        (finished[[0]], finished[[1]], alias.get().unwrap().xs[[0]]),
        (5., -1., -1.)
    );
}

#[test]
fn a_held_value_is_saved_as_its_contents_are() {
    let p = program();
    let state = p.step(p.init(&Long::ones()).unwrap(), 1).unwrap();
    let held = tensor::futhark::to_binary(&(7u8, &state)).unwrap();
    let copied = tensor::futhark::to_binary(&(7u8, state.get().unwrap())).unwrap();
    assert!(held.len() > 16_000 && held == copied);
}

#[test]
fn a_held_value_outlives_what_it_was_made_from() {
    let p = program();
    let state = p.init(&Long::full(3.)).unwrap();
    let mut grid = p.hold(&tensor![[1i64, 2], [3, 4]]).unwrap();
    for expected in 2..5 {
        let corner;
        (grid, corner) = p.bump(grid).unwrap();
        assert_eq!(corner, expected);
    }
    drop(p);
    assert_eq!(
        (state.get().unwrap().ys, grid.get().unwrap()),
        (Long::full(3.), tensor![[4, 2], [3, 4]])
    );
}
