"""The `doc._` attributes that the components read and write."""

import warnings
from typing import Any

from spacy.tokens import Doc

_claimed: set[str] = set()


def claim_extensions(*names: str) -> None:
    """Register `doc._.record` and `names`, keeping any definition that is already there."""
    for name in ("record", *names):
        if not Doc.has_extension(name):
            Doc.set_extension(name, default={} if name == "record" else None)
        elif name not in _claimed and name != "record":
            warnings.warn(_clash_message(name), stacklevel=3)
        _claimed.add(name)


def _clash_message(name: str) -> str:
    _, method, getter, _ = Doc.get_extension(name)
    outcome = (
        f"it keeps giving that code's value, and ours is in doc.user_data[{_key(name)!r}]"
        if method or getter
        else "both write to it, and the component that runs last wins"
    )
    return f"doc._.{name} was registered outside spacy_covid_disinfo: {outcome}."


def _key(name: str) -> Any:
    return ("._.", name, None, None)


# These use spaCy's storage directly: it is faster than `doc._`, and it never
# runs a setter or getter that another package registered under our name.
def set_value(doc: Doc, name: str, value: Any) -> None:
    doc.user_data[_key(name)] = value


def get_value(doc: Doc, name: str) -> Any:
    return doc.user_data.get(_key(name))


def record_of(doc: Doc) -> dict[str, Any]:
    """What is known about the Doc beside its text; empty when nothing is."""
    record = get_value(doc, "record")
    if record is None:
        return {}
    if not isinstance(record, dict):
        raise TypeError(f"doc._.record must be a dict, not {type(record).__name__}: {record!r}")
    return record
