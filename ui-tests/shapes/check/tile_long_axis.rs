use tensor::prelude::*;

fn main() {
    let x = Tensor::<f32, Shape![999]>::zeros();
    let _ = x.tile_const::<0, 3>();
}
