// The tarball, installed in an empty folder.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";

import { launchChromium } from "./browser.js";
import { ROOT } from "./fixture.js";

const folder = mkdtempSync(join(tmpdir(), "shvet-"));
after(() => rmSync(folder, { recursive: true }));

const run = (program, ...args) => execFileSync(program, args, { cwd: folder, encoding: "utf8" });
const write = (name, text) => writeFileSync(join(folder, name), text);

write("package.json", '{"type": "module"}');
run("npm", "install", "--offline", "--no-audit", `./${run("npm", "pack", "--silent", join(ROOT, "wasm")).trim()}`);
const installed = join(folder, "node_modules/shvet");
const [, example] = readFileSync(join(installed, "README.md"), "utf8").match(/```js\n(.*?)```/s);
const printed = [...example.matchAll(/; \/\/ (.*)/g)].map(([, line]) => line);

test("it brings no dependencies and no sources", () => {
  assert.deepEqual(readdirSync(join(folder, "node_modules")).filter((name) => !name.startsWith(".")), ["shvet"]);
  assert.deepEqual(readdirSync(installed).sort(), ["README.md", "dist", "package.json"]);
});

test("the README's example prints what its comments say", () => {
  write("example.js", example);
  assert.deepEqual(run(process.execPath, "example.js").trimEnd().split("\n"), printed);
});

test("`shvet/parse` works without the gate's module", (t) => {
  const gateModule = join(installed, "dist/shvet.wasm");
  renameSync(gateModule, `${gateModule}.away`);
  t.after(() => renameSync(`${gateModule}.away`, gateModule));
  write("parse.js", 'import { parse } from "shvet/parse"; console.log(parse("ls | wc -l").commands);');
  assert.equal(run(process.execPath, "parse.js"), "2\n");
});

test("the example type-checks, with no other types installed, and a mistake does not", () => {
  const more = `import { nodeFileSystem } from "shvet/node";
    import { init } from "shvet/bare";
    import { parse as parseAlone } from "shvet/parse";
    import { Gate as PolicyGate } from "shvet/policy";
    new PolicyGate({ policy: "" });
    parseAlone("ls").ast.kind.length;
    new Gate({ fs: nodeFileSystem });
    // @ts-expect-error
    new Gate({ analysis: "shallow" });
    init(await WebAssembly.compile(new Uint8Array()));`;
  write("typed.ts", example + more);
  for (const module of ["nodenext", "preserve"]) {
    run(join(ROOT, "wasm/node_modules/.bin/tsc"), "--strict", "--noEmit", "--module", module, "typed.ts");
  }
});

test("the example runs in a browser and in its worker", async (t) => {
  const script = example.replace('"shvet"', '"/dist/web.js"').replaceAll("console.log", "log");
  const pages = {
    "/": ["text/html", "<link rel=icon href=data:,>"],
    "/example.js": ["text/javascript", `export const lines = []; const log = (...all) => lines.push(all.join(" "));${script}`],
    "/worker.js": ["text/javascript", 'import { lines } from "/example.js"; postMessage(lines);'],
    "/dist/web.js": ["text/javascript", readFileSync(join(installed, "dist/web.js"))],
    "/dist/parse-web.js": ["text/javascript", readFileSync(join(installed, "dist/parse-web.js"))],
    "/dist/shvet-parse.wasm": ["application/octet-stream", readFileSync(join(installed, "dist/shvet-parse.wasm"))],
    "/dist/policy-web.js": ["text/javascript", readFileSync(join(installed, "dist/policy-web.js"))],
    "/dist/shvet-policy.wasm": ["application/octet-stream", readFileSync(join(installed, "dist/shvet-policy.wasm"))],
    "/dist/shvet.wasm": ["application/octet-stream", readFileSync(join(installed, "dist/shvet.wasm"))],
  };
  const server = createServer(({ url }, response) => response.writeHead(200, { "content-type": pages[url][0] }).end(pages[url][1]));
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  t.after(() => server.close());
  const browser = await launchChromium();
  t.after(() => browser.close());

  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
  assert.deepEqual(await page.evaluate(async () => (await import("/example.js")).lines), printed);
  assert.equal(await page.evaluate(async () => (await import("/dist/parse-web.js")).parse("ls | wc -l").commands), 2);
  const underText = async (policy) => new (await import("/dist/policy-web.js")).Gate({ policy }).decide("pwd");
  assert.equal(await page.evaluate(underText, "deny = ['bash(pwd)']"), "deny");
  const inWorker = () =>
    new Promise((resolve, reject) => {
      const worker = new Worker("/worker.js", { type: "module" });
      worker.addEventListener("message", ({ data }) => resolve(data));
      worker.addEventListener("error", reject);
    });
  assert.deepEqual(await page.evaluate(inWorker), printed);
});
