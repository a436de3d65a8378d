// Saves pictures of the playground in a directory: `node wasm/test/screenshots.js DIR`. light.png is docs/playground.png.

import { join } from "node:path";

import { PLAYGROUND, launchChromium } from "./browser.js";

const SHOTS = [
  { name: "light", colorScheme: "light", width: 1180, example: "Grants" },
  { name: "dark", colorScheme: "dark", width: 1180, example: "Broken syntax" },
  { name: "phone", colorScheme: "light", width: 360, example: "Link to a secret" },
];

const browser = await launchChromium();
for (const { name, colorScheme, width, example } of SHOTS) {
  const page = await browser.newPage({ colorScheme, viewport: { width, height: 800 } });
  await page.goto(PLAYGROUND);
  await page.getByRole("button", { name: example, exact: true }).click();
  await page.mouse.move(0, 0);
  await page.screenshot({ path: join(process.argv[2], `${name}.png`), fullPage: true });
}
await browser.close();
