"""A cheap test of whether a text is worth matching, from the words that each pattern needs."""

from collections.abc import Iterator

from .schema import Pattern, literals_of
from .words import LINK, skim

# Each inner tuple lists phrases, of which a text must hold one.
_Needs = list[tuple[str, ...]]


class Triggers:
    """May wake a pattern that then does not match, but never misses one that does."""

    def __init__(self) -> None:
        self._by_word: dict[str, list[tuple[str, _Needs]]] = {}
        self._words: set[str] = set()
        self._always: set[str] = set()

    def add(self, name: str, pattern: Pattern) -> None:
        needs = list(_needs(pattern))
        if not needs:
            self._always.add(name)
            return
        # Long words are rare, so they wake the pattern least often.
        keys = max(
            ({max(phrase.split(), key=len) for phrase in phrases} for phrases in needs),
            key=lambda words: min(map(len, words)),
        )
        for word in keys:
            self._by_word.setdefault(word, []).append((name, needs))
        self._words |= keys

    def wakes_any(self, skimmed: list[str]) -> bool:
        """`bool(woken_by(skimmed))`, but sooner: every post is asked this, and few wake any."""
        if self._always:
            return True
        return not self._words.isdisjoint(skimmed) and bool(self.woken_by(skimmed))

    def woken_by(self, skimmed: list[str]) -> set[str]:
        """The names of the patterns whose words are all there."""
        names = set(self._always)
        if keys := self._words.intersection(skimmed):
            text = _padded(skimmed)
            for word in keys:
                for name, needs in self._by_word[word]:
                    if name not in names and _holds(text, needs):
                        names.add(name)
        return names


def _holds(text: str, needs: _Needs) -> bool:
    # Plain loops: this runs for most posts, and generators would triple its cost.
    for phrases in needs:
        for phrase in phrases:
            if phrase in text:
                break
        else:
            return False
    return True


def _padded(words: list[str]) -> str:
    return f" {' '.join(words)} "


def _needs(pattern: Pattern) -> Iterator[tuple[str, ...]]:
    if "host" in pattern:
        if "*" not in pattern["host"]:
            yield (_padded(skim(pattern["host"])),)
    elif isinstance(pattern["pattern"], str):
        if words := skim(pattern["pattern"]):
            yield (_padded(words),)
    else:
        for token in pattern["pattern"]:
            is_required = token.get("OP", token.get("op", "+")) in ("+", "1")
            literals = literals_of(token)
            skimmed = [skim(literal) for literal in literals]
            if is_required and literals and all(skimmed) and LINK not in literals:
                yield tuple(map(_padded, skimmed))
