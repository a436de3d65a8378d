// A throwaway user: a home, one git project in it, and programs run there.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export class User {
  constructor(name) {
    this.home = `/home/${name}`;
    this.project = `${this.home}/project`;
    this.env = { HOME: this.home, PATH: process.env.PATH, SHELL: "/bin/bash" };
    this.write("project/README.md", "text of the readme\n");
  }

  /** Writes text as it is, and anything else as JSON, to a path under the home. */
  write(path, content) {
    const file = join(this.home, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, typeof content === "string" ? content : JSON.stringify(content, null, 2));
  }

  start(program, ...args) {
    const options = { cwd: this.project, env: this.env, stdio: ["ignore", "pipe", "pipe"], timeout: 120_000 };
    return spawn(program, args, { ...options, killSignal: "SIGKILL" });
  }

  /** Runs a program to its end and returns all that it printed. Throws if it fails. */
  async run(program, ...args) {
    const child = this.start(program, ...args);
    let output = "";
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (output += chunk));
    const [status] = await once(child, "close");
    if (status !== 0) throw new Error(`${program} ended with ${status}:\n${output}`);
    return output;
  }
}
