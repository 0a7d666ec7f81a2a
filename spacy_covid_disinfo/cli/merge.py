"""`covid-disinfo merge-annotations`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from ..corpus.rows import InputError
from ..corpus.writing import check_output, write_rows
from ..training.annotations import (
    agreement,
    annotator_quality,
    keep_reliable,
    merge_labels,
    read_annotations,
)
from .annotate import Encoding
from .errors import clear_errors

Pairs = list[str] | None


def _pairs(values: Pairs, option: str) -> dict[str, str]:
    for value in values or ():
        if "=" not in value:
            raise InputError(f"{option} takes NAME=VALUE, not {value!r}.")
    return dict(value.split("=", 1) for value in values or ())


def merge_annotations(
    file: Annotated[
        Path,
        typer.Argument(exists=True, dir_okay=False, help="id, annotator, label and confidence."),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="A .jsonl or .csv file.")],
    drop: Annotated[Pairs, typer.Option(help="An annotator to leave out.")] = None,
    drop_weakest: Annotated[int, typer.Option(min=0, help="Leave out this many more.")] = 0,
    confidence_above: Annotated[
        float | None, typer.Option(help="Keep annotations with a higher confidence.")
    ] = None,
    threshold: Annotated[Pairs, typer.Option(help="ANNOTATOR=N: their own such limit.")] = None,
    rename: Annotated[Pairs, typer.Option(help="OLD=NEW: respell or join labels.")] = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Merge several annotators' labels into one a text, and print how well they agree."""
    with clear_errors():
        check_output(output, [file])
        try:
            thresholds = {name: float(n) for name, n in _pairs(threshold, "--threshold").items()}
        except ValueError as error:
            raise InputError(f"--threshold takes ANNOTATOR=NUMBER: {error}") from error
        annotations = read_annotations(file, _pairs(rename, "--rename"), encoding)
        kept, dropped = keep_reliable(
            annotations,
            drop=drop or (),
            drop_weakest=drop_weakest,
            confidence_above=confidence_above,
            thresholds=thresholds,
        )
        texts = {each.id: each.text for each in annotations if each.text}
        columns = ["id", *(["text"] if texts else []), "category"]
        rows = (
            {"id": key, "text": texts.get(key, ""), "category": label}
            for key, label in merge_labels(kept).items()
        )
        write_rows(output, ({column: row[column] for column in columns} for row in rows), columns)
    summary = {
        "all": agreement(annotations),
        "kept": agreement(kept),
        "dropped_annotators": dropped,
        "annotator_quality": annotator_quality(annotations),
    }
    typer.echo(json.dumps(summary, indent=2))
