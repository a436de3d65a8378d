// Starts the browsers that $CHROMIUM and $FIREFOX name, or those on PATH.

import { execFileSync } from "node:child_process";

import { chromium, firefox } from "playwright-core";

export const PLAYGROUND = new URL("../dist/playground/index.html", import.meta.url).href;

const onPath = (program) => execFileSync("sh", ["-c", `command -v ${program}`], { encoding: "utf8" }).trim();

export function launchChromium() {
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath("chromium"), args: ["--disable-gpu", "--disable-quic"] });
}

/** This channel drives an unpatched Firefox, over WebDriver BiDi. */
export function launchFirefox() {
  return firefox.launch({ channel: "moz-firefox", executablePath: process.env.FIREFOX ?? onPath("firefox-esr") });
}
