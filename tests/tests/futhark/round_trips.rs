//! Seeded random values, and random damage to their bytes.

use crate::{assert_stored, leaf};
use fastrand::Rng;
use tensor::{AnyTensor, f16, futhark, prelude::*};

/// Defines one enum as an element or as data. The two are encoded by different code.
macro_rules! sample {
    ($name:ident, $derive:ident) => {
        #[derive($derive, Clone, Copy, Debug, PartialEq)]
        enum $name {
            Plain,
            Byte(u8, bool),
            Nested(Option<Option<i8>>, ()),
            Named {
                z: u32,
                pairs: [Option<u16>; 3],
                a: i32,
            },
        }

        impl $name {
            fn random(rng: &mut Rng) -> Self {
                match rng.u8(..4) {
                    0 => Self::Plain,
                    1 => Self::Byte(rng.u8(..), rng.bool()),
                    2 => Self::Nested(rng.bool().then(|| rng.bool().then(|| rng.i8(..))), ()),
                    _ => {
                        let pairs = [(); 3].map(|()| rng.bool().then(|| rng.u16(..)));
                        Self::Named {
                            z: rng.u32(..),
                            pairs,
                            a: rng.i32(..),
                        }
                    }
                }
            }

            fn list(seed: u64) -> Vec<Self> {
                let mut rng = Rng::with_seed(seed);
                (0..seed % 20).map(|_| Self::random(&mut rng)).collect()
            }
        }
    };
}
sample!(Columnar, Element);
sample!(Itemised, Data);

#[test]
fn columns_and_lists_give_the_same_bytes() {
    for seed in 0..200 {
        let bytes = futhark::to_binary(&Itemised::list(seed)).unwrap();
        assert_stored(&Itemised::list(seed), &bytes);
        assert_stored(&Columnar::list(seed), &bytes);
    }
}

#[test]
fn damage_gives_an_error_or_the_same_value_either_way() {
    let mut rng = Rng::with_seed(1);
    let mut accepted = 0;
    for seed in 0..3000 {
        let mut bytes = futhark::to_binary(&Columnar::list(seed)).unwrap();
        let at = rng.usize(..bytes.len());
        bytes[at] = if rng.bool() { rng.u8(..) } else { rng.u8(..4) };
        let columnar = futhark::from_slice::<Vec<Columnar>>(&bytes).ok();
        let itemised = futhark::from_slice::<Vec<Itemised>>(&bytes).ok();
        assert_eq!(
            format!("{columnar:?}"),
            format!("{itemised:?}"),
            "seed {seed}"
        );
        accepted += usize::from(columnar.is_some());
    }
    assert!((500..2500).contains(&accepted), "{accepted}");
}

#[test]
fn every_scalar_keeps_its_bits() {
    let mut rng = Rng::with_seed(2);
    macro_rules! check {
        ($($scalar:ident)*) => {$(for _ in 0..20 {
            let sizes = [(); 3].map(|()| rng.u64(..4));
            let mut elements = vec![0; sizes.iter().product::<u64>() as usize * size_of::<$scalar>()];
            rng.fill(&mut elements);
            let bytes = leaf(stringify!($scalar), &sizes, &elements);

            let typed: Tensor<$scalar, Shape![_, _, _]> = futhark::from_slice(&bytes).unwrap();
            assert_eq!(typed.sizes().map(|size| size as u64), sizes);
            assert!(typed.as_slice().iter().flat_map(|x| x.to_le_bytes()).eq(elements));
            assert_eq!(futhark::to_binary(&typed).unwrap(), bytes);
            let any: AnyTensor = futhark::from_slice(&bytes).unwrap();
            assert_eq!(futhark::to_binary(&any).unwrap(), bytes);
        })*};
    }
    check!(i8 i16 i32 i64 u8 u16 u32 u64 f16 f32 f64);
}
