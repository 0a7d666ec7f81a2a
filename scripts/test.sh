#!/usr/bin/env bash
# Makes its own environment, then lints, type-checks and tests. Arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/.."

[ -d .venv-test ] || python3 -m venv .venv-test
source .venv-test/bin/activate
pip install --quiet torch==2.13.0 --editable ".[train,dev]"

ruff check .
ruff format --check .
mypy
pytest "$@"
