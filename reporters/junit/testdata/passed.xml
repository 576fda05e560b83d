<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="login" time="182.000" tests="9">
	<testsuite name="schema" tests="1" failures="0" errors="0" id="0" skipped="1" time="0.000" timestamp="2027-01-05T09:30:00Z">
		<properties>
			<property name="verdict" value="pass"></property>
			<property name="note" value="no gate went from red to green"></property>
			<property name="scripted model" value="its replies came from a file"></property>
			<property name="not sandboxed" value="workers and gates could reach whatever the user can"></property>
			<property name="ignored tasks" value="left out of the verdict: docs"></property>
			<property name="edited tests" value="auth/session_test.go"></property>
			<property name="modes" value="⚡ ULTRAWORK, 🔍 Deep audit (deepaudit)"></property>
			<property name="run" value="20270105-093000-4f2a"></property>
			<property name="replay" value="omk-ci replay run.tar.zst --digest 5d41402abc4b2a76b9719d911017c592a3f1c0de7be84b6f0c2d9e8a7b6c5d4e"></property>
		</properties>
		<testcase name="task" classname="schema" time="0.000">
			<skipped message="done"><![CDATA[done]]></skipped>
		</testcase>
		<system-out><![CDATA[verdict: pass
note: no gate went from red to green
scripted model: its replies came from a file
not sandboxed: workers and gates could reach whatever the user can
ignored tasks: left out of the verdict: docs
edited tests: auth/session_test.go
modes: ⚡ ULTRAWORK, 🔍 Deep audit (deepaudit)
run: 20270105-093000-4f2a
replay: omk-ci replay run.tar.zst --digest 5d41402abc4b2a76b9719d911017c592a3f1c0de7be84b6f0c2d9e8a7b6c5d4e
]]></system-out>
	</testsuite>
	<testsuite name="hashing" tests="1" failures="0" errors="0" id="1" time="46.000" timestamp="2027-01-05T09:30:02Z">
		<testcase name="tests-pass: go test ./..." classname="hashing" time="9.000">
			<system-out><![CDATA[42 tests passed]]></system-out>
		</testcase>
	</testsuite>
	<testsuite name="sessions" tests="2" failures="0" errors="0" id="2" time="93.000" timestamp="2027-01-05T09:30:02Z">
		<properties>
			<property name="task modes" value="🔍 Deep audit (deepaudit)"></property>
		</properties>
		<testcase name="tests-pass: go test ./..." classname="sessions" time="9.000">
			<system-out><![CDATA[42 tests passed]]></system-out>
		</testcase>
		<testcase name="command-pass: make lint | tee lint.txt" classname="sessions" time="3.000">
			<system-out><![CDATA[exit 0 (exit code only)]]></system-out>
		</testcase>
	</testsuite>
	<testsuite name="handlers" tests="1" failures="0" errors="0" id="3" time="54.000" timestamp="2027-01-05T09:31:36Z">
		<testcase name="tests-pass: go test ./..." classname="handlers" time="9.000">
			<system-out><![CDATA[42 tests passed]]></system-out>
		</testcase>
	</testsuite>
	<testsuite name="docs" tests="1" failures="0" errors="0" id="4" skipped="1" time="31.000" timestamp="2027-01-05T09:30:49Z">
		<testcase name="file-exists: docs/login.md" classname="docs" time="0.000">
			<skipped message="ignored: docs/login.md does not exist" type="gate"><![CDATA[docs/login.md does not exist]]></skipped>
		</testcase>
	</testsuite>
	<testsuite name="final check" tests="3" failures="0" errors="0" id="5" time="30.000" timestamp="2027-01-05T09:32:31Z">
		<testcase name="tests-pass: go test ./..." classname="final check" time="9.000">
			<system-out><![CDATA[42 tests passed]]></system-out>
		</testcase>
		<testcase name="command-pass: make lint | tee lint.txt" classname="final check" time="3.000">
			<system-out><![CDATA[exit 0 (exit code only)]]></system-out>
		</testcase>
		<testcase name="review" classname="final check" time="17.000">
			<system-out><![CDATA[approved]]></system-out>
		</testcase>
	</testsuite>
</testsuites>
