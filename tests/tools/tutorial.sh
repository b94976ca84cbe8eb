#!/bin/sh
# The commands of docs/tutorial.md work, and print what it says.
# shellcheck source=tests/tools/prelude
. "$(dirname "$0")/prelude"

cp "$root/docs/heat.f90" .
PATH=$(dirname "$hpfc"):$PATH python3 "$root/tests/tools/tutorial.py" "$root/docs/tutorial.md"
