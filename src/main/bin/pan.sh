#!/bin/sh
# Stands in for Kettle's pan.sh.
exec "$(dirname "$0")/ladle" pan "$@"
