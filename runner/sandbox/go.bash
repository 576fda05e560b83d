#!/usr/bin/env bash
# Stands in for go. If a read-only module cache has all that a build needs, the build reads it where it lies.
set +eu
PATH=${PATH//"${0%/go}:"/}

# This one refuses links in place of modules. Go unpacks them again when it needs them.
[[ "$1 $2" == "mod verify" ]] && find "$HOME/go/pkg/mod" -type l -name '*@*' -delete 2>/dev/null

[[ $1 =~ ^(build|test|vet)$ && $2 != -C* && -z $GOMODCACHE$GOOS$GOARCH && $GOFLAGS != *-exec* ]] || exec go "$@"

# A test may run a go that downloads, so it gets the box's own cache back.
own="sh -c 'unset GOMODCACHE; exec \"\$@\"' sh"
args=("$1")
[[ $1 == test ]] && args+=(-exec "$own")
previous=
for arg in "${@:2}"; do
	[[ $previous == -exec ]] && arg="$own $arg"
	[[ $arg == -exec=* ]] && arg="-exec=$own ${arg#-exec=}"
	args+=("$arg") previous=$arg
done

IFS=: read -ra caches <<<"$OMK_CI_GO_MODULES"
for cache in "${caches[@]}"; do
	GOMODCACHE=$cache GOPROXY=off go "$1" -n "${args[@]:1}" &>/dev/null || continue
	# Go notes versions in the cache. It does as well without, but complains.
	{ GOMODCACHE=$cache go "${args[@]}" 2>&1 >&3 3>&- | grep -av --line-buffered '^go: writing stat cache: ' >&2; } 3>&1
	exit "${PIPESTATUS[0]}"
done
exec go "$@"
