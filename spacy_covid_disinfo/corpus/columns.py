"""The usual names of the columns that we read."""

import re
from collections.abc import Iterable, Mapping, Sequence

Aliases = Mapping[str, Sequence[str]]

# Where a table has several of a field's names, the first wins.
POST_COLUMNS: Aliases = {
    "text": (
        *("full text", "text", "tweet", "tweet text", "claim"),
        *("what did you fact check", "content", "message", "post"),
    ),
    "id": ("id str", "id", "tweet id", "post id"),
    "explanation": ("explanation",),
    "origin": ("origin", "who said posted it"),
    "rating": ("rating", "final rating"),
    "page_text": ("page text",),
    "urls": ("urls",),
}


def plain_name(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", name.casefold()))


def match_columns(names: Iterable[str], aliases: Aliases) -> dict[str, str]:
    """Map each field to its column, ignoring case, spacing and punctuation."""
    columns = {plain_name(name): name for name in reversed(list(names))}
    return {
        field: columns[alias]
        for field, field_aliases in aliases.items()
        for alias in map(plain_name, reversed(field_aliases))
        if alias in columns
    }
