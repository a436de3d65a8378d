// Starts the Chromium that $CHROMIUM names, or the one on PATH.

import { execFileSync } from "node:child_process";

import { chromium } from "playwright-core";

export const PLAYGROUND = new URL("../dist/playground/index.html", import.meta.url).href;

export function launch() {
  const executablePath = process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
