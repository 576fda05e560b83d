<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="login" time="0.200" tests="1" errors="1">
	<testsuite name="omk-ci run" tests="1" failures="0" errors="1" id="0" time="0.000" timestamp="2027-01-05T09:30:00Z">
		<properties>
			<property name="verdict" value="error"></property>
			<property name="first cause" value="KIMI_API_KEY is not set (preflight)"></property>
			<property name="run" value="20270105-093000-4f2a"></property>
			<property name="replay" value="omk-ci replay run.tar.zst --digest 5d41402abc4b2a76b9719d911017c592a3f1c0de7be84b6f0c2d9e8a7b6c5d4e"></property>
		</properties>
		<testcase name="verdict" classname="omk-ci run" time="0.000">
			<error message="KIMI_API_KEY is not set" type="preflight"><![CDATA[KIMI_API_KEY is not set (preflight)]]></error>
		</testcase>
		<system-out><![CDATA[verdict: error
first cause: KIMI_API_KEY is not set (preflight)
run: 20270105-093000-4f2a
replay: omk-ci replay run.tar.zst --digest 5d41402abc4b2a76b9719d911017c592a3f1c0de7be84b6f0c2d9e8a7b6c5d4e
]]></system-out>
	</testsuite>
</testsuites>
