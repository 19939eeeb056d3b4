//! A sharded tensor whose blocks lie on devices.

use super::team::Team;
use super::tensor::{Local, Sharded};
use crate::device::{Device, DeviceError, DeviceTensor};
use crate::scalar::Scalar;
use crate::shape::{Axis, Shape};
use std::fmt;

/// A [`Sharded`] with each rank's block on that rank's device. [`Sharded::to_device`] makes it.
pub struct DeviceSharded<T: Scalar, S: Axis<A>, const A: isize> {
    team: Team,
    shape: S,
    local: DeviceTensor<T, Local<S, A>>,
}

impl<T: Scalar, S: Shape, const A: isize> Sharded<T, S, A> {
    /// Copies this rank's block to `device`, which each rank chooses for itself. It is collective.
    ///
    /// # Errors
    ///
    /// On every rank, if any rank's device is missing or full.
    ///
    /// ```
    /// # use tensor::{prelude::*, sharded::*};
    /// Team::threads(2, |team| {
    ///     let x = Sharded::<i32, Shape![3, 2], 0>::from_fn(team, |[i, j]| (2 * i + j) as i32);
    ///     let there = x.to_device(tensor::Device::cpu()).unwrap();
    ///     assert_eq!(there.local().sizes(), x.local().sizes());
    ///     assert_eq!(there.to_host().unwrap().sum(), 15);
    /// });
    /// ```
    #[track_caller]
    pub fn to_device(&self, device: Device) -> Result<DeviceSharded<T, S, A>, DeviceError>
    where
        S: Axis<A>,
    {
        let call = format!("`to_device` of {:?}", self.shape.sizes());
        let local = self.team.all_ok(
            &call,
            self.local().to_device(device),
            DeviceError::describe,
            DeviceError::relayed,
        )?;
        Ok(DeviceSharded {
            team: self.team.clone(),
            shape: self.shape,
            local,
        })
    }
}

/// See [`Sharded::to_device`] for an example.
impl<T: Scalar, S: Axis<A>, const A: isize> DeviceSharded<T, S, A> {
    /// The shape of the whole tensor.
    pub fn shape(&self) -> S {
        self.shape
    }

    /// This rank's block.
    pub fn local(&self) -> &DeviceTensor<T, Local<S, A>> {
        &self.local
    }

    /// Copies the blocks back. It is collective.
    ///
    /// # Errors
    ///
    /// On every rank, if any rank's copy fails.
    #[track_caller]
    pub fn to_host(&self) -> Result<Sharded<T, S, A>, DeviceError> {
        let call = format!("`to_host` of {:?}", self.shape.sizes());
        let local = self.team.all_ok(
            &call,
            self.local.to_host(),
            DeviceError::describe,
            DeviceError::relayed,
        )?;
        Ok(Sharded::new(&self.team, self.shape, local))
    }
}

impl<T: Scalar, S: Axis<A>, const A: isize> fmt::Debug for DeviceSharded<T, S, A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("DeviceSharded");
        fields
            .field("shape", &self.shape.sizes())
            .field("axis", &A)
            .field("local", &self.local)
            .finish_non_exhaustive()
    }
}
