"""One network in its two forms: a torch module while it trains, an ONNX graph once exported."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, cast

import numpy
import safetensors.numpy
import srsly
from thinc.api import Model, Optimizer, PyTorchShim, Shim, xp2torch

from ..extras import require_train_extra
from .runtime import Arrays, OnnxGraph


class Network(Shim):
    """Takes and gives dicts of NumPy arrays, and imports torch only when it has to.

    `build(cfg)` makes the module, whose `forward` returns a dict of tensors. An
    exported network turns back into a module when it is next trained.
    """

    def __init__(self, build: Callable[[dict[str, Any]], Any], learn_rate_scale: float) -> None:
        super().__init__(None)
        self.build = build
        self.learn_rate_scale = learn_rate_scale
        self.exported: OnnxGraph | None = None
        self._torch: PyTorchShim | None = None
        self._process_id = os.getpid()

    @property
    def has_weights(self) -> bool:
        return self.exported is not None or self._torch is not None

    def hold(self, module: Any) -> None:
        """Take `module`, which `build(self.cfg)` can make again, onto Thinc's current device."""
        self._torch, self.exported = PyTorchShim(module), None

    def as_module(self) -> Any:
        if self.exported is not None:
            self._restore(self.exported.weights)
        return cast(PyTorchShim, self._torch)._model

    def _restore(self, weights: Arrays) -> None:
        require_train_extra("A model that is training or not yet exported")
        from .quantization import load_weights

        self.hold(load_weights(self.build(self.cfg), weights))

    @property
    def weights(self) -> Arrays:
        if self.exported is not None:
            return self.exported.weights
        state = self.as_module().state_dict() if self.has_weights else {}
        return {name: tensor.cpu().contiguous().numpy() for name, tensor in state.items()}

    def export(self, example: Arrays, *, quantize: bool, any_length: bool = False) -> None:
        """Swap the module for a graph that takes inputs like `example`, a batch of one."""
        if self.exported is None:
            from .export import export_module

            self.exported = export_module(self.as_module(), example, quantize, any_length)
            self._torch = None

    def __call__(self, inputs: Arrays, is_train: bool) -> tuple[Arrays, Callable[[Arrays], Arrays]]:
        if self.exported is None or is_train:
            return self._run_module(inputs, is_train)
        n_rows = len(next(iter(inputs.values())))
        rows = [
            self.exported.run({name: array[i : i + 1] for name, array in inputs.items()})
            for i in range(n_rows)
        ]
        return {name: numpy.concatenate([row[name] for row in rows]) for name in rows[0]}, dict

    def _run_module(
        self, inputs: Arrays, is_train: bool
    ) -> tuple[Arrays, Callable[[Arrays], Arrays]]:
        module = self.as_module().train(is_train)
        import torch

        if os.getpid() != self._process_id:
            # torch's thread pool hangs in a forked worker.
            torch.set_num_threads(1)
        as_tensor = partial(torch.tensor, device=next(module.parameters()).device)
        tensors = {name: as_tensor(array) for name, array in inputs.items()}
        if is_train and "vectors" in tensors:
            tensors["vectors"].requires_grad_()
        with torch.set_grad_enabled(is_train):
            outputs = module(**tensors)

        def backprop(d_outputs: Arrays) -> Arrays:
            names = [name for name in d_outputs if outputs[name].requires_grad]
            torch.autograd.backward(
                [outputs[name] for name in names], [as_tensor(d_outputs[name]) for name in names]
            )
            return {n: t.grad.cpu().numpy() for n, t in tensors.items() if t.grad is not None}

        return {name: tensor.detach().cpu().numpy() for name, tensor in outputs.items()}, backprop

    def finish_update(self, optimizer: Optimizer) -> None:
        if self._torch is not None:
            scaled = partial(optimizer, lr_scale=self.learn_rate_scale)
            self._torch.finish_update(cast(Optimizer, scaled))

    @contextmanager
    def use_params(self, params: dict[tuple[int, str], Any]) -> Iterator[None]:
        """Swap in an optimiser's averages, which Thinc's own torch shim looks for by other keys."""
        swapped = []
        if self._torch is not None:
            for name, weight in self.as_module().named_parameters():
                if (key := (self._torch.id, name)) in params:
                    swapped.append((weight, weight.data))
                    weight.data = xp2torch(params[key], device=weight.device)
        try:
            yield
        finally:
            for weight, original in swapped:
                weight.data = original

    def to_device(self, device_type: str, device_id: int) -> None:
        if self._torch is not None:
            self._torch.to_device(device_type, device_id)

    def to_bytes(self) -> bytes:
        message = {
            "cfg": srsly.json_dumps(self.cfg),
            "weights": safetensors.numpy.save(self.weights),
        }
        if self.exported is not None:
            message |= {"graph": self.exported.graph, "used_weights": self.exported.used_weights}
        return srsly.msgpack_dumps(message)

    def from_bytes(self, data: bytes) -> "Network":
        message: Any = srsly.msgpack_loads(data)
        self.cfg = cast(dict[str, Any], srsly.json_loads(message["cfg"]))
        weights = safetensors.numpy.load(message["weights"])
        self.exported = self._torch = None
        if "graph" in message:
            self.exported = OnnxGraph(message["graph"], weights, list(message["used_weights"]))
        elif weights:
            self._restore(weights)
        return self


def network_of(layer: Model) -> Network:
    network = layer.shims[0]
    assert isinstance(network, Network)
    return network
