#!/bin/sh
# Usage: install-kimi.sh DIR
# Installs the pinned Kimi Code as DIR/bin/kimi. Node and ripgrep go beside it, unless PATH has
# ones that will do. To use it, put DIR/bin on PATH or set OMK_KIMI=DIR/bin/kimi.
set -eu
kimi=2.12.0
node=26.10.0
ripgrep=15.2.0

mkdir -p "${1:?usage: install-kimi.sh DIR}"
dir=$(cd "$1" && pwd)
PATH=$dir/bin:$PATH

node_will_do() {
	command -v npm && [ "$(node -p 'parseInt(process.versions.node)')" -ge "${node%%.*}" ]
}

set --
node_will_do >/dev/null 2>&1 || set -- "$@" "nodejs=$node"
command -v rg >/dev/null || set -- "$@" "ripgrep=$ripgrep"
if [ $# -gt 0 ]; then
	"$(dirname "$0")/conda-install.sh" "$dir" "$@"
	hash -r
fi

if ! grep -qs "\"version\": \"$kimi\"" "$dir/lib/node_modules/@moonshot-ai/kimi-code/package.json"; then
	npm install --global --prefix "$dir" --ignore-scripts --no-audit --no-fund --no-update-notifier \
		--loglevel=error "@moonshot-ai/kimi-code@$kimi" >&2
fi
