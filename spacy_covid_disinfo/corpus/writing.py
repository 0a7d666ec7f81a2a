"""Writing labelled rows as JSON Lines or CSV."""

import csv
import json
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, TextIO

from .rows import InputError

Rows = Iterable[dict[str, Any]]
FORMULA_STARTS = ("=", "+", "-", "@")


def write_json_lines(file: TextIO, rows: Rows, columns: Sequence[str]) -> None:
    file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def write_csv(file: TextIO, rows: Rows, columns: Sequence[str]) -> None:
    writer = csv.writer(file)
    writer.writerow(columns)
    writer.writerows([_cell(row[column]) for column in columns] for row in rows)


def _cell(value: Any) -> Any:
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False)
    # The apostrophe keeps a spreadsheet from running the text.
    if isinstance(value, str) and value.lstrip().startswith(FORMULA_STARTS):
        return f"'{value}"
    return value


WRITERS = {".jsonl": write_json_lines, ".ndjson": write_json_lines, ".csv": write_csv}


def check_output(path: Path, inputs: Iterable[Path]) -> None:
    if path.suffix.lower() not in WRITERS:
        raise InputError(f"{path}: the output's name must end in one of {', '.join(WRITERS)}.")
    if path.exists() and any(map(path.samefile, inputs)):
        raise InputError(f"{path} is also the input. Choose another name for the output.")
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file for the output.")


def write_rows(path: Path, rows: Rows, columns: Sequence[str]) -> None:
    """The file gets its name only when it is complete."""
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f"{path.name}.{os.getpid()}.part")
    try:
        with unfinished.open("w", encoding="utf-8", newline="") as file:
            WRITERS[path.suffix.lower()](file, rows, columns)
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)
