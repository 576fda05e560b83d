<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="login" time="96.000" tests="6" failures="1">
	<testsuite name="schema" tests="1" failures="0" errors="0" id="0" skipped="1" time="0.000" timestamp="2027-01-05T09:30:00Z">
		<properties>
			<property name="verdict" value="fail"></property>
			<property name="first cause" value="task sessions, gate tests-pass: go test ./...: 1 of 42 tests failed (gate)"></property>
			<property name="modes" value="🔍 Deep audit (deepaudit)"></property>
			<property name="run" value="20270105-093000-4f2a"></property>
			<property name="replay" value="omk-ci replay run.tar.zst --digest 5d41402abc4b2a76b9719d911017c592a3f1c0de7be84b6f0c2d9e8a7b6c5d4e"></property>
		</properties>
		<testcase name="task" classname="schema" time="0.000">
			<skipped message="done"><![CDATA[done]]></skipped>
		</testcase>
		<system-out><![CDATA[verdict: fail
first cause: task sessions, gate tests-pass: go test ./...: 1 of 42 tests failed (gate)
modes: 🔍 Deep audit (deepaudit)
run: 20270105-093000-4f2a
replay: omk-ci replay run.tar.zst --digest 5d41402abc4b2a76b9719d911017c592a3f1c0de7be84b6f0c2d9e8a7b6c5d4e
]]></system-out>
	</testsuite>
	<testsuite name="hashing" tests="1" failures="0" errors="0" id="1" time="46.000" timestamp="2027-01-05T09:30:02Z">
		<testcase name="tests-pass: go test ./..." classname="hashing" time="9.000">
			<system-out><![CDATA[42 tests passed]]></system-out>
		</testcase>
	</testsuite>
	<testsuite name="sessions" tests="2" failures="1" errors="0" id="2" time="93.000" timestamp="2027-01-05T09:30:02Z">
		<properties>
			<property name="task modes" value="🔍 Deep audit (deepaudit)"></property>
		</properties>
		<testcase name="diff-nonempty" classname="sessions" time="0.000">
			<system-out><![CDATA[1 file changed]]></system-out>
		</testcase>
		<testcase name="tests-pass: go test ./..." classname="sessions" time="9.000">
			<failure message="1 of 42 tests failed" type="gate"><![CDATA[1 of 42 tests failed
auth/session_test.go:31: TestExpiry: an expired session was accepted

end of logs/red.log:
--- FAIL: TestExpiry (0.00s)
    session_test.go:31: an expired session was accepted
FAIL
FAIL	shop/auth	0.398s]]></failure>
		</testcase>
	</testsuite>
	<testsuite name="handlers" tests="1" failures="0" errors="0" id="3" skipped="1" time="0.000" timestamp="2027-01-05T09:30:00Z">
		<testcase name="task" classname="handlers" time="0.000">
			<skipped message="skipped"><![CDATA[skipped]]></skipped>
		</testcase>
	</testsuite>
	<testsuite name="docs" tests="1" failures="0" errors="0" id="4" time="31.000" timestamp="2027-01-05T09:30:49Z">
		<testcase name="file-exists: docs/login.md" classname="docs" time="0.000">
			<system-out><![CDATA[it exists]]></system-out>
		</testcase>
	</testsuite>
</testsuites>
