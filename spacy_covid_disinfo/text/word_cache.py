"""Rewriting a text one word at a time, doing the work for each distinct word once."""

from collections.abc import Callable

_MAX_ENTRIES = 50_000
_MAX_WORD_LENGTH = 40


class WordCache(dict[str, str]):
    """Remembers what `rewrite` gave for each white-space-separated word, in bounded memory."""

    def __init__(self, rewrite: Callable[[str], str]) -> None:
        self._rewrite = rewrite

    def __missing__(self, word: str) -> str:
        rewritten = self._rewrite(word)
        if len(word) <= _MAX_WORD_LENGTH:
            # Starting afresh keeps a hit a plain dict look-up, and common words are soon back.
            if len(self) >= _MAX_ENTRIES:
                self.clear()
            self[word] = rewritten
        return rewritten

    def rewrite_words(self, text: str) -> str:
        return " ".join(filter(None, map(self.__getitem__, text.split())))
