"""Rows of CSV, JSON Lines and plain text files."""

import csv
import json
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from .columns import Aliases, match_columns

DELIMITERS = ",;\t|"
MAX_LINES_ABOVE_HEADER = 30
MAX_CELL_LENGTH = 10_000_000


class InputError(ValueError):
    """A fault in a user's file or options. The message says where, and what to do."""


class Row(NamedTuple):
    line: int
    fields: dict[str, Any]


ReportFault = Callable[[str], None]


def raise_fault(message: str) -> None:
    raise InputError(message)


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
            yield from reader(file, aliases, lambda fault: report(f"{path}, {fault}"))
    except UnicodeError as error:
        raise InputError(
            f"{path} is not in {encoding.removesuffix('-sig')}. Save it as UTF-8, or name its "
            "encoding, as in --encoding cp1252 or --encoding utf-16."
        ) from error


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


def _find_header(file: TextIO, lines: list[str], aliases: Aliases) -> tuple[int, str, list[str]]:
    """The line and delimiter that give the most known column names, then the most cells."""
    candidates = [
        (index, delimiter, next(csv.reader([line], delimiter=delimiter), []))
        for index, line in enumerate(lines)
        if len(line) < MAX_CELL_LENGTH
        for delimiter in DELIMITERS
    ]
    required = next(iter(aliases))
    headers = [each for each in candidates if required in match_columns(each[2], aliases)]
    if not headers:
        widest_by_line = (
            max((cells for i, _, cells in candidates if i == index), key=len, default=[])
            for index in range(len(lines))
        )
        tabular = [cells for cells in widest_by_line if any(cells)]
        names = next((cells for cells in tabular if all(cells[:2]) and len(cells) > 1), None)
        raise _no_column(file, aliases, names or (tabular[0] if tabular else []))
    best = max(headers, key=lambda each: len(match_columns(each[2], aliases)))
    return max((each for each in headers if each[0] == best[0]), key=lambda each: len(each[2]))


def _read_table(file: TextIO, aliases: Aliases, report: ReportFault) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_LENGTH))
    top = list(islice(file, MAX_LINES_ABOVE_HEADER + 1))
    if not any(map(str.strip, top)) and len(top) <= MAX_LINES_ABOVE_HEADER:
        return
    index, delimiter, header = _find_header(file, top, aliases)
    positions = {
        field: header.index(name) for field, name in match_columns(header, aliases).items()
    }
    n_required_cells = positions[next(iter(aliases))] + 1
    is_spaced = len(header) > 1 and header[1].startswith(" ")
    reader = csv.reader(
        chain(top[index + 1 :], file), delimiter=delimiter, skipinitialspace=is_spaced, strict=True
    )
    while True:
        line = index + 2 + reader.line_num
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            last = index + 1 + reader.line_num
            place = f"line {line}" if last == line else f"lines {line} to {last}"
            report(f"{place}: not valid CSV ({error}); check the quotation marks")
            continue
        if len(header) == 1:
            # With one column, nothing says which delimiter the writer would have quoted.
            cells = [delimiter.join(cells)]
        if not any(map(str.strip, cells)) or (cells == header and len(header) > 1):
            continue
        if len(cells) < n_required_cells or any(map(str.strip, cells[len(header) :])):
            report(f"line {line}: the header has {len(header)} cells and this row {len(cells)}")
        else:
            cells += [""] * len(header)
            yield Row(line, {field: cells[position] for field, position in positions.items()})


READERS = {
    ".csv": _read_table,
    ".tsv": _read_table,
    ".jsonl": _read_json_lines,
    ".ndjson": _read_json_lines,
    ".txt": _read_lines,
}
