#!/usr/bin/env bash
# Becomes `$PROGRAM $COMMAND FLAGS -- $OPERAND`. The flags come from variables, so no input is ever script text:
#   OMK_FLAG_RUN_ID=x     --run-id=x
#   OMK_LINES_GATE=a\nb   --gate=a --gate=b
#   OMK_SWITCH_DIRTY=true --dirty=true
# OPERAND_GLOBS holds more operands, one path or glob a line.
# Empty values are left out. omk-ci checks the rest.
set -euo pipefail

read -ra args <<<"$COMMAND"
for name in ${!OMK_FLAG_*} ${!OMK_LINES_*} ${!OMK_SWITCH_*}; do
	value=${!name}
	unset "$name"
	[[ -n $value ]] || continue
	flag=--$(tr 'A-Z_' 'a-z-' <<<"${name#OMK_*_}")
	case $name in
	OMK_LINES_*)
		while IFS= read -r line; do
			[[ $line != *[![:space:]]* ]] || args+=("$flag=${line%$'\r'}")
		done <<<"$value"
		;;
	OMK_SWITCH_*) [[ $value == false ]] || args+=("$flag=$value") ;;
	*) args+=("$flag=$value") ;;
	esac
done
[[ -z ${OPERAND:-}${OPERAND_GLOBS:-} ]] || args+=(-- ${OPERAND:+"$OPERAND"})
IFS=$'\r\n'
# shellcheck disable=SC2206 # split at line ends only, and expanded as globs
args+=(${OPERAND_GLOBS:-})
[[ -z ${INSTALLED_KIMI:-} ]] || export OMK_KIMI=$INSTALLED_KIMI

# A cancelled job signals only this process, so omk-ci must be it.
exec "$PROGRAM" "${args[@]}"
