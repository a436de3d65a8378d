#!/usr/bin/env node
// `npx shvet`, which starts the native command. A hook does not come this way.

import { nativeCommand } from "./native-command.js";

const { spawn } = process.getBuiltinModule("node:child_process");
const { signals } = process.getBuiltinModule("node:os").constants;

function fail({ message }: Error): never {
  console.error(`error: cannot start shvet: ${message}`);
  process.exit(2);
}

try {
  const child = spawn(nativeCommand(), process.argv.slice(2), { stdio: "inherit" });
  for (const signal of ["SIGHUP", "SIGINT", "SIGTERM"] as const) process.on(signal, () => child.kill(signal));
  child.on("error", fail);
  child.on("exit", (status, signal) => process.exit(signal ? 128 + signals[signal] : status));
} catch (error) {
  fail(error as Error);
}
