"""Splitting the lines of a CSV or TSV file into cells."""

import csv
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

DELIMITERS = ",;\t|"
MAX_CELL_LENGTH = 10_000_000


class Header(NamedTuple):
    names: list[str]
    delimiter: str
    last_line: int


def header_candidates(lines: list[str]) -> Iterator[Header]:
    """Each line as a header, from the top, with the delimiter that gives most cells first."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_LENGTH))
    for start in range(len(lines)):
        readings = []
        for delimiter in DELIMITERS:
            reader = csv.reader(lines[start:], delimiter=delimiter)
            try:
                readings.append(Header(next(reader), delimiter, start + reader.line_num))
            except csv.Error:  # a cell past the limit, which is reported when its row is read
                continue
        yield from sorted(readings, key=lambda header: -len(header.names))


def likeliest_names(candidates: list[Header]) -> list[str]:
    """For an error message: the first line with two filled cells, else the first with one."""
    filled = [[name for name in header.names if name.strip()] for header in candidates]
    return max(filled, key=lambda names: min(len(names), 2), default=[])


def read_cells(
    lines: Iterable[str], header: Header, report: Callable[[str], None]
) -> Iterator[tuple[int, list[str]]]:
    """The rows below the header, each with the number of its first line."""
    consumed: list[str] = []

    def remember(line: str) -> str:
        consumed.append(line)
        return line

    is_spaced = len(header.names) > 1 and header.names[1].startswith(" ")
    reader = csv.reader(
        map(remember, lines), delimiter=header.delimiter, skipinitialspace=is_spaced, strict=True
    )
    while True:
        first = header.last_line + reader.line_num + 1
        consumed.clear()
        cells, fault = [], None
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            fault = error
        if (fault or len(consumed) > 1) and (rows := _as_unquoted_tsv(consumed, header)):
            yield from enumerate(rows, start=first)
        elif fault:
            last = first + len(consumed) - 1
            place = f"line {first}" if last == first else f"lines {first} to {last}"
            report(f"{place}: not valid CSV ({fault}); check the quotation marks")
        else:
            # With one column, nothing says which delimiter the writer would have quoted.
            yield first, cells if len(header.names) > 1 else [header.delimiter.join(cells)]


def _as_unquoted_tsv(lines: list[str], header: Header) -> list[list[str]]:
    """Most programs write TSV without quoting, so a post's own quotation mark opens nothing."""
    rows = [line.rstrip("\r\n").split("\t") for line in lines]
    are_whole = all(len(cells) == len(header.names) for cells in rows if cells != [""])
    return rows if header.delimiter == "\t" and are_whole else []
