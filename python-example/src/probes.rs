//! What the tests need to see of Rust's side: addresses, live allocations, and each kind of storage.
#![allow(unsafe_code)]

use pyo3::prelude::*;
use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};

static LIVE: AtomicIsize = AtomicIsize::new(0);

#[global_allocator]
static ALLOCATOR: Counting = Counting;

struct Counting;

// SAFETY: every call is passed on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LIVE.fetch_add(1, Relaxed);
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        LIVE.fetch_sub(1, Relaxed);
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[pymodule(submodule)]
pub mod probes {
    use super::{LIVE, Relaxed};
    use crate::Particle;
    use pyo3::{IntoPyObjectExt, exceptions::PyKeyError, prelude::*};
    use tensor::{
        AnyTensor, DeviceTensor, Shared, Strided, bf16, dlpack::Managed, f16, prelude::*, python,
    };

    type Matrix<T> = Tensor<T, Shape![_, _], Shared, Strided>;

    #[derive(Element, Clone, Copy)]
    enum Kind {
        Dust,
        Planet { radius: f32 },
    }

    #[derive(Data)]
    struct Model<T: Element, const N: usize = 2> {
        layers: Vec<Tensor<T, Shape![N]>>,
        kinds: Tensor<Kind, Shape![_]>,
    }

    #[derive(Data)]
    #[tensor(write_only)]
    struct Borrowing<'a> {
        cells: &'a [u8],
    }

    /// A matrix that Rust goes on reading. The tests do not write it.
    #[pyclass(frozen)]
    #[derive(Data)]
    #[tensor(no_python, write_only)]
    struct Held(Matrix<f32>);

    #[pymethods]
    impl Held {
        #[new]
        fn new(matrix: &Bound<'_, PyAny>) -> PyResult<Self> {
            // SAFETY: the tests do not write it.
            unsafe { python::share(matrix) }.map(Self)
        }

        #[staticmethod]
        fn copy_of(matrix: Matrix<f32>) -> Self {
            Self(matrix)
        }

        fn shared(&self) -> Matrix<f32> {
            self.0.clone()
        }

        fn view(&self) -> View<'_, f32, Shape![_, _], Strided> {
            self.0.view()
        }
    }

    fn address<T>(cell: &T) -> usize {
        std::ptr::from_ref(cell).addr()
    }

    #[pyfunction]
    fn live_allocations() -> isize {
        LIVE.load(Relaxed)
    }

    /// Rust's copy of `any`, and its address.
    #[pyfunction]
    fn echo(any: AnyTensor) -> (Managed, usize) {
        let managed = any.into_dlpack();
        let address = managed.data() as usize;
        (managed, address)
    }

    /// The cells that Rust sees in `matrix`, and the address of the first, or 0.
    #[pyfunction]
    fn share(matrix: &Bound<'_, PyAny>, scalar: &str) -> PyResult<(AnyTensor, usize)> {
        macro_rules! dispatch {
            ($($type:ident)*) => {
                match scalar {
                    $(stringify!($type) => {
                        // SAFETY: the tests have one thread, and the tensor ends with the call.
                        let matrix: Matrix<$type> = unsafe { python::share(matrix) }?;
                        let empty = matrix.sizes().contains(&0);
                        let first = if empty { 0 } else { address(&matrix[[0, 0]]) };
                        Ok((matrix.to_dense().into(), first))
                    })*
                    _ => Err(PyKeyError::new_err(scalar.to_owned())),
                }
            };
        }
        dispatch!(bool i8 i16 i32 i64 u8 u16 u32 u64 f16 bf16 f32 f64)
    }

    /// A rearranged matrix, and the address at which Rust had it.
    #[pyfunction]
    fn rearranged<'py>(
        py: Python<'py>,
        matrix: Tensor<f32, Shape![_, _]>,
        how: &str,
    ) -> PyResult<(Bound<'py, PyAny>, usize)> {
        let first = matrix.as_slice().as_ptr().addr();
        let result = match how {
            "transposed" => matrix.transpose().into_bound_py_any(py),
            "stepped" => matrix.step_by::<1>(2).into_bound_py_any(py),
            "flipped" => matrix.flip::<0>().into_bound_py_any(py),
            "unshared" => matrix.into_shared().into_bound_py_any(py),
            _ => Err(PyKeyError::new_err(how.to_owned())),
        };
        Ok((result?, first))
    }

    /// Three particles, and the addresses of their columns.
    #[pyfunction]
    fn particles() -> (Tensor<Particle, Shape![3]>, [usize; 2]) {
        let particles = Tensor::<Particle, Shape![3]>::from_fn(|[i]| Particle {
            kind: i as u8,
            mass: i as f32 + 0.5,
        });
        let fields = particles.fields();
        let addresses = [address(&fields.kind[[0]]), address(&fields.mass[[0]])];
        (particles, addresses)
    }

    #[pyfunction]
    fn model(model: Model<i32>) -> Model<i32> {
        model
    }

    #[pyfunction]
    fn borrowing(cells: &[u8]) -> Borrowing<'_> {
        Borrowing { cells }
    }

    /// Sums `matrix` on another thread, which drops it while this one holds the GIL.
    #[pyfunction]
    fn sum_on_a_thread(matrix: &Bound<'_, PyAny>) -> PyResult<Option<f32>> {
        // SAFETY: the tests do not write it.
        let matrix: Matrix<f32> = unsafe { python::share(matrix) }?;
        let (sender, receiver) = std::sync::mpsc::channel();
        std::thread::spawn(move || {
            let sum = matrix.sum();
            drop(matrix);
            sender.send(sum)
        });
        Ok(receiver
            .recv_timeout(std::time::Duration::from_secs(30))
            .ok())
    }

    /// A copy of `matrix` on the first GPU.
    #[pyfunction]
    fn on_gpu(matrix: Tensor<f32, Shape![_, _]>) -> PyResult<DeviceTensor<f32, Shape![_, _]>> {
        Ok(matrix.to_device(tensor::Device::cuda(0))?)
    }

    /// Rust's copies of `vector`: one on its device, and one on the host.
    #[pyfunction]
    fn through_device(
        vector: &Bound<'_, PyAny>,
    ) -> PyResult<(DeviceTensor<f32, Shape![_]>, Tensor<f32, Shape![_]>)> {
        // SAFETY: the tests do not write it.
        let vector: DeviceTensor<f32, Shape![_]> = unsafe { python::share(vector) }?;
        let cells = vector.to_host()?;
        Ok((vector.to_device(vector.device())?, cells))
    }
}
