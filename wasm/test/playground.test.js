import assert from "node:assert/strict";
import { after, test } from "node:test";

import { PLAYGROUND, launchChromium, launchFirefox } from "./browser.js";

const PHONE = { viewport: { width: 320, height: 640 } };

const browsers = { Chromium: await launchChromium(), Firefox: await launchFirefox() };
after(() => Promise.all(Object.values(browsers).map((browser) => browser.close())));

/** Runs a test in each browser. It gets a function that opens the page. */
function inEachBrowser(title, body) {
  for (const [name, browser] of Object.entries(browsers)) {
    test(`${title}, in ${name}`, (t) => body((url, options) => openIn(browser, t, url, options)));
  }
}

/** Opens the page as a file. The test fails if the page logs an error or asks for anything but its own files. */
async function openIn(browser, t, url = PLAYGROUND, options = {}) {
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

inEachBrowser("each example shows what it is there for", async (open) => {
  const page = await open();
  const shown = {};
  for (const example of await page.locator("#examples button").all()) {
    await example.click();
    shown[await example.textContent()] = `${await decision(page)} ${(await texts(page, "#reasons .code"))[0]}`;
  }
  assert.deepEqual(shown, {
    "Grants": "ask read-outside",
    "Read-only": "allow known-safe",
    "Presets": "allow preset",
    "Lost work": "ask loses-work",
    "Force push": "ask rewrites-remote",
    "Piped download": "ask runs-download",
    "Disguised push": "deny deny-rule",
    "Link to a secret": "ask secret-file",
    "Wide search": "ask secret-file",
    "sed writes": "deny git-write",
    "Substitution": "ask substitution",
    "Deep analysis": "allow known-safe",
    "Broken syntax": "deny deny-rule",
  });
});

inEachBrowser("typing shows segments, reasons and opaque nodes", async (open) => {
  const page = await open();
  await page.fill("#command", "echo é😀 | cat .env");
  assert.deepEqual(await texts(page, ".segment"), ["echo é😀", "cat .env"]);
  assert.deepEqual(await texts(page, "mark"), [".env"]);
  assert.deepEqual(await texts(page, "#ast .opaque"), []);
  await page.locator("#command").pressSequentially(" '");
  assert.deepEqual(await texts(page, "#ast .opaque"), ["opaque"]);
  await page.fill("#command", "a".repeat(10_001));
  assert.match(await page.textContent("#summary"), /up to 10000 characters/);
});

inEachBrowser("a bad rule is named, and mending it brings the verdict back", async (open) => {
  const page = await open();
  await page.fill("#deny", "cargo test");
  assert.match(await page.textContent("#summary"), /bad rule `cargo test`/);
  assert.match(await page.textContent("#deny-notes"), /bad rule `cargo test`/);
  assert.equal(await page.isVisible("#explanation"), false);
  await page.fill("#deny", "\ufeff\r\n  Bash(cargo test:*) \r\n\r\n");
  assert.equal(await decision(page), "deny");
});

inEachBrowser("grants are kept and revoked from the keyboard", async (open) => {
  const page = await open();
  await page.locator("#examples button").last().focus();
  for (const key of ["Tab", "Enter", "Enter"]) await page.keyboard.press(key);
  assert.equal(await decision(page), "allow");
  await page.getByRole("button", { name: "Revoke bash(cargo test)" }).press("Enter");
  assert.deepEqual(await texts(page, "#offers button"), ["bash(cargo test)", "bash(cargo test:*)"]);
});

inEachBrowser("the link restores all that was chosen", async (open) => {
  const page = await open();
  await page.fill("#command", "frob 'a&b=#%+é'\nmkdir new; sh -c ls");
  await page.check("[value=edit]");
  await page.check("[value=deep]");
  await page.locator("#offers button").first().click();
  await page.click("#share");
  const shared = await open(page.url());
  assert.equal(await decision(shared), "allow");
  assert.equal(await shared.inputValue("#deny"), "bash(git push:*)");
  assert.deepEqual(await texts(shared, "#verdict"), await texts(page, "#verdict"));
});

inEachBrowser("commands and rules stay text, and hidden characters are spelt out", async (open) => {
  const markup = "<img src=x onerror=alert(1)>";
  const fields = new URLSearchParams({ command: `'${markup}' \u202e\u001b`, grant: `bash('${markup}')`, dir: "/" });
  const page = await open(`${PLAYGROUND}#${fields}`);
  assert.equal(await page.textContent("#highlighted"), `'${markup}' \\u{202e}\\u{1b}`);
  await page.fill("#allow", markup);
  assert.ok((await page.textContent("#summary")).includes(markup));
  assert.equal(await page.locator("img").count(), 0);
});

inEachBrowser("it fits a phone", async (open) => {
  const page = await open(PLAYGROUND, PHONE);
  await page.fill("#command", `frob ${"long".repeat(60)}`);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= document.documentElement.clientWidth));
});

// Playwright cannot switch the colours of an unpatched Firefox.
test("it follows the system's colours", async (t) => {
  const page = await openIn(browsers.Chromium, t);
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await page.emulateMedia({ colorScheme: "dark" });
  assert.notEqual(await background(), light);
});

inEachBrowser("examples explain themselves, and a hazard needs a person", async (open) => {
  const page = await open();
  const choose = (name) => page.getByRole("button", { name, exact: true }).click();
  await choose("Link to a secret");
  assert.match(await page.textContent("#about"), /is a link to \.env/);
  await choose("Force push");
  assert.equal(await page.isVisible("#person"), true);
  await choose("Broken syntax");
  assert.match(await page.textContent("#summary"), /syntax is broken/);
  assert.equal(await page.isVisible("#person"), false);
  await page.fill("#command", "ls");
  assert.equal(await page.textContent("#about"), "");
});

inEachBrowser("what was typed comes back after any number of examples", async (open) => {
  const page = await open();
  assert.equal(await page.isVisible("#undo"), false);
  await page.fill("#ask", "bash(make:*)");
  for (const index of [1, 2]) await page.locator("#examples button").nth(index).click();
  await page.click("#undo");
  assert.equal(await page.inputValue("#ask"), "bash(make:*)");
  assert.equal(await page.isVisible("#undo"), false);
});

inEachBrowser("a double click keeps or revokes one grant", async (open) => {
  const page = await open(`${PLAYGROUND}#command=frob;grob;drob`);
  // Firefox counts a driver's clicks by the clock, so the count is given here.
  async function doubleClickFirst(selector) {
    for (const detail of [1, 2]) await page.locator(selector).first().dispatchEvent("click", { detail });
  }
  for (const kept of [1, 2]) {
    await doubleClickFirst("#offers button");
    assert.equal(await page.locator("#grants li").count(), kept);
  }
  await doubleClickFirst("#grants button");
  assert.equal(await page.locator("#grants li").count(), 1);
});

inEachBrowser("on a phone a field stays put while one types, and its warning is beside it", async (open) => {
  const page = await open(PLAYGROUND, PHONE);
  const deny = page.locator("#deny");
  await deny.fill("");
  await deny.evaluate((field) => field.scrollIntoView({ block: "center" }));
  const { y } = await deny.boundingBox();
  for (const [typed, note] of [["bash(rm", /bad rule/], [" -rf;*)", /mistyped `:\*`/]]) {
    await deny.pressSequentially(typed);
    assert.match(await page.textContent("#deny-notes"), note);
    assert.ok(Math.abs((await deny.boundingBox()).y - y) < 2);
  }
});

inEachBrowser("a missing command is marked, and a long one stays in sight", async (open) => {
  const page = await open();
  await page.fill("#command", "ls &&");
  assert.ok((await page.locator("mark").boundingBox()).width > 0);

  await page.fill("#command", "ls\n".repeat(8));
  assert.ok(await page.locator("#command").evaluate((box) => box.scrollHeight <= box.clientHeight + 1));

  await page.fill("#command", `${"ls;".repeat(3300)} )`);
  const [box, opaque] = [await page.locator("#ast").boundingBox(), await page.locator("#ast .opaque").boundingBox()];
  assert.ok(opaque.y >= box.y && opaque.y + opaque.height <= box.y + box.height);
  await page.fill("#command", "ls;".repeat(3300));
  assert.ok((await page.locator("li").count()) < 300);
  assert.equal(await page.locator("textarea:not([autocorrect=off])").count(), 0);
});
