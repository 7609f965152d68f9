#!/usr/bin/env bash
# Run the job on this machine: on samples/, or with the arguments of `tablemill run`.
# The results go to ./output unless --output is given.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/scripts/environment.sh"

# Google's clients double the install, so they come only when an argument needs them.
if [[ "$*" == *gs://* ]]; then
  use_environment .venv-gcp requirements.txt
else
  use_environment .venv requirements-local.txt
fi
[[ $# -gt 0 ]] || set -- "$ROOT/samples/documents"
exec tablemill run --output output "$@"
