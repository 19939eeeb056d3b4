//! Kernels that reuse memory, follow indices, or give their operands to another library.

use crate::assert_refused;
use tensor::{Scatter, prelude::*, random::Rng};

#[test]
fn keys_in_the_memory_of_the_result_all_become_values_again() {
    let floats = Tensor::<f32, Shape![_]>::from_iter([f32::NAN, 1.0, f32::NEG_INFINITY, -2.0]);
    let sorted = floats.flip::<0>().sort::<0>().to_vec();
    assert!(sorted[..3] == [f32::NEG_INFINITY, -2.0, 1.0] && sorted[3].is_nan());
    let words = Tensor::<u64, Shape![_]>::from_iter([u64::MAX, 0, 1 << 63]);
    assert_eq!(words.sort::<0>().as_slice(), [0, 1 << 63, u64::MAX]);
    let flags = Tensor::<bool, Shape![_]>::from_iter([true, false, true]);
    assert_eq!(flags.sort::<0>().as_slice(), [false, true, true]);
}

#[test]
fn the_extremes_of_an_index_type_are_out_of_bounds() {
    let mut x = Tensor::<i32, Shape![_]>::from_iter(0..3);
    for index in [i64::MIN, -4, 3, i64::MAX] {
        assert_refused("out of bounds", || x.take::<0>(tensor![index]));
        assert_refused("out of bounds", || x.index_add::<0>(tensor![index], 1));
        assert_refused("out of bounds", || x.put_along_axis::<0>(tensor![index], 1));
    }
    assert_refused("out of bounds", || x.take::<0>(tensor![u64::MAX]));
    let empty = Tensor::<i32, Shape![_]>::from_iter(0..0);
    assert_refused("out of bounds", || empty.take::<0>(tensor![-1i64]));
    assert_eq!(x.as_slice(), [0, 1, 2]);
}

#[test]
fn indices_follow_a_negative_stride() {
    let mut x = tensor![[1, 2, 3], [4, 5, 6]];
    let mut turned = x.view_mut().flip::<0>().flip::<1>();
    turned.index_add::<1>(tensor![-1i64, 0, -1], 10);
    assert_eq!(
        turned.take::<1>(tensor![2i64, 0]).to_vec(),
        [24, 16, 21, 13]
    );
    assert_eq!(x, tensor![[21, 2, 13], [24, 5, 16]]);
}

#[test]
fn cells_of_an_odd_size_are_gathered_from_the_very_end() {
    let x = Tensor::<([u8; 3], [u32; 3]), Shape![60]>::from_fn(|[i]| ([i as u8; 3], [i as u32; 3]));
    let last = x.take::<0>(Tensor::<i64, Shape![60]>::full(-1));
    assert!(last.iter().all(|cell| cell == ([59; 3], [59; 3])));
}

#[test]
fn a_draw_that_ends_inside_a_block_fills_each_cell() {
    for len in [0, 1, 3, 5, 1025] {
        let draws: Tensor<f32, _> = Rng::new(1).normal(shape![_ = len]);
        assert!(draws.iter().all(f32::is_finite));
    }
}

#[test]
fn pooling_fills_each_cell_whatever_is_left_over() {
    for (height, width) in [(2, 2), (3, 5), (4, 34), (5, 67)] {
        let image = Tensor::<f32, _>::ones_shaped(shape![1, 1, _ = height, _ = width]);
        let windows = (height / 2 * (width / 2)) as f32;
        assert_eq!(image.max_pool2d::<2, 2>().sum(), windows);
        #[cfg(feature = "gradients")]
        {
            let (_, gradient) =
                tensor::grad::grad(&mut { image }, |image| image.max_pool2d::<2, 2>().sum_all());
            assert_eq!(gradient.sum(), windows);
        }
    }
}

#[cfg(feature = "algebra")]
#[test]
fn a_spectrum_of_any_length_fills_both_parts() {
    for len in [1, 2, 7, 16] {
        let rows = Tensor::<f64, _>::ones_shaped(shape![3, _ = len]);
        let spectrum = rows.flip::<1>().rfft::<1>(Default::default());
        assert!((spectrum.real().sum() - 3.0 * len as f64).abs() < 1e-9);
        assert!(spectrum.imag().sum().abs() < 1e-9);
    }
}

#[cfg(feature = "algebra")]
#[test]
fn faer_is_given_strides_that_are_negative_or_zero() {
    use tensor::linalg::{Triangle, solve_triangular};

    for side in [1, 9, 20] {
        let (shape, cells) = (
            shape![_ = side, _ = side],
            Tensor::<f64, _>::ones_shaped(shape![_ = side, _ = side]),
        );
        let (one, right) = (Tensor::<f64, ()>::ones(), cells.sum_axis::<0>());
        for a in [
            cells.view().flip::<0>().flip::<1>(),
            one.broadcast_to(shape),
        ] {
            let x = solve_triangular(a, &right, Triangle::Lower).unwrap();
            assert_eq!((x[[0]], x.sum()), (side as f64, side as f64));
        }
    }
}

#[cfg(feature = "parquet")]
#[test]
fn a_batch_and_a_tensor_on_one_buffer_do_not_write_each_other() {
    use tensor::{Shared, arrow};

    type Table<B> = Tensor<(u8, f64), Shape![_], B>;
    let (mut front, back) = Table::from_iter([(1, 1.0), (2, 2.0), (3, 3.0)]).split_at::<0>(1);
    let batch = arrow::into_record_batch(back).unwrap();
    front.push((9, 9.0));
    let adopted: Table<Shared> = arrow::from_record_batch(&batch.slice(1, 1)).unwrap();
    adopted.clone().into_dense().fill((0, 0.0));
    drop((batch, front));
    assert_eq!(adopted.to_vec(), [(3, 3.0)]);
}
