"""Expanding contractions, from the table of the `contractions` package.

The package's own `fix` also rewrites ordinary words ("cause", "shed", "U.S.", "Jan."). So only
its table is used, only on whole words, and without the entries that can mean something else.
"""

import re
from functools import cache

from .words import APOSTROPHES

_WORD = re.compile(rf"\w++(?:[{APOSTROPHES}]\w++)*+")
_TO_PLAIN_APOSTROPHE = str.maketrans(dict.fromkeys(APOSTROPHES, "'"))
# In posts on the pandemic, "who's" is often the World Health Organization's.
_NOT_EXPANDED = frozenset({"who's", "o'clock", "ma'am"})
_INFORMAL = frozenset({"gimme", "gonna", "gotta", "kinda", "wanna"})
_CLEAR_WITHOUT_APOSTROPHE = re.compile(
    r"(?:ai|are|ca|could|did|do|does|had|has|have|is|must|should|was|were|wo|would)n't"
    r"|(?:you|they)'(?:re|ve|ll)|(?:that|what|there)'s|(?:i|could|should|would)'ve"
)
_ENDINGS = {"ll": "will", "re": "are", "ve": "have"}


def expand_contractions(text: str) -> str:
    """`don't`, `don’t` and `dont` become `do not`, in the case they were written in."""
    return _WORD.sub(_expand_word, text)


def _expand_word(match: re.Match[str]) -> str:
    word = match[0].translate(_TO_PLAIN_APOSTROPHE)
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

    table = {"cannot": "can not"}
    for written, expansion in contractions_dict.items():
        short = written.lower()
        if ("'" in short or short in _INFORMAL) and short not in _NOT_EXPANDED:
            # One word for every negation.
            table[short] = expansion.replace("cannot", "can not")
            if _CLEAR_WITHOUT_APOSTROPHE.fullmatch(short):
                table[short.replace("'", "")] = table[short]
    return table
