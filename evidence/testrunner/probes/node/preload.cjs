// Runs first in every node process, and adds omk-ci's reporter if the process is a test runner.
const { existsSync, realpathSync } = require("node:fs");
const { join } = require("node:path");
const { write } = require("./journal.cjs");

const args = process.argv.slice(2);
const runnerPid = process.env.OMK_CI_IN_TESTS;
const count = (list, flag) => list.filter((arg) => arg === flag || arg.startsWith(flag + "=")).length;

// A unit that exits 0 must have written its end. One that fails needs no second complaint.
function begin(unit) {
  write({ begin: unit });
  process.on("exit", (code) => code && write({ end: unit }));
}

function addReporter(runner, flags) {
  if (new RegExp("@IDLE@").test(` ${runner} ${args.join(" ")} `)) return;
  process.env.OMK_CI_IN_TESTS = process.pid;
  begin(runner);
  const dashes = process.argv.indexOf("--");
  process.argv.splice(dashes < 0 ? process.argv.length : dashes, 0, ...flags);
}

// Node has read its own flags by now, so it has to start again.
function restartWithReporter() {
  const given = [...(process.env.NODE_OPTIONS ?? "").split(" "), ...process.execArgv];
  const flags = [`--test-reporter=${join(__dirname, "node-test.cjs")}`, "--test-reporter-destination=stdout"];
  if (!count(given, "--test-reporter")) flags.push("--test-reporter=spec");
  if (!count(given, "--test-reporter-destination")) flags.push("--test-reporter-destination=stdout");
  const env = { ...process.env, OMK_CI_IN_TESTS: process.pid };
  const argv = [...flags, ...process.execArgv, ...process.argv.slice(1)];
  process.exit(require("node:child_process").spawnSync(process.execPath, argv, { env, stdio: "inherit" }).status ?? 1);
}

// node --test takes a file's exit code 0 for a pass, however early it comes.
function watchTestFile() {
  const file = process.argv[1];
  process.env.OMK_CI_IN_TESTS = "file";
  if (count(process.execArgv, "--test-force-exit")) return;
  begin(file);
  process.once("beforeExit", () => write({ end: file }));
}

function start() {
  if (runnerPid === String(process.ppid) && process.execArgv.includes("--test")) {
    process.env.OMK_CI_IN_TESTS = "node-test";
    return;
  }
  if (runnerPid === "node-test" && process.env.NODE_TEST_CONTEXT) return watchTestFile();
  if (runnerPid) return;
  if (process.execArgv.includes("--test")) return restartWithReporter();
  const script = existsSync(process.argv[1] ?? "") ? realpathSync(process.argv[1]) : "";
  if (/\/jest(-cli)?\/bin\/jest\.js$/.test(script)) {
    addReporter("jest", [`--testResultsProcessor=${join(__dirname, "jest.cjs")}`]);
  } else if (/\/vitest\/vitest\.mjs$/.test(script)) {
    const usual = count(args, "--reporter") ? [] : ["--reporter=default"];
    addReporter("vitest", [...usual, `--reporter=${join(__dirname, "vitest.mjs")}`]);
  }
}

if (require("node:worker_threads").isMainThread) start();
