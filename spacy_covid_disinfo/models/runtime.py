"""Running an exported network on ONNX Runtime."""

from functools import cached_property
from typing import Any

import numpy

Arrays = dict[str, numpy.ndarray]


class OnnxGraph:
    """A graph for one example at a time, and the weights that it refers to by name.

    Quantised layers take their scale from the input, so in a batch one post's
    score would depend on its neighbours. The weights are kept out of the graph
    so that they can also be read for topics and for further training.
    """

    def __init__(self, graph: bytes, weights: Arrays, used_weights: list[str]) -> None:
        self.graph = graph
        self.weights = weights
        self.used_weights = used_weights

    @cached_property
    def session(self) -> Any:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        # A session without a thread pool survives a fork.
        options.intra_op_num_threads = 1
        values = [
            onnxruntime.OrtValue.ortvalue_from_numpy(self.weights[name])
            for name in self.used_weights
        ]
        options.add_external_initializers(self.used_weights, values)
        return onnxruntime.InferenceSession(self.graph, options, ["CPUExecutionProvider"])

    def run(self, inputs: Arrays) -> Arrays:
        names = [output.name for output in self.session.get_outputs()]
        return dict(zip(names, self.session.run(names, inputs), strict=True))

    def __reduce__(self) -> tuple[Any, ...]:
        # A session cannot be sent to a worker process, which opens its own.
        return OnnxGraph, (self.graph, self.weights, self.used_weights)
