"""ResNet-18 in PyTorch. `resnet_reference.py FOLDER FILE` replaces the images in a file by their logits."""

import sys

import torch
import torch.nn.functional as F
from safetensors.torch import load_file, save_file


class ResNet18(torch.nn.Module):
    def __init__(self, folder: str) -> None:
        super().__init__()
        self.weights = load_file(f"{folder}/model.safetensors")

    def convolve(
        self, x: torch.Tensor, conv: str, norm: str, stride: int
    ) -> torch.Tensor:
        filters = self.weights[f"{conv}.weight"]
        names = ["running_mean", "running_var", "weight", "bias"]
        mean, var, weight, bias = (self.weights[f"{norm}.{name}"] for name in names)
        x = F.conv2d(x, filters, None, stride, int(filters.shape[2]) // 2)
        return F.batch_norm(x, mean, var, weight, bias)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        x = F.max_pool2d(self.convolve(x, "conv1", "bn1", 2).relu(), 3, 2, 1)
        for block in (f"layer{i}.{j}" for i in (1, 2, 3, 4) for j in (0, 1)):
            halves = f"{block}.downsample.0.weight" in self.weights
            y = self.convolve(x, f"{block}.conv1", f"{block}.bn1", 1 + halves).relu()
            if halves:
                x = self.convolve(
                    x, f"{block}.downsample.0", f"{block}.downsample.1", 2
                )
            x = (self.convolve(y, f"{block}.conv2", f"{block}.bn2", 1) + x).relu()
        return F.linear(
            x.mean((2, 3)), self.weights["fc.weight"], self.weights["fc.bias"]
        )


if __name__ == "__main__":
    model, batches = ResNet18(sys.argv[1]), load_file(sys.argv[2])
    save_file({name: model(images) for name, images in batches.items()}, sys.argv[2])
