//! Masks of one variant.

use tensor::prelude::*;

#[derive(Element, Clone, Copy)]
#[repr(u8)]
enum Slot<T, const N: usize> {
    Empty = 9,
    One(T) = 4,
    Many { items: [T; N] } = 0,
}

#[test]
fn a_mask_agrees_with_a_match() {
    let mut rng = fastrand::Rng::with_seed(4);
    for _ in 0..50 {
        let shape = shape![_ = rng.usize(0..9), _ = rng.usize(0..70)];
        let slots = Tensor::from_fn_shaped(shape, |_| match rng.u8(0..3) {
            0 => Slot::Empty,
            1 => Slot::One(rng.u8(..)),
            _ => Slot::Many { items: [1, 2] },
        });
        let name = |slot| match slot {
            Slot::Empty => SlotVariant::Empty,
            Slot::One(_) => SlotVariant::One,
            Slot::Many { .. } => SlotVariant::Many,
        };
        let strided = slots.t().flip::<0>().step_by::<1>(2);
        for variant in [SlotVariant::Empty, SlotVariant::One, SlotVariant::Many] {
            let expected = |slot| name(slot) == variant;
            assert!(slots.is(variant).iter().eq(slots.iter().map(expected)));
            assert!(strided.is(variant).iter().eq(strided.iter().map(expected)));
        }
    }
}

#[test]
fn an_enum_without_payloads_has_masks() {
    #[derive(Element, Clone, Copy)]
    enum Side {
        Left,
        Right,
    }
    let sides = tensor![Side::Right, Side::Left];
    assert_eq!(sides.is(SideVariant::Left), tensor![false, true]);
}

#[test]
fn an_option_inside_an_array_field_has_masks() {
    let cells = tensor![(1, [Some(0), None]), (2, [Some(7), Some(8)])];
    let options = cells.fields().1.unnest().transpose();
    assert_eq!(options.is_some(), tensor![[true, true], [false, true]]);
    assert_eq!(options.is_none(), tensor![[false, false], [true, false]]);
}
