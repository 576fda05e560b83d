<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="verify" time="10.000" tests="3" failures="1">
	<testsuite name="final check" tests="3" failures="1" errors="0" id="0" time="9.000" timestamp="2027-01-05T09:30:01Z">
		<properties>
			<property name="verdict" value="fail"></property>
			<property name="first cause" value="gate protected: 1 protected file changed (protected)"></property>
			<property name="run" value="20270105-093000-4f2a"></property>
		</properties>
		<testcase name="protected" classname="final check" time="0.000">
			<failure message="1 protected file changed" type="protected"><![CDATA[1 protected file changed
Makefile: a gate runs it]]></failure>
		</testcase>
		<testcase name="tests-pass: go test ./..." classname="final check" time="9.000">
			<system-out><![CDATA[42 tests passed]]></system-out>
		</testcase>
		<testcase name="tests-pass: go test ./... (2)" classname="final check" time="9.000">
			<system-out><![CDATA[42 tests passed]]></system-out>
		</testcase>
		<system-out><![CDATA[verdict: fail
first cause: gate protected: 1 protected file changed (protected)
run: 20270105-093000-4f2a
]]></system-out>
	</testsuite>
</testsuites>
