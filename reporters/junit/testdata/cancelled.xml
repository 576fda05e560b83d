<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="login" time="50.000" tests="6" errors="1">
	<testsuite name="omk-ci run" tests="1" failures="0" errors="1" id="0" time="0.000" timestamp="2027-01-05T09:30:00Z">
		<properties>
			<property name="verdict" value="cancelled"></property>
			<property name="first cause" value="the run was cancelled"></property>
			<property name="modes" value="🔍 Deep audit (deepaudit)"></property>
			<property name="run" value="20270105-093000-4f2a"></property>
			<property name="replay" value="omk-ci replay run.tar.zst --digest 5d41402abc4b2a76b9719d911017c592a3f1c0de7be84b6f0c2d9e8a7b6c5d4e"></property>
		</properties>
		<testcase name="verdict" classname="omk-ci run" time="0.000">
			<error message="the run was cancelled"><![CDATA[the run was cancelled]]></error>
		</testcase>
		<system-out><![CDATA[verdict: cancelled
first cause: the run was cancelled
modes: 🔍 Deep audit (deepaudit)
run: 20270105-093000-4f2a
replay: omk-ci replay run.tar.zst --digest 5d41402abc4b2a76b9719d911017c592a3f1c0de7be84b6f0c2d9e8a7b6c5d4e
]]></system-out>
	</testsuite>
	<testsuite name="schema" tests="1" failures="0" errors="0" id="1" skipped="1" time="0.000" timestamp="2027-01-05T09:30:00Z">
		<testcase name="task" classname="schema" time="0.000">
			<skipped message="done"><![CDATA[done]]></skipped>
		</testcase>
	</testsuite>
	<testsuite name="hashing" tests="1" failures="0" errors="0" id="2" time="46.000" timestamp="2027-01-05T09:30:02Z">
		<testcase name="tests-pass: go test ./..." classname="hashing" time="9.000">
			<system-out><![CDATA[42 tests passed]]></system-out>
		</testcase>
	</testsuite>
	<testsuite name="sessions" tests="1" failures="0" errors="0" id="3" skipped="1" time="48.000" timestamp="2027-01-05T09:30:02Z">
		<properties>
			<property name="task modes" value="🔍 Deep audit (deepaudit)"></property>
		</properties>
		<testcase name="task" classname="sessions" time="0.000">
			<skipped message="cancelled"><![CDATA[cancelled]]></skipped>
		</testcase>
	</testsuite>
	<testsuite name="handlers" tests="1" failures="0" errors="0" id="4" skipped="1" time="0.000" timestamp="2027-01-05T09:30:00Z">
		<testcase name="task" classname="handlers" time="0.000">
			<skipped message="pending"><![CDATA[pending]]></skipped>
		</testcase>
	</testsuite>
	<testsuite name="docs" tests="1" failures="0" errors="0" id="5" skipped="1" time="0.000" timestamp="2027-01-05T09:30:00Z">
		<testcase name="task" classname="docs" time="0.000">
			<skipped message="pending"><![CDATA[pending]]></skipped>
		</testcase>
	</testsuite>
</testsuites>
