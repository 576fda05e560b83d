// Appends this process's results to a journal for omk-ci.
const { appendFileSync } = require("node:fs");
const { join } = require("node:path");

// Vitest loads a second copy of this module, which must arrive at the same name.
const journal = join(__dirname, "reports", `${process.pid}-${performance.timeOrigin}.out`);

exports.write = (entry) => appendFileSync(journal, JSON.stringify(entry) + "\n");

// titles runs from the outermost group to the test, and is empty for a file that failed as a whole.
// A test that fails as it was expected to is "skipped": it shows nothing to work.
exports.writeCase = (file, titles, status, message = "", line = 0, group = false) =>
  exports.write({
    case: {
      suite: file,
      name: titles.join(" > "),
      parent: titles.slice(0, -1).join(" > "),
      title: titles[titles.length - 1],
      message: status === "failed" ? message.slice(0, 4096) : "",
      file,
      line,
      status,
      group,
    },
  });
