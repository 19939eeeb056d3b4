//! Tensors of derived records, beside rows of structs and columns kept by hand.

use crate::harness::{Contender, Suite};
use crate::outcome::Outcome;
use soa_rs::{Soa, Soars};
use tensor::prelude::*;

const DT: f32 = 0.01;

/// 32 bytes.
#[derive(Element, Soars, Clone, Copy)]
struct Particle {
    x: f32,
    y: f32,
    z: f32,
    vx: f32,
    vy: f32,
    vz: f32,
    mass: f32,
    id: u32,
}

/// The moving part of a [`Particle`], with arrays for fields.
#[derive(Element, Clone, Copy)]
struct Packed {
    pos: [f32; 3],
    vel: [f32; 3],
}

struct Columns {
    pos: [Vec<f32>; 3],
    vel: [Vec<f32>; 3],
}

pub fn rows(suite: &mut Suite) {
    field_sum(suite);
    for (size, len) in [("1K", 1 << 10), ("1M", 1 << 20)] {
        step(suite, &format!("records step {size}"), len, by_cell);
        let name = format!("records step {size}, arrays");
        step(suite, &name, len, by_packed_cell);
        step(suite, &format!("{name}, unnest"), len, by_packed_field);
    }
    mixed_axes(suite);
}

fn field_sum(suite: &mut Suite) {
    let names = ["records field sum, Vec", "records field sum, soa-rs"];
    if !names.iter().any(|name| suite.wants(name)) {
        return;
    }
    let rows = particles(1 << 20);
    let tensor = to_tensor(&rows, |p| p);
    let soa: Soa<_> = rows.iter().copied().collect();
    let peers = [
        Contender::fresh("Vec", || rows.iter().map(|p| p.mass).sum::<f32>()),
        Contender::fresh("soa-rs", || soa.mass().iter().sum::<f32>()),
    ];
    for ((name, target), peer) in names.into_iter().zip([6.0, 2.0]).zip(peers) {
        if suite.wants(name) {
            let ours = Contender::fresh("tensor", || tensor.fields().mass.sum());
            suite.row(name, target, ours, [peer]);
        }
    }
}

fn step(suite: &mut Suite, name: &str, len: u32, ours: fn(&[Particle]) -> Contender<'static>) {
    if suite.wants(name) {
        let rows = particles(len);
        suite.row(name, 0.95, ours(&rows), [by_hand(&rows)]);
    }
}

/// A step in which each axis depends on all three, which is where array fields cost most.
fn mixed_axes(suite: &mut Suite) {
    let name = "records damped step 1K";
    if !suite.wants(name) {
        return;
    }
    let rows = particles(1 << 10);
    let damp = |[x, y, z]: [f32; 3]| DT / (1.0 + x * x + y * y + z * z);
    let fields = Contender::in_place("tensor", to_tensor(&rows, |p| p), |particles| {
        particles.for_each_mut(|p| {
            let dt = damp([p.vx, p.vy, p.vz]);
            p.x += p.vx * dt;
            p.y += p.vy * dt;
            p.z += p.vz * dt;
        });
    });
    let arrays = Contender::in_place("arrays", to_tensor(&rows, pack), |particles| {
        particles.for_each_mut(|p| {
            let dt = damp(p.vel);
            (0..3).for_each(|k| p.pos[k] += p.vel[k] * dt);
        });
    });
    suite.row(name, 1.0, fields, [arrays]);
}

fn by_cell(rows: &[Particle]) -> Contender<'static> {
    Contender::in_place("tensor", to_tensor(rows, |p| p), |particles| {
        particles.for_each_mut(|p| {
            p.x += p.vx * DT;
            p.y += p.vy * DT;
            p.z += p.vz * DT;
        });
    })
}

fn by_packed_cell(rows: &[Particle]) -> Contender<'static> {
    Contender::in_place("tensor", to_tensor(rows, pack), |particles| {
        particles.for_each_mut(|p| (0..3).for_each(|k| p.pos[k] += p.vel[k] * DT));
    })
}

fn by_packed_field(rows: &[Particle]) -> Contender<'static> {
    Contender::in_place("tensor", to_tensor(rows, pack), |particles| {
        let PackedFields { pos, vel } = particles.fields_mut();
        zip((vel.unnest(),)).update(&mut pos.unnest(), |pos, vel| pos + vel * DT);
    })
}

fn by_hand(rows: &[Particle]) -> Contender<'static> {
    let columns = Columns {
        pos: [0, 1, 2].map(|k| rows.iter().map(|&p| pack(p).pos[k]).collect()),
        vel: [0, 1, 2].map(|k| rows.iter().map(|&p| pack(p).vel[k]).collect()),
    };
    Contender::in_place("columns", columns, |Columns { pos, vel }| {
        for (pos, vel) in pos.iter_mut().zip(vel) {
            pos.iter_mut().zip(vel).for_each(|(x, v)| *x += *v * DT);
        }
    })
}

fn particles(len: u32) -> Vec<Particle> {
    let mut rng = fastrand::Rng::with_seed(1);
    let particle = |id| {
        let [x, y, z, vx, vy, vz, mass] = [(); 7].map(|()| rng.f32());
        Particle {
            x,
            y,
            z,
            vx,
            vy,
            vz,
            mass,
            id,
        }
    };
    (0..len).map(particle).collect()
}

fn pack(p: Particle) -> Packed {
    Packed {
        pos: [p.x, p.y, p.z],
        vel: [p.vx, p.vy, p.vz],
    }
}

fn to_tensor<T: Element>(rows: &[Particle], cell: fn(Particle) -> T) -> Tensor<T, Shape![_]> {
    Tensor::from_fn_shaped(shape![_ = rows.len()], |[i]| cell(rows[i]))
}

impl Outcome for Tensor<Particle, Shape![_]> {
    fn values(&self) -> Vec<f64> {
        self.iter()
            .flat_map(|p| pack(p).pos)
            .map(f64::from)
            .collect()
    }
}

impl Outcome for Tensor<Packed, Shape![_]> {
    fn values(&self) -> Vec<f64> {
        self.iter().flat_map(|p| p.pos).map(f64::from).collect()
    }
}

impl Outcome for Columns {
    fn values(&self) -> Vec<f64> {
        let position = |i: usize| self.pos.each_ref().map(|column| f64::from(column[i]));
        (0..self.pos[0].len()).flat_map(position).collect()
    }
}
