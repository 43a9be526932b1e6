#!/bin/sh
# Stands in for Kettle's kitchen.sh.
exec "$(dirname "$0")/ladle" kitchen "$@"
