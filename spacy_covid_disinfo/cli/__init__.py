"""The `covid-disinfo` command."""

import typer

from .annotate import annotate
from .merge import merge_annotations

app = typer.Typer(
    help="Analyse COVID-19 disinformation.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(annotate)
app.command()(merge_annotations)
