//! A stand-in for the CUDA driver, with two GPUs of 256 MiB, which the CUDA test compiles.
//!
//! It is strict where the real one may be: an address means nothing to the host, new memory holds
//! rubbish, each call needs the right context, and writes stay pending on the default stream until
//! something waits for it. Allocating 1200 bytes and freeing 700 fail, with those numbers.
#![allow(non_snake_case)]

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Mutex;

const INVALID_VALUE: u32 = 1;
const OUT_OF_MEMORY: u32 = 2;
const NO_DEVICE: u32 = 100;
const INVALID_CONTEXT: u32 = 201;

const CAPACITY: usize = 256 << 20;

struct Gpu {
    blocks: BTreeMap<u64, Vec<u8>>,
    pending: Vec<(u64, Vec<u8>)>,
    next: u64,
}

impl Gpu {
    /// No processor maps these addresses.
    const fn new(index: u64) -> Mutex<Self> {
        Mutex::new(Self {
            blocks: BTreeMap::new(),
            pending: Vec::new(),
            next: (0x40 + index) << 56,
        })
    }

    fn free(&self) -> usize {
        CAPACITY - self.blocks.values().map(Vec::len).sum::<usize>()
    }

    fn bytes(&mut self, address: u64, len: usize) -> Option<&mut [u8]> {
        let (start, block) = self.blocks.range_mut(..=address).next_back()?;
        block.get_mut((address - start) as usize..)?.get_mut(..len)
    }

    fn write(&mut self, address: u64, bytes: Vec<u8>) -> Option<()> {
        self.bytes(address, bytes.len())?;
        self.pending.push((address, bytes));
        Some(())
    }

    fn finish(&mut self) -> Option<()> {
        for (address, bytes) in std::mem::take(&mut self.pending) {
            self.bytes(address, bytes.len())?.copy_from_slice(&bytes);
        }
        Some(())
    }
}

static GPUS: [Mutex<Gpu>; 2] = [Gpu::new(0), Gpu::new(1)];

thread_local! {
    /// A context is its GPU's index plus one.
    static CONTEXTS: RefCell<Vec<usize>> = const { RefCell::new(Vec::new()) };
}

fn current() -> Option<usize> {
    CONTEXTS.with_borrow(|stack| stack.last().copied())
}

fn on_gpu(work: impl FnOnce(&mut Gpu) -> Option<()>) -> u32 {
    match current() {
        Some(context) => work(&mut GPUS[context - 1].lock().unwrap()).map_or(INVALID_VALUE, |()| 0),
        None => INVALID_CONTEXT,
    }
}

fn give<T>(out: &mut T, value: T) -> u32 {
    *out = value;
    0
}

macro_rules! export {
    ($(fn $name:ident($($parameter:ident: $type:ty),*) $body:block)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($parameter: $type),*) -> u32 $body
    )*};
}

export! {
    fn cuInit(_flags: u32) {
        let hidden = std::env::var_os("CUDA_VISIBLE_DEVICES").is_some_and(|list| list.is_empty());
        if hidden { NO_DEVICE } else { 0 }
    }
    fn cuDeviceGetCount(count: &mut i32) { give(count, GPUS.len() as i32) }
    fn cuDeviceGet(device: &mut i32, ordinal: i32) { give(device, ordinal) }
    fn cuDevicePrimaryCtxRetain(context: &mut usize, device: i32) {
        give(context, device as usize + 1)
    }
    fn cuCtxGetCurrent(context: &mut usize) { give(context, current().unwrap_or(0)) }
    fn cuCtxPushCurrent_v2(context: usize) {
        CONTEXTS.with_borrow_mut(|stack| stack.push(context));
        0
    }
    fn cuCtxPopCurrent_v2(context: &mut usize) {
        CONTEXTS.with_borrow_mut(Vec::pop).map_or(INVALID_CONTEXT, |top| give(context, top))
    }
    fn cuCtxSynchronize() { on_gpu(Gpu::finish) }
    fn cuStreamCreate(stream: &mut usize, _flags: u32) { give(stream, 3) }
    fn cuStreamSynchronize(stream: usize) { if stream <= 1 { on_gpu(Gpu::finish) } else { 0 } }
    fn cuMemAlloc_v2(address: &mut u64, len: usize) {
        if len == 1200 {
            return 1200;
        }
        if on_gpu(|gpu| (len <= gpu.free()).then_some(())) == INVALID_VALUE {
            return OUT_OF_MEMORY;
        }
        on_gpu(|gpu| (len > 0).then(|| {
            *address = gpu.next;
            gpu.next += len.next_multiple_of(256) as u64;
            gpu.blocks.insert(*address, vec![0xAB; len]);
        }))
    }
    fn cuMemFree_v2(address: u64) {
        if on_gpu(|gpu| gpu.blocks.get(&address).filter(|block| block.len() == 700).map(drop)) == 0 {
            return 700;
        }
        on_gpu(|gpu| gpu.finish().and(gpu.blocks.remove(&address)).map(drop))
    }
    fn cuMemGetInfo_v2(free: &mut usize, total: &mut usize) {
        on_gpu(|gpu| Some((*free, *total) = (gpu.free(), CAPACITY)))
    }
    fn cuGetErrorName(status: u32, name: &mut *const std::ffi::c_char) {
        match status {
            OUT_OF_MEMORY => give(name, c"CUDA_ERROR_OUT_OF_MEMORY".as_ptr()),
            _ => INVALID_VALUE,
        }
    }
    fn cuMemsetD8_v2(to: u64, byte: u8, len: usize) { on_gpu(|gpu| gpu.write(to, vec![byte; len])) }
    fn cuMemcpyHtoD_v2(to: u64, from: *const u8, len: usize) {
        on_gpu(|gpu| gpu.write(to, unsafe { std::slice::from_raw_parts(from, len) }.to_vec()))
    }
    fn cuMemcpyDtoD_v2(to: u64, from: u64, len: usize) {
        on_gpu(|gpu| {
            gpu.finish()?;
            let bytes = gpu.bytes(from, len)?.to_vec();
            gpu.write(to, bytes)
        })
    }
    fn cuMemcpyDtoH_v2(to: *mut u8, from: u64, len: usize) {
        unsafe { cuMemcpyDtoHAsync_v2(to, from, len, 0) }
    }
    fn cuMemcpyDtoHAsync_v2(to: *mut u8, from: u64, len: usize, stream: usize) {
        on_gpu(|gpu| {
            if stream <= 1 {
                gpu.finish()?;
            }
            unsafe { to.copy_from(gpu.bytes(from, len)?.as_ptr(), len) };
            Some(())
        })
    }
}
