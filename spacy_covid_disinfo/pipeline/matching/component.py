"""The base class of the matchers: their patterns, saving and loading, and spans."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, ClassVar, Self

import srsly
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab

from ...extensions import claim_extensions
from .pattern_set import Hit, PatternSet
from .schema import Pattern


class RuleMatcher(Pipe):
    # The `doc._` attribute that is set; the file of built-in patterns has the same name.
    extension: ClassVar[str]
    builtin_labels: ClassVar[tuple[str, ...]]
    # Labels of patterns that steer the rules and are never a result.
    roles: ClassVar[frozenset[str]] = frozenset()

    def __init__(self, vocab: Vocab, name: str, *, builtin_patterns: bool = True) -> None:
        claim_extensions(self.extension)
        self.vocab = vocab
        self.name = name
        self._patterns = PatternSet(vocab, self.roles)
        self._saved = {"patterns": self._patterns}
        if builtin_patterns:
            self._patterns.add_builtin(self.extension)

    def __setstate__(self, state: Any) -> None:
        # A spawned worker has not seen our extensions.
        claim_extensions(self.extension)
        super().__setstate__(state)  # type: ignore[misc]

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self._in_order(self._patterns.labels))

    @property
    def patterns(self) -> list[Pattern]:
        return self._patterns.patterns

    def add_patterns(self, patterns: Iterable[Pattern]) -> None:
        """Add patterns, which win over earlier ones that match the same words."""
        self._patterns.add(patterns)

    def clear(self) -> None:
        """Remove all patterns, the built-in ones too."""
        self._patterns.clear()

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]] | None = None,
        *,
        nlp: Language | None = None,
        patterns: Iterable[Pattern] | None = None,
    ) -> None:
        """Keep the patterns that are there, and add those from a config's `[initialize]` block."""
        if patterns:
            known = self.patterns
            self.add_patterns(pattern for pattern in patterns if pattern not in known)

    def _in_order(self, labels: Iterable[str]) -> list[str]:
        """One order for one set of labels, so that equal results compare equal."""
        found = set(labels)
        if len(found) < 2:
            return list(found)
        builtin = [label for label in self.builtin_labels if label in found]
        return builtin + sorted(found.difference(builtin))

    def _set_spans(self, doc: Doc, spans_key: str, hits: list[Hit]) -> None:
        spans = []
        if spans_key in doc.spans:
            # The group may be shared with other components: replace only what is ours.
            labels = self.labels
            spans = [span for span in doc.spans[spans_key] if span.label_ not in labels]
        seen = set()
        for hit in hits:
            span = doc.char_span(hit.start_char, hit.end_char, hit.label, alignment_mode="expand")
            if span and (span.start, span.end, hit.label) not in seen:
                seen.add((span.start, span.end, hit.label))
                spans.append(span)
        doc.spans[spans_key] = spans

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps({name: saved.patterns for name, saved in self._saved.items()})

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        self._load(srsly.msgpack_loads(data))
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        for name, saved in self._saved.items():
            srsly.write_jsonl(Path(path, f"{name}.jsonl"), saved.patterns)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        files = {name: Path(path, f"{name}.jsonl") for name in self._saved}
        self._load({name: list(srsly.read_jsonl(file)) for name, file in files.items()})
        return self

    def _load(self, patterns_by_name: dict[str, list[Pattern]]) -> None:
        for name, saved in self._saved.items():
            saved.replace(patterns_by_name[name])
