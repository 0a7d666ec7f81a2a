"""Int8 weights: into them for export, and out of them for further training."""

from typing import cast

import torch
from torch import Tensor, nn

from .runtime import Arrays


class Int8Linear(nn.Module):
    """Stands in for a linear layer in an export; it runs only on ONNX Runtime."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        # Seven bits: with eight, the products saturate on CPUs without VNNI.
        weight, scale = _quantize_rows(linear.weight, 63)
        self.weight_int8 = nn.Buffer(weight.T.contiguous())
        self.weight_scale = nn.Buffer(scale.flatten())
        self.bias = linear.bias

    def forward(self, inputs: Tensor) -> Tensor:
        return torch.onnx.ops.symbolic(
            "com.microsoft::DynamicQuantizeMatMul",
            (inputs, self.weight_int8, self.weight_scale, None, self.bias),
            dtype=inputs.dtype,
            shape=(*inputs.shape[:-1], len(self.weight_scale)),
            version=1,
        )


class Int8Embedding(nn.Module):
    def __init__(self, embedding: nn.Embedding) -> None:
        super().__init__()
        weight, scale = _quantize_rows(embedding.weight, 127)
        self.weight_int8 = nn.Buffer(weight)
        self.weight_scale = nn.Buffer(scale)

    def forward(self, ids: Tensor) -> Tensor:
        rows = nn.functional.embedding(ids, self.weight_int8)
        return rows.float() * nn.functional.embedding(ids, self.weight_scale)


def _quantize_rows(weight: Tensor, largest: int) -> tuple[Tensor, Tensor]:
    scale = weight.detach().abs().amax(dim=1, keepdim=True).clamp(min=1e-12) / largest
    return (weight.detach() / scale).round().to(torch.int8), scale


def quantize_layers(module: nn.Module) -> None:
    """Replace every linear layer, and the largest embedding table, in place."""
    layers = dict(module.named_modules())
    for name, layer in layers.items():
        if type(layer) is nn.Linear:
            module.set_submodule(name, Int8Linear(layer))
    tables = {name: layer for name, layer in layers.items() if type(layer) is nn.Embedding}
    if tables:
        name = max(tables, key=lambda name: tables[name].num_embeddings)
        module.set_submodule(name, Int8Embedding(cast(nn.Embedding, tables[name])))


def load_weights(module: nn.Module, weights: Arrays) -> nn.Module:
    """Fill a float module from stored weights, quantised or not."""
    state = {name: torch.tensor(array) for name, array in weights.items()}
    for name in [name.removesuffix("_int8") for name in state if name.endswith("_int8")]:
        scale = state.pop(f"{name}_scale")
        weight = state.pop(f"{name}_int8") * scale
        is_linear = scale.ndim == 1
        state[name] = weight.T if is_linear else weight
    module.load_state_dict(state)
    return module
