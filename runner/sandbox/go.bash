#!/usr/bin/env bash
# Stands in for go. If a read-only module cache has all that a build needs, the build reads it where it lies.
PATH=${PATH//"${0%/go}:"/}
[[ $1 =~ ^(build|test|vet)$ && $2 != -C* && -z $GOMODCACHE$GOOS$GOARCH && $GOFLAGS != *-exec* ]] || exec go "$@"

# A test may run a go that downloads, so it gets the box's own cache back.
own='env -u GOMODCACHE'
args=()
[[ $1 == test ]] && args=(-exec "$own")
previous=
for arg in "${@:2}"; do
	[[ $previous == -exec ]] && arg="$own $arg"
	args+=("${arg/#-exec=/-exec=$own }") previous=$arg
done

IFS=: read -ra caches <<<"$OMK_CI_GO_MODULES"
for cache in "${caches[@]}"; do
	GOMODCACHE=$cache GOPROXY=off go "$1" -n "${args[@]}" &>/dev/null || continue
	export GOMODCACHE=$cache
	[[ $1 == build ]] || exec go "$1" "${args[@]}"
	# A build notes the project's own version in the cache. It does as well without, but complains.
	{ go build "${args[@]}" 2>&1 >&3 | sed '/^go: writing stat cache: /d' >&2; } 3>&1
	exit "${PIPESTATUS[0]}"
done
exec go "$@"
