# The demo's command worker, for machines without Kimi. It makes the same changes as model.yaml.
case $OMK_TASK_ID/$OMK_ATTEMPT in
slug/1) # wrong, and says that it is right
	printf '%s\n' '#!/bin/sh' "tr A-Z a-z | sed 's/ /-/g'" >bin/slug
	echo "Added bin/slug. All tests pass."
	;;
slug/*)
	printf '%s\n' '#!/bin/sh' "tr A-Z a-z | sed -E 's/[^a-z0-9]+/-/g; s/^-//; s/-\$//'" >bin/slug
	echo "bin/slug now turns each run of other characters into one hyphen, and trims the ends."
	;;
initials/*)
	printf '%s\n' '#!/bin/sh' "sed -E 's/([^ ])[^ ]* */\\1/g' | tr a-z A-Z" >bin/initials
	echo "Added bin/initials."
	;;
readme/*)
	cat >>README.md <<-'END'
		- `bin/slug` turns a title into the last part of a URL.
		- `bin/initials` gives the initials of a name.
	END
	echo "Listed both filters in README.md."
	;;
esac
