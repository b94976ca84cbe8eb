#!/bin/sh
# A few random programs. The C is compiled at -O1, which is several times quicker.
exec python3 -B "$(dirname "$0")/compare.py" "$1" --count 8 --flags=-O1 --no-shrink
