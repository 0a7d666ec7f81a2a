"""Rows of CSV, JSON Lines and plain text files."""

import json
import re
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from .columns import Aliases, match_columns
from .delimited import header_candidates, likeliest_names, read_cells

MAX_LINES_ABOVE_HEADER = 30


class InputError(ValueError):
    """A fault in a user's file or options. The message says where, and what to do."""


class Row(NamedTuple):
    line: int
    fields: dict[str, Any]


ReportFault = Callable[[str], None]


def raise_fault(message: str) -> None:
    raise InputError(message)


def _as_cell(value: Any, place: str) -> str:
    """A label or a name as one string, however a tool exported it: `["a"]`, `false`, `12.0`."""
    if isinstance(value, list) and len(value) < 2:
        value = value[0] if value else None
    if isinstance(value, list | dict):
        raise InputError(f"{place}: expected one value, not {value}.")
    return "" if value is None else re.sub(r"^(\d+)\.0$", r"\1", str(value).strip())


def read_rows(
    path: Path, aliases: Aliases, *, encoding: str = "utf-8-sig", report: ReportFault = raise_fault
) -> Iterator[Row]:
    """The fields named in `aliases`, the first of which is required. Empty rows are skipped.

    A broken row goes to `report`; a file that cannot be read at all raises `InputError`.
    """
    reader = READERS.get(path.suffix.lower())
    if reader is None:
        raise InputError(f"{path}: the name must end in one of {', '.join(READERS)}.")
    try:
        with path.open(encoding=encoding, newline="") as file:
            for row in reader(file, aliases, lambda fault: report(f"{path}, {fault}")):
                if full_text := row.fields.pop("full_text", None):
                    row.fields["text"] = full_text
                yield row
    except UnicodeError as error:
        raise InputError(
            f"{path} is not in {encoding.removesuffix('-sig')}. Save it as UTF-8 or, for a "
            "covid-disinfo command, name its encoding, as in --encoding cp1252."
        ) from error


def read_label_rows(path: Path, aliases: Aliases, encoding: str = "utf-8-sig") -> Iterator[Row]:
    """`read_rows` with each field as one string. A column that the row lacks stays out."""
    for line, fields in read_rows(path, aliases, encoding=encoding):
        place = f"{path}, line {line}"
        yield Row(line, {name: _as_cell(value, place) for name, value in fields.items()})


def _no_column(file: TextIO, aliases: Aliases, names: list[str]) -> InputError:
    field, wanted = next(iter(aliases.items()))
    way_out = "Rename it, or name it with --text-column." if field == "text" else "Rename it."
    found = [name[:40] for name in names[:40]]
    return InputError(
        f"{file.name}: no {field} column. Looked for {list(wanted)} and found {found}. {way_out}"
    )


def _read_lines(file: TextIO, aliases: Aliases, report: ReportFault) -> Iterator[Row]:
    for number, line in enumerate(file, start=1):
        if line.strip():
            yield Row(number, {"text": line.rstrip("\r\n")})


def _read_json_lines(file: TextIO, aliases: Aliases, report: ReportFault) -> Iterator[Row]:
    required = next(iter(aliases))
    columns_of = lru_cache(maxsize=64)(partial(match_columns, aliases=aliases))
    unmatched_keys: list[str] | None = None
    has_rows = False
    for number, line in enumerate(file, start=1):
        if not line.strip():
            continue
        try:
            # Numbers stay as they are written, so that a long id keeps its digits.
            value = json.loads(line, parse_int=str, parse_float=str, parse_constant=lambda _: None)
        except (ValueError, RecursionError) as error:
            report(f"line {number}: not valid JSON ({getattr(error, 'msg', 'nested too deeply')})")
            continue
        if not isinstance(value, dict):
            report(f"line {number}: expected a JSON object, one a line")
        elif required in (columns := columns_of(tuple(value))):
            has_rows = True
            yield Row(number, {field: value[key] for field, key in columns.items()})
        else:
            unmatched_keys = list(value)
            if not has_rows and number > MAX_LINES_ABOVE_HEADER:
                break
            report(f"line {number}: no {required} field")
    if unmatched_keys is not None and not has_rows:
        raise _no_column(file, aliases, unmatched_keys)


def _read_table(file: TextIO, aliases: Aliases, report: ReportFault) -> Iterator[Row]:
    required = next(iter(aliases))
    top = list(islice(file, MAX_LINES_ABOVE_HEADER + 1))
    if not any(map(str.strip, top)) and len(top) <= MAX_LINES_ABOVE_HEADER:
        return
    candidates = list(header_candidates(top))
    header = next((c for c in candidates if required in match_columns(c.names, aliases)), None)
    if header is None:
        raise _no_column(file, aliases, likeliest_names(candidates))
    columns = match_columns(header.names, aliases)
    positions = {field: header.names.index(name) for field, name in columns.items()}
    width = len(header.names)
    for line, cells in read_cells(chain(top[header.last_line :], file), header, report):
        if not any(map(str.strip, cells)) or (cells == header.names and width > 1):
            continue
        if len(cells) <= positions[required] or any(map(str.strip, cells[width:])):
            report(f"line {line}: the header has {width} cells and this row {len(cells)}")
        else:
            cells += [""] * width
            yield Row(line, {field: cells[position] for field, position in positions.items()})


READERS = {
    ".csv": _read_table,
    ".tsv": _read_table,
    ".jsonl": _read_json_lines,
    ".ndjson": _read_json_lines,
    ".txt": _read_lines,
}
