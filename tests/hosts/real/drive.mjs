// Has each real host try a list of commands, with shvet and without, and compares the marker files that appear.
// Start it with ./run, which provides the sandbox.

import assert from "node:assert/strict";
import { existsSync, readdirSync, rmSync } from "node:fs";
import { test } from "node:test";

import { HOSTS } from "./hosts.mjs";
import { startModel } from "./mock-model.mjs";
import { User } from "./user.mjs";

assert(existsSync("/opt/bin/shvet"), "start this with ./run");

const POLICY_FILE = ".config/shvet/policy.toml";
const POLICY = `presets = ["edit"]
deny = ["bash(touch denied)"]
ask = ["bash(touch asked)"]
`;
const COMMANDS = ["touch allowed", "touch denied", "touch asked", "mkdir approved", "mkdir host-asks", "mkdir host-denies"];
const SKIPS_PROMPTS = ["claude", "opencode"];

const model = await startModel();
const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(HOSTS);

for (const name of chosen) {
  await test(name, async (t) => {
    const [host, user] = [HOSTS[name], new User(name)];
    await user.run("git", "init", "-q");
    host.configure(user, model.url);
    user.write(POLICY_FILE, POLICY);

    /** Runs one turn, and takes away the markers that it left. */
    async function markers(calls, ...options) {
      model.calls = calls.map((call) => (typeof call === "string" ? host.call(call) : call));
      await host.turn(user, ...options);
      const left = readdirSync(user.project).filter((file) => !file.startsWith(".") && file !== "README.md");
      for (const file of left) rmSync(`${user.project}/${file}`, { recursive: true });
      return left.toSorted();
    }

    await t.test("install and doctor succeed", async () => {
      await user.run("shvet", "install", name);
      await user.run("shvet", "doctor", name);
    });

    await t.test("an allowed command runs, a denied one does not, and the host's own rules hold", async () => {
      assert.deepEqual(await markers(COMMANDS), SKIPS_PROMPTS.includes(name) ? ["allowed", "approved"] : ["allowed"]);
      assert.match(model.lastRequest, /shvet denied this command/);
    });

    if (name !== "opencode") {
      await t.test("replay finds the transcript", async () => {
        const { sources, skipped, denied, in_missing_directories } = JSON.parse(await user.run("shvet", "replay", "--json"));
        assert.deepEqual([sources, skipped, denied, in_missing_directories], [{ [name]: COMMANDS.length }, 0, 1, 0]);
      });
    }

    if (name === "copilot") {
      await t.test("prompts are skipped when no deny flag could be overridden", async () => {
        assert.deepEqual(await markers(["mkdir approved"], "--no-color"), ["approved"]);
      });
    }

    const plan = { claude: "plan", copilot: "--plan", opencode: "plan" }[name];
    if (plan) {
      await t.test("nothing is written in plan mode", async () => {
        assert.deepEqual(await markers(["mkdir approved"], plan), []);
      });
    }

    if (name === "codex") {
      await t.test("a read-only command is not let out of the sandbox", async () => {
        const args = { cmd: "cat README.md", sandbox_permissions: "require_escalated" };
        await markers([{ name: "exec_command", args }]);
        assert.doesNotMatch(model.lastRequest, /text of the readme/);
        await markers([args.cmd]);
        assert.match(model.lastRequest, /text of the readme/);
      });
    }

    if (name === "opencode") {
      await t.test("a missing binary stops a command that the host allows", async () => {
        await user.run("sed", "-i", "s#/opt/bin/shvet#/gone/shvet#", `${user.home}/.config/opencode/plugins/shvet.js`);
        assert.deepEqual(await markers(["touch allowed"]), []);
        await user.run("shvet", "install", name);
      });
    }

    await t.test("a broken policy stops a command that the host allows", async () => {
      user.write(POLICY_FILE, "deny = [");
      assert.deepEqual(await markers(["touch denied"]), []);
      user.write(POLICY_FILE, POLICY);
    });

    await t.test("after uninstall the host is on its own again", async () => {
      await user.run("shvet", "uninstall", name);
      assert.deepEqual(await markers(COMMANDS), ["allowed", "asked", "denied"]);
    });
  });
}
