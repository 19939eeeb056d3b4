//! Steps a tensor of derived bodies through its columns, and saves it for Futhark.
//!
//! Run it with `cargo run --release --example particles`.

use std::{error::Error, fs};
use tensor::{futhark, prelude::*};

#[derive(Element, Clone, Copy, Debug, PartialEq)]
enum Kind {
    Dust,
    Planet { radius: f32 },
    Star(f32, u16),
}

#[derive(Element, Clone, Copy, Debug, PartialEq)]
struct Body {
    pos: [f32; 3],
    vel: [f32; 3],
    mass: f32,
    kind: Kind,
}

type Bodies = Tensor<Body, Shape![1000]>;

/// Every body is on a spring to the origin, and dust also feels drag.
fn step(bodies: &mut Bodies, dt: f32) {
    let BodyFields { pos, vel, kind, .. } = bodies.fields_mut();
    let (mut pos, mut vel) = (pos.unnest(), vel.unnest());
    let drag = kind.is(KindVariant::Dust).astype::<f32>().unsqueeze::<1>();
    zip((&pos, &drag)).update(&mut vel, |vel, pos, drag| vel - (pos + drag * vel) * dt);
    zip((&vel,)).update(&mut pos, |pos, vel| pos + vel * dt);
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut bodies = Bodies::from_fn(|[i]| {
        let (sin, cos) = (i as f32).sin_cos();
        let (mass, kind) = match i % 100 {
            0 => (1000.0, Kind::Star(1.0, 5800)),
            1..10 => (1.0, Kind::Planet { radius: 0.1 }),
            _ => (0.001, Kind::Dust),
        };
        Body {
            pos: [cos, sin, 0.0],
            vel: [-sin, cos, 0.0],
            mass,
            kind,
        }
    });
    for _ in 0..1000 {
        step(&mut bodies, 0.01);
    }

    let BodyFields { pos, mass, .. } = bodies.fields();
    let squares = (pos.unnest() * pos.unnest()).sum_axis::<1>();
    println!("total mass: {:.1}", mass.sum());
    println!("fallen to the centre: {}", squares.less(0.01).count_true());

    let path = "target/particles.data";
    fs::create_dir_all("target")?;
    futhark::save(path, &bodies)?;
    assert_eq!(futhark::load::<Bodies>(path)?, bodies);
    println!("{path}: {}", futhark::type_of::<Bodies>()?);
    Ok(())
}
