"""Tracing a torch module into an ONNX graph."""

import copy
from collections.abc import Collection

import onnx
import onnxscript.optimizer
import torch

from .quantization import quantize_layers
from .runtime import Arrays, OnnxGraph

OPSET = 20


def export_module(
    module: torch.nn.Module, example: Arrays, quantize: bool, any_length: bool
) -> OnnxGraph:
    """With `any_length`, the second axis of every input may vary."""
    module = copy.deepcopy(module).cpu().eval()
    inputs = {name: torch.tensor(array) for name, array in example.items()}
    output_names = list(module(**inputs))
    if quantize:
        quantize_layers(module)
    program = torch.onnx.export(
        module,
        kwargs=inputs,
        output_names=output_names,
        dynamic_shapes={name: {1: "length"} for name in inputs} if any_length else None,
        opset_version=OPSET,
        optimize=False,
        verbose=False,
    )
    assert program is not None
    weights = {name: tensor.contiguous().numpy() for name, tensor in module.state_dict().items()}
    proto = program.model_proto
    # The optimiser merges and renames constants but leaves inputs alone.
    _weights_to_inputs(proto.graph, weights)
    proto = onnxscript.optimizer.optimize(proto)
    used_weights = _inputs_to_references(proto.graph, weights)
    _drop_debug_notes(proto.graph)
    return OnnxGraph(proto.SerializeToString(), weights, used_weights)


def _weights_to_inputs(graph: onnx.GraphProto, names: Collection[str]) -> None:
    for index in reversed(range(len(graph.initializer))):
        weight = graph.initializer[index]
        if weight.name in names:
            info = onnx.helper.make_tensor_value_info(weight.name, weight.data_type, weight.dims)
            graph.input.append(info)
            del graph.initializer[index]


def _inputs_to_references(graph: onnx.GraphProto, weights: Arrays) -> list[str]:
    read = {name for node in graph.node for name in node.input}
    used = []
    for info in [info for info in graph.input if info.name in weights]:
        graph.input.remove(info)
        if info.name in read:
            reference = graph.initializer.add(
                name=info.name,
                data_type=info.type.tensor_type.elem_type,
                dims=weights[info.name].shape,
                data_location=onnx.TensorProto.EXTERNAL,
            )
            reference.external_data.add(key="location", value="weights")
            used.append(info.name)
    return used


def _drop_debug_notes(graph: onnx.GraphProto) -> None:
    """They hold stack traces, with the paths of whoever ran the export."""
    for part in (graph, *graph.node, *graph.input, *graph.output, *graph.value_info):
        del part.metadata_props[:]
