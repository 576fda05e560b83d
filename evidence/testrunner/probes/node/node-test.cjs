// A reporter for node --test that prints nothing.
const { readFileSync } = require("node:fs");
const { resolve } = require("node:path");
const { write, writeCase } = require("./journal.cjs");

// A script of bare assertions is a test by its exit code.
function isScript(file) {
  const text = readFileSync(file, "utf8");
  return /\b(assert|throw)\b/.test(text) && !text.includes("node:test");
}

module.exports = async function* (events) {
  write({ begin: "node --test" });
  const titles = [];
  const filesWithNoTest = [];
  let cases = 0;
  for await (const { type, data } of events) {
    if (type === "test:start") titles.splice(data.nesting, Infinity, data.name);
    if (type !== "test:pass" && type !== "test:fail") continue;
    const status = data.skip || data.todo ? "skipped" : type === "test:fail" ? "failed" : data.expectFailure ? "skipped" : "passed";
    const error = data.details.error;
    // Node passes off a file in which no test ran as a test of its own.
    const wholeFile = data.nesting === 0 && resolve(data.name) === data.file;
    const group = wholeFile || data.details.type === "suite";
    if (wholeFile && status === "passed") filesWithNoTest.push(data.file);
    if (group && (status !== "failed" || error.failureType === "subtestsFailed")) continue;
    const names = wholeFile ? [] : [...titles.slice(0, data.nesting), data.name];
    writeCase(data.file ?? "", names, status, String(error?.cause?.stack ?? error?.message), data.line, group);
    cases++;
  }
  // Beside named tests, such a file is more likely their helper.
  if (!cases) for (const file of filesWithNoTest.filter(isScript)) writeCase(file, [], "passed");
  write({ end: "node --test" });
};
