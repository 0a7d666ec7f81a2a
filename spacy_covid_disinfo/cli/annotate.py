"""`covid-disinfo annotate`."""

import codecs
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer
from tqdm import tqdm

from .. import load
from ..corpus.annotating import annotate_posts, output_columns
from ..corpus.posts import read_posts
from ..corpus.rows import InputError
from ..corpus.writing import check_output, write_json_lines, write_rows
from .errors import clear_errors

SAMPLE = Path(__file__).parents[1] / "sample.csv"
SOME_ROWS_FAILED = 1


def codec_name(encoding: str) -> str:
    try:
        name = codecs.lookup(encoding).name
    except LookupError as error:
        raise typer.BadParameter(str(error)) from error
    return "utf-8-sig" if name == "utf-8" else name


Encoding = Annotated[str, typer.Option(callback=codec_name, help="The input's encoding.")]


def annotate(
    file: Annotated[
        Path | None,
        typer.Argument(exists=True, dir_okay=False, help="A .csv, .tsv, .jsonl or .txt file."),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="A .jsonl or .csv file; else JSON Lines are printed."),
    ] = None,
    model: Annotated[str, typer.Option(help="A shipped model or a saved pipeline.")] = "accurate",
    text_column: Annotated[str | None, typer.Option(help="The column with the posts.")] = None,
    encoding: Encoding = "utf-8",
    sample: Annotated[bool, typer.Option("--sample", help="Label the bundled sample.")] = False,
) -> None:
    """Give every post in a file its category, topics and other labels."""
    n_labelled = n_faults = 0

    def report(fault: str) -> None:
        nonlocal n_faults
        n_faults += 1
        tqdm.write(f"Skipped {fault}", file=sys.stderr)

    def counted(rows: Iterator[dict[str, Any]]) -> Iterator[dict[str, Any]]:
        nonlocal n_labelled
        for row in tqdm(rows, unit=" posts", disable=None):
            n_labelled += 1
            yield row

    with clear_errors():
        if sample == (file is not None):
            raise InputError("Give either a file to label or --sample.")
        file = file or SAMPLE
        if output:
            check_output(output, [file])
        nlp = load(model)
        posts = read_posts(file, text_column=text_column, encoding=encoding, report=report)
        rows = counted(annotate_posts(nlp, posts))
        if output:
            write_rows(output, rows, output_columns(nlp))
        else:
            sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
            write_json_lines(sys.stdout, rows, output_columns(nlp))
    typer.echo(f"Posts written: {n_labelled:,}. Rows skipped: {n_faults:,}.", err=True)
    if n_faults:
        raise typer.Exit(SOME_ROWS_FAILED)
