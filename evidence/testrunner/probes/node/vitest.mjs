import journal from "./journal.cjs";

function writeTask(task, file, titles) {
  const errors = (task.result?.errors ?? []).map((error) => error.stack || error.message).join("\n");
  const status = { pass: task.fails ? "skipped" : "passed", fail: "failed" }[task.result?.state] ?? "skipped";
  if (!task.tasks || errors) journal.writeCase(file, titles, status, errors, 0, Boolean(task.tasks));
  for (const inner of task.tasks ?? []) writeTask(inner, file, [...titles, inner.name]);
}

export default class {
  // Vitest calls this up to version 3, and onTestRunEnd from version 3 on.
  onFinished(files = []) {
    if (this.written) return;
    this.written = true;
    for (const file of files) writeTask(file, file.filepath, []);
    journal.write({ end: "vitest" });
  }

  onTestRunEnd(modules) {
    this.onFinished(modules.map((module) => module.task));
  }
}
