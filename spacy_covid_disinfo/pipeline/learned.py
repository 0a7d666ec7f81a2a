"""What learned components share: pretrained weights, storage, export, and which Docs they skip."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, ClassVar, Self

import srsly
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.util import registry
from spacy.vocab import Vocab
from thinc.api import Model

from ..extensions import claim_extensions, get_value
from ..models.inputs import has_words
from ..models.network import network_of
from ..pretrained import find_component

FORMAT = 1


class LearnedPipe(TrainablePipe):
    """`cfg["architecture"]` describes the model whenever the pipeline's config does not."""

    factory: ClassVar[str]
    extensions: ClassVar[tuple[str, ...]]
    default_architecture: ClassVar[dict[str, Any]]
    model: Any
    cfg: dict[str, Any]

    def __init__(
        self,
        vocab: Vocab,
        model: Model | None,
        name: str,
        *,
        pretrained: str | None,
        english_only: bool,
    ) -> None:
        if model is not None and pretrained is not None:
            raise ValueError(
                f"{name} was given both a model and pretrained={pretrained!r}, which brings its "
                "own. To train your model, set pretrained to null (None in Python)."
            )
        claim_extensions(*self.extensions)
        self.vocab = vocab
        self.name = name
        self.english_only = english_only
        self.cfg = {"format": FORMAT, "labels": [], "lang": "en", "architecture": None}
        self.model = model
        self._pretrained_error: str | None = None
        if pretrained is not None:
            self._load_pretrained(pretrained)
        if self.model is None:
            self._build_model(self.default_architecture)

    def __setstate__(self, state: Any) -> None:
        # A process that receives a pickled pipeline has not run __init__.
        super().__setstate__(state)
        claim_extensions(*self.extensions)

    def _load_pretrained(self, pretrained: str) -> None:
        try:
            folder, block = find_component(pretrained, self.factory)
        except FileNotFoundError as error:
            # A saved pipeline brings its weights next, and must load wherever it came from.
            self._pretrained_error = str(error)
            return
        self._take_cfg(srsly.read_json(folder / "cfg"), block["model"])
        if self.listens or any(layer.name == "static_vectors" for layer in self.model.walk()):
            raise ValueError(
                f"The {self.factory} in {pretrained} needs its pipeline's word vectors or another "
                "component, so it cannot work alone. Open the whole pipeline with spacy.load."
            )
        self.model.from_disk(folder / "model")

    def _build_model(self, architecture: dict[str, Any]) -> None:
        self.model = registry.resolve({"model": architecture})["model"]
        self.cfg["architecture"] = architecture

    def _take_cfg(self, cfg: Any, architecture: dict[str, Any] | None = None) -> None:
        if cfg["format"] > FORMAT:
            raise ValueError(
                f"{self.name} was saved in format {cfg['format']}, and this release reads up to "
                f"{FORMAT}. Upgrade spacy_covid_disinfo."
            )
        self.cfg = cfg
        self._pretrained_error = None
        if architecture := cfg["architecture"] or architecture:
            self._build_model(architecture)

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.cfg["labels"])

    @property
    def listens(self) -> bool:
        return any("listener" in layer.name for layer in self.model.walk())

    @property
    def has_weights(self) -> bool:
        if self._pretrained_error:
            raise FileNotFoundError(self._pretrained_error)
        return network_of(self.model.get_ref("head")).has_weights

    def require_weights(self) -> None:
        if not self.has_weights:
            raise ValueError(
                f"{self.name} has no weights. For the shipped ones, run "
                f'nlp.add_pipe("{self.factory}") without a config. To train your own, run '
                "`spacy train`, or nlp.initialize(get_examples) and then nlp.update."
            )

    def accepts(self, doc: Doc) -> bool:
        is_foreign = get_value(doc, "detected_lang") not in (None, "en", "und")
        skips_foreign = self.english_only and self.cfg["lang"] == "en"
        return not (skips_foreign and is_foreign) and has_words(doc.text)

    def export(self) -> None:
        """Move to ONNX Runtime. A `TokenEncoder` stays as it is, with what it depends on."""
        self.require_weights()
        for layer in self.model.walk():
            if "export" in layer.attrs:
                layer.attrs["export"](layer)

    # The vocab is left to the pipeline: a copy here would store every training token again.
    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps([srsly.json_dumps(self.cfg), self.model.to_bytes()])

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        parts: Any = srsly.msgpack_loads(bytes_data)
        self._take_cfg(srsly.json_loads(parts[0]))
        self.model.from_bytes(parts[1])
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        srsly.write_json(Path(path, "cfg"), self.cfg)
        self.model.to_disk(Path(path, "model"))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        self._take_cfg(srsly.read_json(Path(path, "cfg")))
        self.model.from_disk(Path(path, "model"))
        return self
