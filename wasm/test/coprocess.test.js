import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";

import { ROOT } from "./fixture.js";
import { binary, home, workspace } from "./native.js";

const EXAMPLE = join(ROOT, "examples/coprocess.py");

test("the Python example gets each answer before it sends the next command", () => {
  const python = execFileSync("python3", ["-c", "import sys; print(sys.executable, end='')"], { encoding: "utf8" });
  const options = { cwd: workspace, env: { HOME: home, PATH: dirname(binary) }, encoding: "utf8", timeout: 60_000 };
  const output = execFileSync(python, [EXAMPLE, "cat résumé.txt\nls", "cat .env", "git -C . push"], options);
  assert.equal(output, "allow\nask\ndeny\n");
});

test("the manual shows that example", () => {
  assert.ok(readFileSync(join(ROOT, "docs/embedding.md"), "utf8").includes(readFileSync(EXAMPLE, "utf8")));
});
