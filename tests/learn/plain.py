"""A weak learner as ordinary PyTorch modules: what the batched networks must equal, and outrun."""

import torch
from torch import nn


class PlainEncoder(nn.Module):
    def __init__(self, weights, learner):
        super().__init__()
        channels, code = weights["conv1"].shape[2], weights["dense2"].shape[2]
        features, hidden = weights["dense1"].shape[1:]
        self.conv1, self.conv2 = nn.Conv2d(channels, 8, 5, padding=2), nn.Conv2d(8, 18, 5, padding=2)
        self.dense1, self.dense2 = nn.Linear(features, hidden), nn.Linear(hidden, code)
        for name, layer in self.named_children():
            weight = weights[name][learner].T if isinstance(layer, nn.Linear) else weights[name][learner]
            layer.load_state_dict({"weight": weight, "bias": weights[f"{name}_bias"][learner]})

    def forward(self, pictures):
        maps = torch.max_pool2d(self.conv1(pictures).tanh(), 2)
        maps = torch.max_pool2d(self.conv2(maps).tanh(), 2)
        return self.dense2(self.dense1(maps.permute(0, 2, 3, 1).flatten(1)).tanh()).tanh()
