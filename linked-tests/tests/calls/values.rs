// Each kind of type and of size.

fn program() -> Program {
    Program::with_config(Config::new().threads(2)).unwrap()
}

#[test]
fn scalars_of_every_width() {
    let (p, half) = (program(), tensor::f16::from_f32);
    assert_eq!(p.add(i32::MAX, 1).unwrap(), i32::MIN);
    let found = p
        .every_scalar(-127, 65534, 0, half(1.5), -3.0, false)
        .unwrap();
    assert_eq!(found, (127, 65535, u64::MAX, half(3.0), -1.5, true));
    let () = p.nothing(1).unwrap();
}

#[test]
fn more_than_twelve_arguments_and_results() {
    let found = program()
        .fourteen(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, &tensor![14])
        .unwrap();
    assert_eq!(
        (found.0, found.1, found.2, found.3, found.13),
        (78, 13, tensor![14], 1, 11)
    );
}

#[test]
fn sizes_are_in_the_types() {
    struct Rows;
    let p = program();
    let (a, b) = (
        tensor![[1f32, 2., 3.], [4., 5., 6.]],
        tensor![[1f32], [0.], [2.]],
    );
    let product: Tensor<f32, Shape![2, 1]> = p.mm(&a, &b).unwrap();
    assert_eq!(product, tensor![[7.], [16.]]);
    let named: Tensor<f32, Shape![dyn Rows, 1]> = p.mm(&a.into_dyn::<0, Rows>(), &b).unwrap();
    assert_eq!(named.as_slice(), [7., 16.]);

    let kept: Tensor<f32, (Dyn,)> = p.positive(&tensor![1f32, -2., 3.]).unwrap();
    assert_eq!(kept.as_slice(), [1., 3.]);
    assert!(p.positive(&tensor![-1f32]).unwrap().is_empty());
    assert_eq!(p.count(tensor::Const::<3>).unwrap(), tensor![0, 1, 2]);
    assert_eq!(p.count(Dyn::<Rows>::new(2)).unwrap().as_slice(), [0, 1]);
    assert_eq!(
        p.imported(&Tensor::<u8, Shape![7]>::arange()).unwrap(),
        tensor![6, 5, 4, 3, 2, 1, 0]
    );
    let folded = p
        .fold(&Tensor::<u8, Shape![2, 2]>::zeros(), &tensor![1u8, 2, 3, 4])
        .unwrap();
    assert_eq!(folded, tensor![[1, 2], [3, 4]]);
}

#[test]
fn arguments_are_any_views() {
    let (p, a) = (program(), tensor![[1f32, 2., 3.], [4., 5., 6.]]);
    assert_eq!(
        p.mm(&a.t(), &a.view().flip::<1>()).unwrap(),
        a.t().matmul(a.view().flip::<1>())
    );
    assert_eq!(
        p.twice(&a.view().index_axis::<1>(1)).unwrap(),
        tensor![4., 10.]
    );
    assert_eq!(p.twice(&tensor![1f32].into_shared()).unwrap(), tensor![2.]);
    let none = Tensor::<f32, Shape![2, 0]>::zeros();
    assert_eq!(
        p.mm(&none, &none.t()).unwrap(),
        Tensor::<f32, Shape![2, 2]>::zeros()
    );
}

#[test]
fn the_users_own_records_and_sums() {
    let circle = |radius| Body {
        figure: Figure::Circle(radius),
        pos: [1., 2., 3.],
    };
    let rect = |width, height| Body {
        figure: Figure::Rect(width, height),
        pos: [0.; 3],
    };
    let p = program();
    assert_eq!(p.grow(&rect(1., u32::MAX - 1)).unwrap(), rect(2., u32::MAX));
    assert_eq!(p.grow(&circle(1.)).unwrap(), circle(2.));
    let body = |i: usize, grown: u32| match i % 3 {
        0 => circle((i << grown) as f32),
        _ => rect((i << grown) as f32, i as u32 + grown),
    };
    let bodies = Tensor::<Body, Shape![1000]>::from_fn(|[i]| body(i, 0));
    assert_eq!(
        p.grow_all(&bodies).unwrap(),
        Tensor::<Body, Shape![1000]>::from_fn(|[i]| body(i, 1))
    );
}

#[test]
fn an_absent_variant_takes_its_size_from_the_other_arguments() {
    let (p, other) = (program(), Tensor::<f32, _>::arange_shaped(shape![_ = 3]));
    assert_eq!(p.or_else(&Maybe::Absent, &other).unwrap(), other);
    assert_eq!(
        p.or_else(&Maybe::Present(tensor![7.]), &tensor![1.])
            .unwrap(),
        tensor![7.]
    );
}

#[test]
fn records_with_sizes_make_lists() {
    let p = program();
    let rows = [
        Row {
            id: 200,
            cells: tensor![1, 2],
        },
        Row {
            id: 2,
            cells: tensor![3, 4],
        },
    ];
    let (firsts, reversed) = p.first_cells(&rows).unwrap();
    assert_eq!(firsts.as_slice(), [1, 3]);
    assert_eq!(reversed, [rows[1].clone(), rows[0].clone()]);
    assert_eq!(p.first_cells(&rows[..0]).unwrap().1, []);

    let (units, count) = p.units(&Tensor::<(), Shape![5000]>::zeros()).unwrap();
    assert_eq!((units.len(), count), (5000, 5000));
}
