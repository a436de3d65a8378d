#!/usr/bin/env node
// Starts the native command, from the package that npm chose for this machine. A hook does not come this way.

import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { constants } from "node:os";

const name = `shvet-${process.platform}-${process.arch}`;

/** @param {string} cause */
function fail(cause) {
  console.error(`error: cannot start shvet: ${cause}`);
  return process.exit(2);
}

function program() {
  try {
    return createRequire(import.meta.url).resolve(`${name}/shvet`);
  } catch {
    return fail(`the package ${name} is missing; it is an optional dependency, for Linux and macOS on x64 and arm64`);
  }
}

const child = spawn(program(), process.argv.slice(2), { stdio: "inherit" });
for (const signal of /** @type {const} */ (["SIGHUP", "SIGINT", "SIGTERM"])) process.on(signal, () => child.kill(signal));
child.on("error", (error) => fail(error.message));
child.on("exit", (status, signal) => process.exit(signal ? 128 + constants.signals[signal] : status));
