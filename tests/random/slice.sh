#!/bin/sh
# The first random programs. compare.py runs any others.
exec python3 -B "$(dirname "$0")/compare.py" "$1" --count 30 --no-shrink
