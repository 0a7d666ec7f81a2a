"""Showing a user's mistakes without a traceback."""

from collections.abc import Iterator
from contextlib import contextmanager

import typer

from ..corpus.rows import InputError

FAILED = 2


@contextmanager
def clear_errors() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except (InputError, OSError, ImportError) as error:
        typer.echo(f"Error: {error}", err=True)
        raise SystemExit(FAILED) from error
