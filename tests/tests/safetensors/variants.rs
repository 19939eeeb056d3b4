//! Enums with more variants than a tag can tell apart.

use tensor::{futhark, prelude::*, safetensors};

macro_rules! enums {
    ($($name:ident)*) => {
        #[derive(Data, Debug, PartialEq)]
        enum Many { $($name,)* Last }
    };
}

enums! {
    A0 A1 A2 A3 A4 A5 A6 A7 A8 A9 Aa Ab Ac Ad Ae Af B0 B1 B2 B3 B4 B5 B6 B7 B8 B9 Ba
    Bb Bc Bd Be Bf C0 C1 C2 C3 C4 C5 C6 C7 C8 C9 Ca Cb Cc Cd Ce Cf D0 D1 D2 D3 D4 D5
    D6 D7 D8 D9 Da Db Dc Dd De Df E0 E1 E2 E3 E4 E5 E6 E7 E8 E9 Ea Eb Ec Ed Ee Ef F0
    F1 F2 F3 F4 F5 F6 F7 F8 F9 Fa Fb Fc Fd Fe Ff G0 G1 G2 G3 G4 G5 G6 G7 G8 G9 Ga Gb
    Gc Gd Ge Gf H0 H1 H2 H3 H4 H5 H6 H7 H8 H9 Ha Hb Hc Hd He Hf I0 I1 I2 I3 I4 I5 I6
    I7 I8 I9 Ia Ib Ic Id Ie If J0 J1 J2 J3 J4 J5 J6 J7 J8 J9 Ja Jb Jc Jd Je Jf K0 K1
    K2 K3 K4 K5 K6 K7 K8 K9 Ka Kb Kc Kd Ke Kf L0 L1 L2 L3 L4 L5 L6 L7 L8 L9 La Lb Lc
    Ld Le Lf M0 M1 M2 M3 M4 M5 M6 M7 M8 M9 Ma Mb Mc Md Me Mf N0 N1 N2 N3 N4 N5 N6 N7
    N8 N9 Na Nb Nc Nd Ne Nf O0 O1 O2 O3 O4 O5 O6 O7 O8 O9 Oa Ob Oc Od Oe Of P0 P1 P2
    P3 P4 P5 P6 P7 P8 P9 Pa Pb Pc Pd Pe Pf
}

#[test]
fn a_tag_has_256_values() {
    let bytes = safetensors::to_vec(&Many::Pf).unwrap();
    assert_eq!(bytes.last(), Some(&255));
    assert_eq!(safetensors::from_slice::<Many>(&bytes).unwrap(), Many::Pf);
    let error = safetensors::to_vec(&Many::Last).unwrap_err();
    assert_eq!(
        error.to_string(),
        "expected at most 256 variants, found 257"
    );
}

#[test]
fn futhark_refuses_the_whole_type() {
    let written = futhark::to_binary(&Many::A0).unwrap_err();
    for error in [written, futhark::from_str::<Many>("0").unwrap_err()] {
        assert_eq!(
            error.to_string(),
            "expected at most 255 variants, found 257"
        );
    }
}
