#!/bin/sh
# Usage: conda-install.sh DIR PACKAGE...
# Installs conda-forge packages into DIR, with their programs in DIR/bin.
set -eu
dir=$1
shift

conda=$(command -v micromamba || command -v mamba || command -v conda) || {
	echo "cannot install $*: there is no micromamba, mamba or conda on PATH" >&2
	exit 1
}
# These make any folder an environment, also one that npm has installed into.
mkdir -p "$dir/conda-meta"
touch "$dir/conda-meta/history"
"$conda" install --yes --quiet --prefix "$(cd "$dir" && pwd)" --override-channels -c conda-forge "$@" >&2
