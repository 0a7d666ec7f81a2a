"""The `cantm` component: a category and topics for each Doc."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example, validate_examples, validate_get_examples
from spacy.util import minibatch
from thinc.api import Model, Optimizer, set_dropout_rate

from ..extensions import record_of, set_value
from ..models.calibration import calibrated, fit_temperature
from ..models.cantm_head import Head, cantm_loss
from ..models.inputs import has_words
from ..models.network import network_of
from ..models.runtime import Arrays
from ..models.topics import OFF_TOPIC, DocTopics, TopicKind, top_words
from ..training.targets import only_labels, targets_of
from .learned import LearnedPipe

EXTENSIONS = ("category", "category_scores", "topics", "topic_words")
# `nlp.pipe` passes 1,000 Docs at a time, each with several arrays as long as the vocabulary.
MAX_BATCH_SIZE = 256

Prediction = dict[str, Any] | None


@Language.factory(
    "cantm",
    assigns=["doc.cats", *(f"doc._.{name}" for name in EXTENSIONS)],
    default_config={
        "pretrained": "accurate",
        "model": None,
        "english_only": True,
        "scorer": {"@scorers": "spacy_covid_disinfo.cantm_scorer.v1"},
    },
    default_score_weights={
        "cats_accuracy": 0.5,
        "cats_macro_f": 0.5,
        "cats_f_per_type": None,
        "cats_confusion": None,
        "perplexity": None,
        "topic_npmi": 0.0,
    },
)
def make_cantm(
    nlp: Language,
    name: str,
    pretrained: str | None,
    model: Model[list[Doc], Arrays] | None,
    english_only: bool,
    scorer: Callable | None,
) -> "Cantm":
    component = Cantm(nlp.vocab, model, name, pretrained=pretrained, english_only=english_only)
    component.scorer = scorer
    return component


class Cantm(LearnedPipe):
    factory = "cantm"
    extensions = EXTENSIONS
    default_architecture = {
        "@architectures": "spacy_covid_disinfo.CANTM.v1",
        "encoder": {
            "@architectures": "spacy_covid_disinfo.TokenEncoder.v1",
            "tok2vec": {
                "@architectures": "spacy.HashEmbedCNN.v2",
                "pretrained_vectors": None,
                "width": 96,
                "depth": 2,
                "embed_size": 2000,
                "window_size": 1,
                "maxout_pieces": 3,
                "subword_features": True,
            },
        },
    }
    _doc_topics: tuple[object, DocTopics] | None = None
    # Whether another component, such as a textcat, takes its labels from the same `doc.cats`.
    _shares_cats = False

    @property
    def head(self) -> Head:
        return self.model.get_ref("head")

    @property
    def label_data(self) -> tuple[str, ...]:
        return self.labels

    def get_topics(
        self, kind: TopicKind = "classification_aware", n_words: int = 10
    ) -> dict[Any, list[str]]:
        """Each topic's top words: by label for `"class"`, by number for the other two kinds."""
        self.require_weights()
        topics = top_words(self.head, kind, n_words)
        return dict(
            zip(self.labels if kind == "class" else range(len(topics)), topics, strict=True)
        )

    def predict(self, docs: Iterable[Doc]) -> list[Prediction]:
        """For each Doc the values of the extensions, or None where it gets no label."""
        self.require_weights()
        docs = list(docs)
        predictions: list[Prediction] = [None] * len(docs)
        accepted = (i for i, doc in enumerate(docs) if self.accepts(doc))
        for batch in minibatch(accepted, MAX_BATCH_SIZE):
            outputs = self.model.predict([docs[i] for i in batch])
            scores = calibrated(outputs["log_scores"], self.head.attrs["temperature"])
            topics = self._current_doc_topics()
            for row, i in enumerate(batch):
                category = self.labels[scores[row].argmax()]
                predictions[i] = {
                    "category": category,
                    "category_scores": dict(zip(self.labels, scores[row].tolist(), strict=True)),
                    "topics": topics.strongest(outputs, row, category == OFF_TOPIC),
                    "topic_words": topics.typical_words(outputs, row, category == OFF_TOPIC),
                }
        return predictions

    def _current_doc_topics(self) -> DocTopics:
        """Ranking the topics costs as much as encoding a post, and exported ones never change."""
        graph = network_of(self.head).exported
        if graph is None or self._doc_topics is None or self._doc_topics[0] is not graph:
            self._doc_topics = graph, DocTopics(self.head)
        return self._doc_topics[1]

    def set_annotations(self, docs: Iterable[Doc], predictions: Sequence[Prediction]) -> None:
        for doc, prediction in zip(docs, predictions, strict=True):
            for name in EXTENSIONS:
                set_value(doc, name, prediction and prediction[name])
            others = {label: doc.cats[label] for label in doc.cats if label not in self.labels}
            doc.cats = others | (prediction["category_scores"] if prediction else {})

    def add_label(self, label: str) -> int:
        if not isinstance(label, str):
            raise ValueError(f"A label must be a string, not {label!r}.")
        if label in self.labels:
            return 0
        if self.has_weights:
            raise ValueError(
                f"{self.name} has weights for {list(self.labels)} and cannot add {label!r}. Call "
                "nlp.initialize with examples of all your labels: it keeps a pretrained encoder."
            )
        self.cfg["labels"].append(label)
        return 1

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: Sequence[str] | None = None,
    ) -> None:
        """Weights that are there are kept, unless the examples hold labels that they lack."""
        validate_get_examples(get_examples, "Cantm.initialize")
        examples = list(get_examples())
        self._shares_cats = nlp is not None and any(
            name != self.name and "doc.cats" in nlp.get_pipe_meta(name).assigns
            for name in nlp.component_names
        )
        in_examples = sorted({label for eg in examples for label in eg.reference.cats})
        wanted = list(labels or (self.labels if self._shares_cats else ()) or in_examples)
        if not self.has_weights:
            wanted = list(dict.fromkeys([*self.labels, *wanted]))
            self.cfg["lang"] = self.vocab.lang
        elif set(wanted) <= set(self.labels):
            return
        else:
            warnings.warn(
                f"{self.name} has a new head for the labels {wanted}, on the encoder that it had. "
                "Its scores mean nothing until it is trained.",
                stacklevel=2,
            )
        if len(wanted) < 2:
            raise ValueError(
                f"{self.name} needs at least two labels to train, and found {wanted}. Call "
                "nlp.initialize(get_examples) with examples that have doc.cats, or for the "
                'shipped weights run nlp.add_pipe("cantm") without a config.'
            )
        docs = [_training_doc(eg) for eg in examples if has_words(eg.predicted.text)]
        if not docs:
            raise ValueError(f"{self.name} cannot train on examples that hold no words.")
        self.model.initialize(X=docs, Y=numpy.zeros((1, len(wanted))))
        self.cfg["labels"] = wanted

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        self.require_weights()
        examples = list(examples)
        validate_examples(examples, "Cantm.update")
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        # A listener has to get the very batch that its source encoded.
        if not self.listens:
            examples = [eg for eg in examples if has_words(eg.predicted.text)]
        if not any(len(eg.predicted) for eg in examples):
            return losses
        set_dropout_rate(self.model, drop)
        outputs, backprop = self.model.begin_update([_training_doc(eg) for eg in examples])
        loss, d_outputs = self.get_loss(examples, outputs)
        backprop(d_outputs)
        if sgd not in (None, False):
            self.finish_update(sgd)
        losses[self.name] += loss
        return losses

    def get_loss(self, examples: Iterable[Example], scores: Arrays) -> tuple[float, Arrays]:
        cats = [eg.reference.cats for eg in examples]
        if self._shares_cats:
            cats = [only_labels(doc_cats, self.labels) for doc_cats in cats]
        return cantm_loss(self.head, scores, targets_of(cats, self.labels))

    def calibrate(self, examples: Iterable[Example]) -> None:
        """Fit the scores' temperature on labelled examples that the model was not trained on."""
        self.require_weights()
        examples = [eg for eg in examples if has_words(eg.predicted.text)]
        examples = [eg for eg in examples if any(map(eg.reference.cats.get, self.labels))]
        if not examples:
            raise ValueError(f"Calibrating {self.name} needs examples with its labels in doc.cats.")
        batches = minibatch(map(_training_doc, examples), MAX_BATCH_SIZE)
        log_scores = numpy.concatenate([self.model.predict(b)["log_scores"] for b in batches])
        cats = [only_labels(eg.reference.cats, self.labels) for eg in examples]
        gold = targets_of(cats, self.labels).argmax(axis=1)
        self.head.attrs["temperature"] = fit_temperature(log_scores, gold)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        if self.scorer is None:
            return {}
        examples = list(examples)
        # These were predicted without their record, which the model reads in training and in use.
        docs = [
            _training_doc(eg)
            for eg in examples
            if record_of(eg.reference) and not record_of(eg.predicted)
        ]
        self.set_annotations(docs, self.predict(docs))
        return self.scorer(examples, **kwargs | {"labels": self.labels, "model": self.model})


def _training_doc(example: Example) -> Doc:
    """spaCy's corpus reader leaves a stored record on the reference alone."""
    if record := record_of(example.predicted) or record_of(example.reference):
        set_value(example.predicted, "record", record)
    return example.predicted


def cantm_components(nlp: Language) -> list[Cantm]:
    return [component for _, component in nlp.pipeline if isinstance(component, Cantm)]
