// A results processor, since a reporter on the command line would replace the project's own.
const { write, writeCase } = require("./journal.cjs");

module.exports = (results) => {
  for (const file of results.testResults) {
    if (file.testExecError) writeCase(file.testFilePath, [], "failed", file.testExecError.message || file.failureMessage);
    for (const test of file.testResults) {
      const status = (test.status === "passed" && !test.failing) || test.status === "failed" ? test.status : "skipped";
      writeCase(file.testFilePath, [...test.ancestorTitles, test.title], status, test.failureMessages.join("\n"));
    }
  }
  write({ end: "jest" });
  return results;
};
