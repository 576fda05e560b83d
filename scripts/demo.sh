#!/bin/sh
# Runs examples/demo with bin/omk-ci in a scratch repository, which it leaves for you to look at.
# It needs no key: the model is a script. Arguments go to `omk-ci run`.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
demo=$root/examples/demo

if "$root/scripts/install-kimi.sh" "$root/.tools" >/dev/null 2>&1; then
	export OMK_KIMI="$root/.tools/bin/kimi"
	set -- --model-script "$demo/model.yaml" "$@"
else
	echo "Kimi could not be installed (\`make tools\` says why), so this demo uses command workers."
	set -- --agent-command "$(cat "$demo/worker.sh")" "$@"
fi

scratch=$(mktemp -d "${TMPDIR:-/tmp}/omk-demo.XXXXXX")
cp -R "$demo/project/." "$scratch"
cd "$scratch"
git -c init.defaultBranch=main init -q
git add -A
git -c user.name=demo -c user.email=demo@example.invalid -c commit.gpgsign=false commit -q --no-verify -m "Start textkit"

# auto, so that it also runs where there is no Landlock.
OMK_SANDBOX=${OMK_SANDBOX:-auto} "$root/bin/omk-ci" run "$@"

echo
echo "To prove it again, with no model: cd $scratch && $root/bin/omk-ci replay"
