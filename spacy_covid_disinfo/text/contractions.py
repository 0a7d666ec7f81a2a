"""Expanding contractions, from the table of the `contractions` package.

The package's own `fix` also rewrites ordinary words ("cause", "shed", "U.S.", "Jan."). So only
its table is used, only on whole words, and without the entries that can mean something else.
"""

import re
from functools import cache

from .words import APOSTROPHES

_WORD = re.compile(rf"\w++(?:[{APOSTROPHES}]\w++)*+")
_TO_PLAIN_APOSTROPHE = str.maketrans(dict.fromkeys(APOSTROPHES, "'"))
_NOT_EXPANDED = frozenset({"o'clock", "ma'am"})
_POSSESSIVES_OF_THE_WHO = ("WHO's", "WHO'S")
_INFORMAL = frozenset({"gimme", "gonna", "gotta", "kinda", "wanna"})
_CLEAR_WITHOUT_APOSTROPHE = re.compile(
    r"(?:ai|are|ca|could|did|do|does|had|has|have|is|must|should|was|were|wo|would)n't"
    r"|(?:you|they)'(?:re|ve|ll)|(?:that|what|there)'s|(?:i|could|should|would)'ve"
)
_CANNOT = re.compile(r"\b(can)(not)\b", re.IGNORECASE)
_ENDINGS = {"ll": "will", "re": "are", "ve": "have"}


def expand_contractions(text: str) -> str:
    """`don't`, `don’t` and `dont` become `do not`, in the case they were written in."""
    is_plain = text.isascii() and text.replace(" ", "").isalnum()
    if is_plain and _expansions().keys().isdisjoint(text.lower().split()):
        return text
    return _WORD.sub(_expand_word, text)


def split_cannot(text: str) -> str:
    """`cannot` becomes `can not`, so that every negated verb gives the same word."""
    return _CANNOT.sub(r"\1 \2", text) if "cannot" in text.lower() else text


def _expand_word(match: re.Match[str]) -> str:
    word = match[0].translate(_TO_PLAIN_APOSTROPHE)
    if word in _POSSESSIVES_OF_THE_WHO:
        return match[0]
    expansion = _expansions().get(word.lower())
    if expansion is None:
        stem, _, ending = word.partition("'")
        verb = _ENDINGS.get(ending.lower())
        if verb is None:
            return match[0]
        return f"{stem} {verb.upper() if ending.isupper() else verb}"
    if word.isupper():
        return expansion.upper()
    return expansion[0].upper() + expansion[1:] if word[0].isupper() else expansion


@cache
def _expansions() -> dict[str, str]:
    from contractions import contractions_dict

    table = {}
    for written, expansion in contractions_dict.items():
        short = written.lower()
        if ("'" in short or short in _INFORMAL) and short not in _NOT_EXPANDED:
            table[short] = expansion
            if _CLEAR_WITHOUT_APOSTROPHE.fullmatch(short):
                table[short.replace("'", "")] = expansion
    return table
