#!/usr/bin/env bash
# Puts into $TOOLS what the cache did not: omk-ci, and Kimi if $KIMI is set. The job's PATH stays as it is,
# so the project's gates keep their own Go and Node.
set -euo pipefail
cd "$(dirname "$0")/../.."

if [[ ! -x $TOOLS/bin/omk-ci ]]; then
	# The job's settings are meant for the project.
	env -u GOOS -u GOARCH -u GOEXPERIMENT GOFLAGS=-buildvcs=false GOWORK=off GOTOOLCHAIN=auto CGO_ENABLED=0 \
		go build -ldflags "-s -w -X main.stampedVersion=$VERSION" -o "$TOOLS/bin/omk-ci" ./cmd/omk-ci
fi
if [[ -n $KIMI ]]; then
	scripts/install-kimi.sh "$TOOLS"
fi
