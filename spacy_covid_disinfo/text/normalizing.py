"""From a post to a string of plain words."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

from . import characters, markup, mediaeval, words
from .contractions import expand_contractions, split_cannot
from .stop_words import STOP_WORDS, remove_stop_words
from .word_cache import WordCache

Rewrite = Callable[[str], str]


@dataclass(frozen=True)
class _Preset:
    """Named steps in their order; a step may take several functions."""

    on_text: list[tuple[str, Rewrite]]
    on_words: list[tuple[str, Rewrite]]
    load_stop_words: Callable[[], frozenset[str]]


_PRESETS = {
    "default": _Preset(
        on_text=[
            ("entities", characters.resolve_entities),
            ("unicode", characters.fold_unicode),
            ("links", markup.remove_links),
            ("retweet_marks", markup.remove_retweet_marks),
            ("numbers", words.join_covid_19),
        ],
        on_words=[
            ("handles", markup.remove_handles),
            ("hashtags", markup.split_hashtags),
            ("emoji", characters.remove_emoji),
            ("stretched", words.shorten_stretched),
            ("contractions", expand_contractions),
            ("contractions", split_cannot),
            ("punctuation", words.remove_punctuation),
            ("lowercase", characters.lower_case),
            ("numbers", words.zero_numbers),
        ],
        load_stop_words=lambda: STOP_WORDS,
    ),
    "mediaeval": _Preset(
        on_text=[],
        on_words=[
            ("contractions", expand_contractions),
            ("lowercase", characters.lower_case),
            ("punctuation", mediaeval.keep_alphanumerics),
            ("numbers", mediaeval.zero_digits),
        ],
        load_stop_words=mediaeval.load_nltk_stop_words,
    ),
}
# Words settle in two or three passes; the limit keeps the time linear whatever the input.
_MAX_PASSES = 6
_AROUND_WORDS = ".,:;!?\"'()[]*-"


class Normalizer:
    """Runs the steps of `preset` on a string, leaving out those named in `skip`."""

    def __init__(self, preset: str = "default", skip: Iterable[str] = ()) -> None:
        if isinstance(skip, str):
            raise TypeError(f"skip takes a list of step names: write [{skip!r}], not {skip!r}.")
        skipped = set(skip)
        steps = _checked_preset(preset, skipped)
        self._text_steps = [step for name, step in steps.on_text if name not in skipped]
        self._word_steps = [step for name, step in steps.on_words if name not in skipped]
        if "stop_words" not in skipped:
            self._word_steps.append(partial(remove_stop_words, steps.load_stop_words()))
        self._keeps_links = "links" in skipped
        self._ignores_case_and_punctuation = skipped.isdisjoint({"lowercase", "punctuation"})
        self._n_passes = 1 if "punctuation" in skipped else _MAX_PASSES
        self._cache = WordCache(self._normalize_word)

    def __call__(self, text: str) -> str:
        return self._cache.rewrite_words(_apply(self._text_steps, text))

    def _normalize_word(self, word: str) -> str:
        if self._keeps_links and markup.has_link(word):
            return word
        if self._ignores_case_and_punctuation and word.isascii():
            # Most new words are known ones with a capital or a comma.
            bare = word.strip(_AROUND_WORDS).lower()
            if bare != word and bare.isalpha():
                return self._cache[bare]
        # Removing punctuation can bring together what an earlier step looks for, as in "d.o.n.t".
        # Going over the result again is what makes normalising twice change nothing.
        for _ in range(self._n_passes):
            rewritten = " ".join(_apply(self._word_steps, word).split())
            if _is_settled(word, rewritten):
                break
            word = rewritten if rewritten.isascii() else _apply(self._text_steps, rewritten)
        return rewritten


def _is_settled(word: str, rewritten: str) -> bool:
    """Whether another pass is sure to find nothing new."""
    return rewritten in ("", "0", word) or (word.isascii() and rewritten == word.lower())


def _apply(steps: list[Rewrite], text: str) -> str:
    for step in steps:
        text = step(text)
    return text


def _checked_preset(name: str, skipped: set[str]) -> _Preset:
    if name not in _PRESETS:
        raise ValueError(f"Unknown preset {name!r}. Choose from: {', '.join(_PRESETS)}.")
    preset = _PRESETS[name]
    step_names = sorted({"stop_words", *dict(preset.on_text), *dict(preset.on_words)})
    if unknown := sorted(skipped.difference(step_names)):
        raise ValueError(
            f"Cannot skip {', '.join(map(repr, unknown))}: "
            f"the steps of the {name} preset are {', '.join(step_names)}."
        )
    return preset


_default_normalizer = Normalizer()


def normalize(text: str) -> str:
    """The value of `doc._.normalized` with the default steps."""
    return _default_normalizer(text)
