//! The network. `Weights` is named as the tensors in `model.safetensors` are, and each shape is a type.

use tensor::nn::{Activation, PackedConv2d, PackedLinear, Window};
use tensor::prelude::*;

/// The number of classes.
pub const CLASSES: usize = 1000;

/// A batch of `N` images with `C` channels. Their sides are run-time lengths, so any size will do.
pub type Images<N, const C: usize = 3> = Tensor<f32, Shape![(N), C, _, _]>;

/// What the file holds.
#[derive(Data)]
pub struct Weights {
    conv1: Filters<3, 64, 7>,
    bn1: BatchNorm<64>,
    layer1: [BlockWeights<64, 64>; 2],
    layer2: (BlockWeights<64, 128>, BlockWeights<128, 128>),
    layer3: (BlockWeights<128, 256>, BlockWeights<256, 256>),
    layer4: (BlockWeights<256, 512>, BlockWeights<512, 512>),
    #[tensor(rename = "fc.weight")]
    weight: Tensor<f32, Shape![CLASSES, 512]>,
    #[tensor(rename = "fc.bias")]
    bias: Tensor<f32, Shape![CLASSES]>,
}

#[derive(Data)]
struct BlockWeights<const I: usize, const O: usize> {
    conv1: Filters<I, O, 3>,
    bn1: BatchNorm<O>,
    conv2: Filters<O, O, 3>,
    bn2: BatchNorm<O>,
    #[tensor(optional)]
    downsample: Option<(Filters<I, O, 1>, BatchNorm<O>)>,
}

#[derive(Data)]
struct Filters<const I: usize, const O: usize, const K: usize> {
    weight: Tensor<f32, Shape![O, I, K, K]>,
}

#[derive(Data)]
struct BatchNorm<const C: usize> {
    weight: Tensor<f32, Shape![C]>,
    bias: Tensor<f32, Shape![C]>,
    running_mean: Tensor<f32, Shape![C]>,
    running_var: Tensor<f32, Shape![C]>,
}

type Conv<const I: usize, const O: usize, const K: usize, const STRIDE: usize, const PAD: usize> =
    PackedConv2d<f32, Shape![O, I, K, K], Window<STRIDE, STRIDE, PAD, PAD>>;

impl<const I: usize, const O: usize, const K: usize> Filters<I, O, K> {
    /// At inference a batch norm only scales and shifts, so it becomes part of the convolution.
    fn pack<const STRIDE: usize, const PAD: usize>(
        self,
        norm: BatchNorm<O>,
    ) -> Conv<I, O, K, STRIDE, PAD> {
        let scale = norm.weight / (norm.running_var + 1e-5).sqrt();
        let filters = self.weight * rearrange!(scale.view(), "o -> o 1 1 1");
        PackedConv2d::new(filters, Window::default()).bias(norm.bias - norm.running_mean * scale)
    }
}

/// Two convolutions that keep the sides, added to their input.
struct Block<const C: usize>([Conv<C, C, 3, 1, 1>; 2]);

impl<const C: usize> Block<C> {
    fn new(weights: BlockWeights<C, C>) -> Self {
        Self([
            weights.conv1.pack(weights.bn1).activation(Activation::Relu),
            weights.conv2.pack(weights.bn2),
        ])
    }

    fn forward<N: Dim>(&self, x: Images<N, C>) -> Images<N, C> {
        (self.0[1].forward(self.0[0].forward(&x)) + x).relu()
    }
}

/// A block that halves the sides, and then a plain one.
struct Stage<const I: usize, const O: usize> {
    halve: Conv<I, O, 3, 2, 1>,
    refine: Conv<O, O, 3, 1, 1>,
    shortcut: Conv<I, O, 1, 2, 0>,
    second: Block<O>,
}

impl<const I: usize, const O: usize> Stage<I, O> {
    fn new((first, second): (BlockWeights<I, O>, BlockWeights<O, O>)) -> Option<Self> {
        Some(Self {
            halve: first.conv1.pack(first.bn1).activation(Activation::Relu),
            refine: first.conv2.pack(first.bn2),
            shortcut: first.downsample.map(|(filters, norm)| filters.pack(norm))?,
            second: Block::new(second),
        })
    }

    fn forward<N: Dim>(&self, x: Images<N, I>) -> Images<N, O> {
        self.second.forward(
            (self.refine.forward(self.halve.forward(&x)) + self.shortcut.forward(&x)).relu(),
        )
    }
}

/// ResNet-18.
pub struct Model {
    stem: Conv<3, 64, 7, 2, 3>,
    blocks: [Block<64>; 2],
    stages: (Stage<64, 128>, Stage<128, 256>, Stage<256, 512>),
    scores: PackedLinear<f32, Const<512>, Const<CLASSES>>,
}

impl Model {
    /// Packs the weights, unless a stage lacks its `downsample`.
    pub fn new(weights: Weights) -> Option<Self> {
        Some(Self {
            stem: weights.conv1.pack(weights.bn1),
            blocks: weights.layer1.map(Block::new),
            stages: (
                Stage::new(weights.layer2)?,
                Stage::new(weights.layer3)?,
                Stage::new(weights.layer4)?,
            ),
            scores: PackedLinear::new(weights.weight).bias(weights.bias),
        })
    }

    /// A score for each class, of images whose channels have been normalised.
    pub fn forward<N: Dim>(&self, images: &Images<N>) -> Tensor<f32, Shape![(N), CLASSES]> {
        let x = self
            .stem
            .forward(images)
            .max_pool2d_with(shape![3, 3], Window::new().stride::<2, 2>().pad::<1, 1>());
        let x = self
            .blocks
            .iter()
            .fold(x.relu(), |x, block| block.forward(x));
        let x = self
            .stages
            .2
            .forward(self.stages.1.forward(self.stages.0.forward(x)));
        self.scores
            .forward(tensor::reduce!(x, "n c h w -> n c", mean))
    }
}
