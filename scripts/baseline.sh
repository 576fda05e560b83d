#!/usr/bin/env bash
# What `make bench` times omk-ci against: the script that one would write instead.
#
#   baseline.sh REPOSITORY TASKS JOBS WORKER GATE
#
# Each task gets a fresh worktree of the merged tip, runs WORKER and GATE there with OMK_TASK_ID set,
# and is merged. There is no sandbox, clean copy, final check or archive. It works in a clone, and needs flock.
set -euo pipefail
repository=$1 tasks=$2 jobs=$3
export worker=$4 gate=$5

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
git clone --quiet --shared --template= --config gc.auto=0 --config maintenance.auto=false \
	--config user.name=baseline --config user.email=baseline@localhost "$repository" "$work/merged"
cd "$work/merged"
base=$(git rev-parse HEAD)

task() {
	export OMK_TASK_ID=t$1
	local tree=../$OMK_TASK_ID
	# Git's list of worktrees is not safe to change in parallel. Writing and deleting their files is.
	flock ../list.lock git worktree add --quiet --no-checkout -b "$OMK_TASK_ID" "$tree"
	(
		cd "$tree"
		git reset --quiet --hard
		eval "$worker"
		eval "$gate"
		git add --all
		git commit --quiet --message "$OMK_TASK_ID"
	)
	flock ../merge.lock git merge --quiet --no-edit "$OMK_TASK_ID"
	rm -rf "$tree"
	flock ../list.lock git worktree remove "$tree"
}
export -f task

seq "$tasks" | xargs -n 1 -P "$jobs" bash -ec 'task "$0"'
test "$(git diff --name-only "$base" | wc -l)" -eq "$tasks"
