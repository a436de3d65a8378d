import assert from "node:assert/strict";
import { after, test } from "node:test";

import { PLAYGROUND, launch } from "./browser.js";

const browser = await launch();
after(() => browser.close());

/** Opens the page as a file. The test fails if the page logs an error or asks for anything but its own files. */
async function open(t, url = PLAYGROUND, options = {}) {
  const page = await browser.newPage(options);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (request) => request.url().startsWith(new URL(".", PLAYGROUND).href) || faults.push(request.url()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  await page.locator("#verdict[data-decision]").waitFor();
  return page;
}

const decision = (page) => page.locator("#decision").textContent();
const texts = (page, selector) => page.locator(selector).allTextContents();

test("each example shows what it is there for", async (t) => {
  const page = await open(t);
  const shown = {};
  for (const example of await page.locator("#examples button").all()) {
    await example.click();
    shown[await example.textContent()] = `${await decision(page)} ${(await texts(page, "#reasons .code"))[0]}`;
  }
  assert.deepEqual(shown, {
    "Grants": "ask read-outside",
    "Read-only": "allow known-safe",
    "Preset": "allow preset",
    "Disguised push": "deny deny-rule",
    "Link to a secret": "ask secret-file",
    "Wide search": "ask secret-file",
    "sed writes": "deny git-write",
    "Substitution": "ask substitution",
    "Deep analysis": "allow known-safe",
    "Broken syntax": "deny deny-rule",
  });
});

test("typing shows segments, reasons and opaque nodes", async (t) => {
  const page = await open(t);
  await page.fill("#command", "echo é😀 | cat .env");
  assert.deepEqual(await texts(page, ".segment"), ["echo é😀", "cat .env"]);
  assert.deepEqual(await texts(page, "mark"), [".env"]);
  assert.deepEqual(await texts(page, "#ast .opaque"), []);
  await page.locator("#command").pressSequentially(" '");
  assert.deepEqual(await texts(page, "#ast .opaque"), ["opaque"]);
  await page.fill("#command", "a".repeat(10_001));
  assert.match(await page.textContent("#summary"), /up to 10000 characters/);
});

test("a bad rule is named, and mending it brings the verdict back", async (t) => {
  const page = await open(t);
  await page.fill("#deny", "cargo test");
  assert.match(await page.textContent("#summary"), /bad rule `cargo test`/);
  assert.equal(await page.isVisible("#explanation"), false);
  await page.fill("#deny", "\ufeff\r\n  Bash(cargo test:*) \r\n\r\n");
  assert.equal(await decision(page), "deny");
});

test("grants are kept and revoked from the keyboard", async (t) => {
  const page = await open(t);
  await page.locator("#examples button").last().focus();
  for (const key of ["Tab", "Enter", "Enter"]) await page.keyboard.press(key);
  assert.equal(await decision(page), "allow");
  await page.getByRole("button", { name: "Revoke bash(cargo test)" }).press("Enter");
  assert.deepEqual(await texts(page, "#offers button"), ["bash(cargo test)", "bash(cargo test:*)"]);
});

test("the link restores all that was chosen", async (t) => {
  const page = await open(t);
  await page.fill("#command", "frob 'a&b=#%+é'\nmkdir new; sh -c ls");
  await page.check("[value=edit]");
  await page.check("[value=deep]");
  await page.locator("#offers button").first().click();
  await page.click("#share");
  const shared = await open(t, page.url());
  assert.equal(await decision(shared), "allow");
  assert.equal(await shared.inputValue("#deny"), "bash(git push:*)");
  assert.deepEqual(await texts(shared, "#verdict"), await texts(page, "#verdict"));
});

test("commands and rules stay text, and hidden characters are spelt out", async (t) => {
  const markup = "<img src=x onerror=alert(1)>";
  const fields = new URLSearchParams({ command: `'${markup}' \u202e\u001b`, grant: `bash('${markup}')`, dir: "/" });
  const page = await open(t, `${PLAYGROUND}#${fields}`);
  assert.equal(await page.textContent("#highlighted"), `'${markup}' \\u{202e}\\u{1b}`);
  await page.fill("#allow", markup);
  assert.ok((await page.textContent("#summary")).includes(markup));
  assert.equal(await page.locator("img").count(), 0);
});

test("it fits a phone, in light and dark", async (t) => {
  const page = await open(t, PLAYGROUND, { viewport: { width: 320, height: 640 } });
  await page.fill("#command", `frob ${"long".repeat(60)}`);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await page.emulateMedia({ colorScheme: "dark" });
  assert.notEqual(await background(), light);
});
