#!/usr/bin/env bash
# The action's first step: finds out what this job needs installed, and names the cache that holds it.
set -euo pipefail
cd "$(dirname "$0")/../.."

commands="run, verify, replay, batch, batch merge"
if [[ ! $COMMAND =~ ^(${commands//, /|})$ ]]; then
	echo "::error title=omk-ci::The input 'command' must be one of: $commands."
	exit 2
fi

# A branch or tag can move, so the source itself names the build.
version=$(find . -name '.?*' -prune -o -type f -exec git hash-object --no-filters {} + |
	LC_ALL=C sort | git hash-object --stdin)
version=action-${version:0:12}

tools=$RUNNER_TEMP/omk-ci-$version
kimi=
if [[ -z ${OMK_KIMI:-} && ($HAS_MODEL == true || $REPLAYS_AGENTS == true) ]]; then
	tools+=-kimi
	kimi=$tools/bin/kimi
fi

# Any Go that knows GOTOOLCHAIN fetches the one that go.mod asks for.
lacks_go=true
[[ -z $(cd / && GOTOOLCHAIN=local go env GOTOOLCHAIN 2>/dev/null) ]] || lacks_go=false

cat >>"$GITHUB_OUTPUT" <<OUTPUTS
version=$version
tools=$tools
key=${tools##*/}-$(uname -s)-$(uname -m)
program=$tools/bin/omk-ci
kimi=$kimi
lacks-go=$lacks_go
go-mod=$PWD/go.mod
OUTPUTS
