"""An encoder that reads cleaned text with a transformer, and can be exported."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from typing import Any, Literal

import numpy
from spacy.tokens import Doc
from spacy.util import SimpleFrozenDict, registry
from thinc.api import Model
from thinc.types import Floats2d

from ..extras import require_train_extra
from ..text.cleaning import clean_text
from .inputs import full_text
from .network import Network, network_of
from .runtime import OnnxGraph

MAX_THREADS = 8
# Windows share a torch batch while padding stays under this factor and the batch under this size.
MAX_PADDING = 1.4
MAX_BATCH_WORDPIECES = 4096

Window = list[int]


@registry.architectures("spacy_covid_disinfo.TransformerEncoder.v1")
def build_transformer_encoder(
    name: str,
    pooling: Literal["mean", "cls"] = "mean",
    trainable_layers: int | None = None,
    window: int = 256,
    learn_rate_scale: float = 0.05,
    transformer_config: dict[str, Any] = SimpleFrozenDict(),  # noqa: B008
) -> Model[list[Doc], Floats2d]:
    """A text longer than `window` wordpieces is the mean of its windows, weighted by length."""
    return Model(
        "transformer_encoder",
        _forward,
        init=_init,
        dims={"nO": None},
        shims=[Network(_rebuild, learn_rate_scale)],
        attrs={
            "name": name,
            "pooling": pooling,
            "trainable_layers": trainable_layers,
            "window": window,
            "transformer_config": dict(transformer_config),
            "export": _export,
        },
    )


def _rebuild(cfg: dict[str, Any]) -> Any:
    from .transformer_module import rebuild

    return rebuild(cfg)


def _init(model: Model, X: Any = None, Y: Any = None) -> None:
    network = network_of(model)
    if network.has_weights:
        return
    require_train_extra("Training a transformer")
    from .transformer_module import download

    attrs = model.attrs
    module, network.cfg = download(attrs["name"], attrs["pooling"], attrs["transformer_config"])
    network.hold(module)
    model.set_dim("nO", module.transformer.config.hidden_size)


def _export(model: Model) -> None:
    network = network_of(model)
    ids = numpy.array(_windows(model, "a few words")[:1], dtype="int64")
    network.export({"ids": ids}, quantize=True, any_length=True)


@lru_cache(maxsize=4)
def _load_tokenizer(description: str, window: int) -> Any:
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_str(description)
    tokenizer.no_padding()
    tokenizer.enable_truncation(window)
    return tokenizer


def _windows(model: Model, text: str) -> list[Window]:
    cfg = network_of(model).cfg
    tokenizer = _load_tokenizer(cfg["tokenizer"], min(model.attrs["window"], cfg["max_wordpieces"]))
    first = tokenizer.encode(text)
    return [first.ids, *(rest.ids for rest in first.overflowing)]


def _forward(model: Model, docs: list[Doc], is_train: bool) -> tuple[Floats2d, Callable]:
    network = network_of(model)
    windows_by_doc = [_windows(model, clean_text(full_text(doc))) for doc in docs]
    windows = [window for doc_windows in windows_by_doc for window in doc_windows]
    owners = numpy.repeat(range(len(docs)), [len(doc_windows) for doc_windows in windows_by_doc])
    lengths = numpy.array([len(window) for window in windows])
    shares = (lengths / numpy.bincount(owners, lengths)[owners]).astype("float32")[:, None]

    pooled = numpy.zeros((len(windows), model.get_dim("nO")), dtype="float32")
    backprops = []
    if network.exported is not None and not is_train:
        pooled[:] = _run_exported(network.exported, windows)
    else:
        if is_train:
            _choose_trainable(network.as_module(), model.attrs["trainable_layers"])
        for rows in _group_by_length(lengths):
            mask = numpy.arange(lengths[rows].max()) < lengths[rows, None]
            ids = numpy.full(mask.shape, network.cfg["pad_id"], dtype="int64")
            ids[mask] = numpy.concatenate([windows[row] for row in rows])
            outputs, backprop_rows = network({"ids": ids, "mask": mask.astype("int64")}, is_train)
            pooled[rows] = outputs["pooled"]
            backprops.append((rows, backprop_rows))
    vectors: Any = numpy.zeros((len(docs), pooled.shape[1]), dtype="float32")
    numpy.add.at(vectors, owners, pooled * shares)

    def backprop(d_vectors: Floats2d) -> list[Doc]:
        d_pooled = model.ops.to_numpy(d_vectors)[owners] * shares
        for rows, backprop_rows in backprops:
            backprop_rows({"pooled": d_pooled[rows]})
        return []

    return model.ops.asarray2f(vectors), backprop


def _choose_trainable(module: Any, n_layers: int | None) -> None:
    from .transformer_module import train_top_layers

    train_top_layers(module.transformer, n_layers)


def _run_exported(graph: OnnxGraph, windows: list[Window]) -> list[numpy.ndarray]:
    def pool(window: Window) -> numpy.ndarray:
        return graph.run({"ids": numpy.array([window], dtype="int64")})["pooled"][0]

    # The first window opens the session; the threads end with the batch, so a fork is safe.
    first = pool(windows[0])
    with ThreadPoolExecutor(min(os.cpu_count() or 1, MAX_THREADS)) as threads:
        return [first, *threads.map(pool, windows[1:])]


def _group_by_length(lengths: numpy.ndarray) -> Iterator[list[int]]:
    rows: list[int] = []
    for row in numpy.argsort(lengths):
        if rows and (
            lengths[row] > MAX_PADDING * lengths[rows[0]]
            or lengths[row] * len(rows) > MAX_BATCH_WORDPIECES
        ):
            yield rows
            rows = []
        rows.append(row)
    yield rows
