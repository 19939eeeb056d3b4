//! Unusual signatures.

use linked_tests::awkward::*;
use linked_tests::{Mood, Series, Span};
use tensor::futhark::linked::Error;
use tensor::{Const, Dyn, prelude::*};

#[test]
fn a_program_may_have_no_entry() -> Result<(), Error> {
    linked_tests::empty::Program::new().map(drop)
}

#[test]
fn parameters_may_be_unnamed_or_missing() -> Result<(), Error> {
    let p = Program::new()?;
    assert_eq!(
        p.point_free(&tensor![1.0f32, 2.0], &tensor![3.0f32, 5.0])?,
        tensor![4.0f32, 7.0]
    );
    assert_eq!(p.section(1, 2)?, 3);
    assert_eq!(p.no_parameter()?, (1, tensor![2i16, 3]));
    assert_eq!(p.only_unit(p.unit_to_unit(())?)?, 7);
    assert_eq!(
        p.wildcards(0, 0, &(-1, 255), &Wildcards { c: true })?,
        (-1, 255, true)
    );
    assert_eq!(p.attributed(&tensor![1, 2, 3])?, tensor![1, 2, 3]);
    assert_eq!(p.size(&tensor![1.0f32])?, tensor![1.0f32]);
    Ok(())
}

#[test]
fn types_come_through_modules() -> Result<(), Error> {
    let p = Program::new()?;
    assert_eq!(p.next(p.start()?)?, 1);
    let made: Tensor<i64, Shape![4]> = p.make(Const::<4>)?;
    assert_eq!(p.total(&made)?, 6);
    assert_eq!(p.use_opened(&Opened { x: 3 })?, 3);
    Ok(())
}

#[test]
fn sizes_may_be_hidden_or_come_from_values() -> Result<(), Error> {
    let p = Program::new()?;
    assert_eq!(p.lifted_lengths(&p.lifted(5)?)?, (5, 1));
    assert_eq!(p.square(2)?.sizes(), [2, 2]);
    let filled: Tensor<i32, Shape![3]> = p.shadowed(Const::<1>, &tensor![8], Const::<3>)?;
    assert_eq!(filled.to_vec(), [8, 8, 8]);
    assert_eq!(p.sized_by_field(&SizedByFieldR { n: 2 })?.to_vec(), [0, 1]);
    assert_eq!(p.sized_by_part(&(2, 9))?.to_vec(), [9, 9]);
    let (len, kept): (_, Tensor<i32, (Dyn,)>) = p.with_length(&tensor![-1, 4])?;
    assert_eq!((len, kept.to_vec()), (1, vec![4]));
    Ok(())
}

#[test]
fn grids_of_records_and_sums_are_tensors() -> Result<(), Error> {
    let p = Program::new()?;
    let cell = |age| Cell {
        age,
        alive: age > 100,
    };
    let turned: Tensor<Cell, Shape![2, 1]> = p.cells(&tensor![[cell(1), cell(200)]])?;
    assert_eq!(turned.to_vec(), [cell(1), cell(200)]);
    let (wall, door) = (Tile::Wall, Tile::Door);
    let turned = p.tiles(&tensor![[wall, door(65535)], [door(1), wall]])?;
    assert_eq!(turned.to_vec(), [wall, door(1), door(65535), wall]);
    let turned: Tensor<_, Shape![2, 1]> = p.pairs(&tensor![[(1i8, 0.5f64), (2, 1.5)]])?;
    assert_eq!(turned.to_vec(), [(1, 0.5), (2, 1.5)]);
    Ok(())
}

#[test]
fn sizes_and_tuples_may_be_large() -> Result<(), Error> {
    let p = Program::new()?;
    assert_eq!(p.huge(&Tensor::<u8, _>::zeros())?, 5_000_000_000);
    let pixels = Tensor::ones();
    assert_eq!(p.image(&ImageI { id: 0, pixels })?.id, 1);
    let numbers: ThirteenT = tensor::futhark::from_str("0 1 2 3 4 5 6 7 8 9 10 11 255").unwrap();
    assert_eq!((numbers._2, numbers._10), (2, 10));
    assert_eq!(p.thirteen(&numbers)?, (10, numbers));
    assert_eq!(p.numbered(&(1,), &NumberedS { _1: 2, _2: 4 })?, 3);
    Ok(())
}

#[test]
fn sums_may_have_one_constructor_or_unsigned_arrays() -> Result<(), Error> {
    let p = Program::new()?;
    let only = Only::Only(255, [1.0, 2.0]);
    assert_eq!(p.lone(&only, &LoneY::Nothing)?, (only, LoneY::Nothing));
    for packet in [
        Packet::Ping,
        Packet::Data(PacketData {
            bytes: [255, 1],
            port: 65535,
        }),
    ] {
        assert_eq!(p.echo(&packet)?, packet);
    }
    Ok(())
}

#[test]
fn a_users_type_may_be_a_sum_a_tuple_or_generic() -> Result<(), Error> {
    let p = Program::new()?;
    assert_eq!(p.provoke(&Mood::Calm)?, Mood::VeryCross(200));
    assert_eq!(p.provoke(&Mood::VeryCross(1))?, Mood::Calm);
    assert_eq!(p.widen(&Span(1, 0.5))?, Span(2, 0.5));
    let points = tensor![1.0f32, 2.0, 3.0];
    let renamed = p.rename(&Series {
        points: points.clone(),
        name: 0,
    })?;
    assert_eq!((renamed.name, p.three(&renamed)?), (9, points));
    Ok(())
}

#[test]
fn an_anonymous_part_follows_the_sizes_of_its_abbreviation() -> Result<(), Error> {
    let inner = NestedInner {
        bytes: tensor![7u8],
    };
    let doubled: Nested<Const<2>> = Program::new()?.doubled(&Nested { inner })?;
    assert_eq!(doubled.inner.bytes, tensor![7u8, 7]);
    Ok(())
}
