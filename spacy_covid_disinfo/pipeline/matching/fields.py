"""Reads a record's fields as text, whatever a spreadsheet or a data frame made of them."""

from typing import Any

import numpy


def field_text(record: dict[str, Any], key: str) -> str:
    """The field as a string; empty for a missing or blank cell, or a value that is not text."""
    value = record.get(key)
    return "" if value is None else _as_text(value).strip()


def _as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    # A list column comes back from Parquet as arrays.
    if isinstance(value, numpy.ndarray):
        return _as_text(value.tolist())
    if isinstance(value, set | frozenset):
        return _as_text(sorted(value, key=str))
    if isinstance(value, list | tuple):
        return " , ".join(text for text in map(_as_text, value) if text.strip())
    # Spreadsheets read the rating FALSE as a boolean, and an empty cell as NaN.
    if isinstance(value, int | float | numpy.bool_ | numpy.number) and value == value:
        return str(value)
    return ""
