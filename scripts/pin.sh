#!/usr/bin/env bash
# Pin pyproject.toml's dependencies for every platform. Pins that still fit are kept; pass --upgrade to renew them.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

compile=(uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --no-header --no-annotate)
"${compile[@]}" --all-extras --output-file requirements.txt "$@"
"${compile[@]}" --all-extras --output-file requirements-dev.txt --group dev --constraint requirements.txt "$@"
"${compile[@]}" --extra pandas --extra serve --output-file requirements-local.txt --constraint requirements.txt "$@"
