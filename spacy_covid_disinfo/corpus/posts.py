"""From rows to posts: a text and its record."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from .columns import POST_COLUMNS
from .rows import ReportFault, raise_fault, read_rows

MAX_POST_LENGTH = 1_000_000
# Half an emoji, left where a tweet was cut off. spaCy cannot store one.
LONE_SURROGATE = re.compile("[\ud800-\udfff]")


class Post(NamedTuple):
    text: str
    record: dict[str, Any]


def read_posts(
    path: Path,
    *,
    text_column: str | None = None,
    encoding: str = "utf-8-sig",
    report: ReportFault = raise_fault,
) -> Iterator[Post]:
    """In a file without an id column, posts are numbered from 1."""
    named = {"text": [text_column], "full_text": []} if text_column else {}
    aliases = {**POST_COLUMNS, **named}
    has_ids = False
    rows = read_rows(path, aliases, encoding=encoding, report=report)
    for number, (line, fields) in enumerate(rows, start=1):
        # Among real ids, a row's number could be taken for another post's id.
        has_ids = has_ids or "id" in fields
        fields = {"id": "" if has_ids else number} | fields
        urls = fields.pop("urls", None)
        if odd := [name for name, value in fields.items() if isinstance(value, list | dict)]:
            report(f"{path}, line {line}: {odd[0]} must be a string, not a list or an object")
            continue
        record: dict[str, Any] = {
            name: LONE_SURROGATE.sub("\ufffd", "" if value is None else str(value))
            for name, value in fields.items()
        }
        text = record.pop("text")
        if len(text) + len(record.get("explanation", "")) > MAX_POST_LENGTH:
            report(f"{path}, line {line}: the post has over {MAX_POST_LENGTH:,} characters")
            continue
        record["urls"] = urls.split() if isinstance(urls, str) else urls
        yield Post(text, {name: value for name, value in record.items() if value or name == "id"})
