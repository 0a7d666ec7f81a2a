"""A list of patterns, compiled for spaCy's PhraseMatcher and Matcher."""

import copy
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

import srsly
from spacy.matcher import Matcher, PhraseMatcher
from spacy.tokens import Doc
from spacy.vocab import Vocab

from .schema import Pattern, check_pattern
from .triggers import Triggers
from .words import BREAK, Word, letters_of, split_words

IGNORE = "ignore"
_BUILTIN_FOLDER = Path(__file__).parent.parent / "patterns"
_MAX_HOST_LENGTH = 253
_N_CACHED_ORIGINS = 1024
_MAX_CACHED_ORIGIN_LENGTH = 200


class Hit(NamedTuple):
    """A match. `start` and `end` count words; `sentence` is the position of the BREAK before it."""

    label: str
    ambiguous: bool
    start: int
    end: int
    sentence: int
    start_char: int
    end_char: int


class _Rule(NamedTuple):
    label: str
    origin_only: bool
    ambiguous: bool
    n_before: int
    n_after: int


class PatternSet:
    """Where matches overlap the longest wins, and of equally long ones the pattern added last."""

    def __init__(
        self,
        vocab: Vocab,
        roles: frozenset[str] = frozenset(),
        wanted: frozenset[str] | None = None,
    ) -> None:
        """`roles` are labels that are no result; `wanted` narrows what `may_match` looks for."""
        self.vocab = vocab
        self._wanted = wanted
        self._not_results = roles | {IGNORE}
        self.clear()

    def clear(self) -> None:
        self._patterns: list[Pattern] = []
        self.phrase_by_letters: dict[str, str] = {}
        self._rules: list[_Rule] = []
        self._rule_by_key: dict[int, int] = {}
        self._phrases = PhraseMatcher(self.vocab, attr="LOWER")
        self._token_matchers: dict[str, Matcher] = {}
        self._hosts: dict[str, list[int]] = {}
        self._wildcard_hosts: list[tuple[str, int]] = []
        self._hits_by_origin: dict[str, list[Hit]] = {}
        self._text_triggers = Triggers()
        self._token_triggers = Triggers()
        self._origin_token_triggers = Triggers()

    @property
    def patterns(self) -> list[Pattern]:
        return copy.deepcopy(self._patterns)

    @property
    def labels(self) -> set[str]:
        return {rule.label for rule in self._rules} - self._not_results

    def add(self, patterns: Iterable[Pattern]) -> None:
        """Add all the patterns or, if one is invalid, none."""
        for pattern in _checked(patterns):
            self._compile(pattern)

    def add_builtin(self, name: str) -> None:
        for pattern in srsly.read_jsonl(_BUILTIN_FOLDER / f"{name}.jsonl"):
            self._compile(pattern)

    def replace(self, patterns: list[Pattern]) -> None:
        if patterns != self._patterns:
            patterns = _checked(patterns)
            self.clear()
            for pattern in patterns:
                self._compile(pattern)

    def _compile(self, pattern: Pattern) -> None:
        self._patterns.append(pattern)
        self._hits_by_origin.clear()
        n_before, n_after = pattern.get("context", (0, 0))
        ambiguous = bool(pattern.get("ambiguous"))
        rule = _Rule(pattern["label"], "only_in" in pattern, ambiguous, n_before, n_after)
        if self._rules[-1:] != [rule]:
            self._rules.append(rule)
            self.vocab.strings.add(rule.label)
        index = len(self._rules) - 1
        key = f"covid_disinfo_rule_{index}"
        self._rule_by_key[self.vocab.strings.add(key)] = index

        if "*" in pattern.get("host", ""):
            self._wildcard_hosts.append((pattern["host"].lower(), index))
        elif "host" in pattern:
            self._hosts.setdefault(pattern["host"].lower(), []).append(index)
        elif isinstance(pattern["pattern"], str):
            words = [word for word in split_words(pattern["pattern"]) if word.text != BREAK]
            self._phrases.add(key, [self._make_doc(words)])
            self.phrase_by_letters[letters_of(pattern["pattern"])] = pattern["pattern"]
        else:
            matcher = self._token_matchers.setdefault(key, Matcher(self.vocab, validate=False))
            matcher.add(key, [pattern["pattern"]])
            self._origin_token_triggers.add(key, pattern)
            if not rule.origin_only:
                self._token_triggers.add(key, pattern)
        is_wanted = self._wanted is None or rule.label in self._wanted
        if is_wanted and not rule.origin_only and rule.label not in self._not_results:
            self._text_triggers.add(rule.label, pattern)

    def _make_doc(self, words: list[Word]) -> Doc:
        return Doc(self.vocab, words=[word.text for word in words])

    def may_match(self, skimmed: list[str]) -> bool:
        """False only if `find` would give no result for this text, which is not an origin."""
        return self._text_triggers.wakes_any(skimmed)

    def find(self, words: list[Word]) -> list[Hit]:
        """The matches, from left to right and without overlaps."""
        return self._find(words, is_origin=False)

    def find_in_origin(self, origin: str) -> list[Hit]:
        """`find` with the origin's own patterns too; cached, as a corpus repeats a few origins."""
        hits = self._hits_by_origin.get(origin)
        if hits is None:
            hits = self._find(split_words(origin), is_origin=True)
            if len(self._hits_by_origin) >= _N_CACHED_ORIGINS:
                self._hits_by_origin.clear()
            if len(origin) <= _MAX_CACHED_ORIGIN_LENGTH:
                self._hits_by_origin[origin] = hits
        return hits

    def _find(self, words: list[Word], *, is_origin: bool) -> list[Hit]:
        candidates = []
        for index, start, end in self._match(words, is_origin):
            rule = self._rules[index]
            start, end = start + rule.n_before, end - rule.n_after
            if start < end and (is_origin or not rule.origin_only):
                candidates.append((end - start, index, -start))

        taken = bytearray(len(words))
        kept = []
        for length, index, negated_start in sorted(candidates, reverse=True):
            start, end = -negated_start, length - negated_start
            if not any(taken[start:end]):
                taken[start:end] = b"\1" * length
                if self._rules[index].label != IGNORE:
                    kept.append((start, end, self._rules[index]))
        return list(_locate(sorted(kept), words))

    def _match(self, words: list[Word], is_origin: bool) -> Iterator[tuple[int, int, int]]:
        doc = self._make_doc(words)
        matches = self._phrases(doc) if len(self._phrases) else []
        # Token patterns cost as much as tokenizing, so they wait for their words to turn up.
        triggers = self._origin_token_triggers if is_origin else self._token_triggers
        for key in triggers.woken_by([word.text.lower() for word in words]):
            matches += self._token_matchers[key](doc)
        for match_id, start, end in matches:
            yield self._rule_by_key[match_id], start, end
        for position, word in enumerate(words):
            if word.host:
                for index in self._match_host(word.host):
                    yield index, position, position + 1

    def _match_host(self, host: str) -> Iterator[int]:
        host = host[-_MAX_HOST_LENGTH:]
        yield from (index for glob, index in self._wildcard_hosts if fnmatchcase(host, glob))
        while host:
            yield from self._hosts.get(host, ())
            host = host.partition(".")[2]


def _checked(patterns: Iterable[Pattern]) -> list[Pattern]:
    patterns = copy.deepcopy(list(patterns))
    for pattern in patterns:
        check_pattern(pattern)
    return patterns


def _locate(matches: list[tuple[int, int, _Rule]], words: list[Word]) -> Iterator[Hit]:
    sentence = searched = 0
    for start, end, rule in matches:
        for position in range(searched, start):
            if words[position].text == BREAK:
                sentence = position
        searched = start
        start_char, end_char = words[start].start_char, words[end - 1].end_char
        yield Hit(rule.label, rule.ambiguous, start, end, sentence, start_char, end_char)
