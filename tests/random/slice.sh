#!/bin/sh
# The first random programs. compare.py runs any others.
exec python3 -B "$(dirname "$0")/compare.py" "$1" --count 8 --no-shrink
