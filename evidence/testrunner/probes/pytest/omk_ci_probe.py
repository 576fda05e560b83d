"""A pytest plugin that appends each result to a journal for omk-ci."""

import json
import os
import re
import tempfile

import pytest

REPORTS = os.path.join(os.path.dirname(__file__), "reports")


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config, args):
    """Starts ahead of any code of the project, and takes back the JUnit file that stands in for this plugin."""
    args[:] = [arg for arg in args if not str(arg).startswith("--junitxml=" + REPORTS)]
    idle = re.search("@IDLE@", " %s " % " ".join(map(str, args)))
    if not idle and not os.environ.get("OMK_CI_IN_TESTS"):
        os.environ["OMK_CI_IN_TESTS"] = str(os.getpid())
        early_config.pluginmanager.register(Journal(str(early_config.rootpath)))


class Journal:
    def __init__(self, root):
        self.root = root
        self.reports = {}
        self.interrupted = False
        self.file = os.fdopen(tempfile.mkstemp(".out", dir=REPORTS)[0], "w")
        self.write(begin="pytest")

    def write(self, **entry):
        print(json.dumps(entry), file=self.file, flush=True)

    def case(self, nodeid, **more):
        suite, _, name = nodeid.partition("::")
        parent, bracket, _ = name.partition("[")
        file = os.path.join(self.root, suite)
        return dict(suite=file, name=name, parent=parent, generated=bool(bracket), file=file, dir=os.getcwd(), **more)

    def failure(self, report):
        crash = getattr(report.longrepr, "reprcrash", None)
        return "%s\n%s" % (crash.message[:1000] if crash else "", report.longreprtext[-3000:])

    def pytest_collectreport(self, report):
        if report.failed:
            self.write(case=self.case(report.nodeid, status="failed", message=self.failure(report)))

    def pytest_runtest_logstart(self, nodeid):
        self.write(start=self.case(nodeid))

    def pytest_runtest_logreport(self, report):
        self.reports.setdefault(report.nodeid, []).append(report)

    def pytest_runtest_logfinish(self, nodeid, location):
        reports = self.reports.pop(nodeid, [])
        failed = [report for report in reports if report.failed]
        if failed:
            result = dict(status="failed", message=self.failure(failed[0]), line=(location[1] or 0) + 1)
        elif any(report.when == "call" and report.passed for report in reports):
            result = dict(status="passed")
        else:
            result = dict(status="skipped")
        self.write(case=self.case(nodeid, **result))

    def pytest_keyboard_interrupt(self):
        """Also called for pytest.exit, which can choose the exit code 0."""
        self.interrupted = True

    def pytest_sessionfinish(self, exitstatus):
        if exitstatus != 0 or not self.interrupted:
            self.write(end="pytest")

    def pytest_unconfigure(self):
        self.file.close()
