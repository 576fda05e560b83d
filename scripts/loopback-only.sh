#!/bin/sh
# Usage: loopback-only.sh COMMAND...
# Runs the command in a new network namespace that has only loopback.
set -eu
as_root=
[ "$(id -u)" = 0 ] || as_root=--map-root-user
exec unshare $as_root --net sh -c 'ip link set lo up && exec "$@"' sh "$@"
