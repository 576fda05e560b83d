#!/bin/sh
# Usage: run.sh NAME...
# Each line of tests/NAME.cases is INPUT|OUTPUT for bin/NAME. The results also go to junit.xml.
status=0
exec 3>junit.xml
echo '<testsuite name="textkit">' >&3
for name; do
	line=0
	while IFS='|' read -r input want; do
		line=$((line + 1))
		got=$(printf '%s\n' "$input" | sh "bin/$name")
		if [ "$got" = "$want" ]; then
			echo "ok   $name: $input"
			failure=
		else
			echo "FAIL $name: '$input' gave '$got', not '$want'"
			failure='<failure message="wrong output"/>'
			status=1
		fi
		echo "<testcase classname=\"$name\" name=\"line $line\">$failure</testcase>" >&3
	done <"tests/$name.cases"
done
echo '</testsuite>' >&3
exit $status
