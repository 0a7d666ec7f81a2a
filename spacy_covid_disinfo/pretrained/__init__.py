"""The shipped pipelines, and finding weights by name or path."""

from pathlib import Path
from typing import Any

from spacy.util import load_config

SHIPPED = {"accurate": Path(__file__).parent / "accurate"}


def _pipeline_folder(pretrained: str | Path) -> Path:
    folder = SHIPPED.get(str(pretrained), Path(pretrained))
    if not (folder / "config.cfg").is_file():
        raise FileNotFoundError(
            f"No model {str(pretrained)!r}: give a shipped one ({', '.join(SHIPPED)}) or the "
            "folder of a saved pipeline, which holds config.cfg."
        )
    return folder


def find_component(pretrained: str | Path, factory: str) -> tuple[Path, dict[str, Any]]:
    """The folder and the config block of the first component that `factory` made."""
    folder = _pipeline_folder(pretrained)
    components = load_config(folder / "config.cfg", interpolate=True)["components"]
    for name, block in components.items():
        if block.get("factory") == factory:
            return folder / name, block
    raise FileNotFoundError(f"The pipeline in {folder} has no {factory} component.")
