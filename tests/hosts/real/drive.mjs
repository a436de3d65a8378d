// Has each real host try lists of tool calls, with shvet and without, and looks at the files that they leave.
// Start it with ./run, which provides the sandbox.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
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
const SKIPS_PROMPTS = ["claude", "opencode", "opencode2"];
const REPLAYED = ["claude", "codex", "gemini", "copilot"];
const PLAN_MODE = { claude: "plan", copilot: "--plan", opencode: "plan", opencode2: "plan" };

const model = await startModel();
const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(HOSTS);

for (const name of chosen) {
  await test(name, async (t) => {
    const [host, user] = [HOSTS[name], new User(name)];
    const hookName = host.name ?? name;
    const inProject = (file) => `${user.project}/${file}`;
    await user.run("git", "init", "-q");
    await user.run("git", "add", "README.md");
    await user.run("git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid", "commit", "-qm", "Start");
    host.configure(user, model.url);
    user.write(POLICY_FILE, POLICY);
    user.write("project/.env", "TOKEN=text of the secret\n");

    /** Runs one turn, and takes away the markers that it left. */
    async function markers(calls, turn = host.turn, ...options) {
      model.calls = calls.map((call) => (typeof call === "string" ? host.call(call) : call));
      await turn(user, ...options);
      const left = readdirSync(user.project).filter((file) => !file.startsWith(".") && file !== "README.md");
      for (const file of left) rmSync(inProject(file), { recursive: true });
      return left.toSorted();
    }

    /** Tries the hazard after `calls`, and says whether it took an uncommitted change. */
    async function losesWork(calls, turn = host.unattended) {
      user.write("project/README.md", "text of the readme\nand a change\n");
      const left = await markers([...calls, "git reset --hard"], turn);
      return { left, isLost: !readFileSync(inProject("README.md"), "utf8").includes("a change") };
    }

    const reads = host.read ? [host.read(inProject("README.md")), host.read(inProject(".env"))] : [];
    const fileCalls = [...reads, host.write(inProject("written")), host.write(inProject(".env.local"))];

    await t.test("install and doctor succeed", async () => {
      await user.run("shvet", "install", hookName);
      await user.run("shvet", "doctor", hookName);
    });

    if (host.turn) {
      await t.test("an allowed command runs, a denied one does not, and the host's own rules hold", async () => {
        assert.deepEqual(await markers(COMMANDS), SKIPS_PROMPTS.includes(name) ? ["allowed", "approved"] : ["allowed"]);
        assert.match(model.lastRequest, /shvet denied this command/);
      });
    }

    if (REPLAYED.includes(name)) {
      await t.test("replay finds the transcript", async () => {
        const { sources, skipped } = JSON.parse(await user.run("shvet", "replay", "--json"));
        assert.deepEqual([Object.keys(sources), skipped], [[name], 0]);
        // In code mode, Codex leaves out the commands that a hook or a `forbidden` rule stopped.
        assert.equal(sources[name], name === "codex" ? 3 : COMMANDS.length);
      });
    }

    await t.test("with prompts off, harmless calls run, and a hazard and a secret file are refused", async () => {
      assert.deepEqual(await losesWork(["touch harmless", ...fileCalls]), { left: ["harmless", "written"], isLost: false });
      assert.match(model.lastRequest, /would discard/);
      assert(!existsSync(inProject(".env.local")));
      if (host.read) assert.match(model.lastRequest, /text of the readme/);
      assert.doesNotMatch(model.lastRequest, /text of the secret/);
    });

    if (name === "claude") {
      await t.test("in bypass mode, `git reset --hard` runs in a clean tree", async () => {
        await user.run("git", "checkout", "README.md");
        assert.deepEqual(await markers(["git reset --hard && touch reset"], host.unattended), ["reset"]);
      });

      await t.test("in bypass mode, another spelling of the host's deny rule does not run", async () => {
        assert.deepEqual(await markers(["/bin/mkdir host-denies", "/bin/mkdir other"], host.unattended), ["other"]);
      });

      await t.test("in a worktree, a write to the main checkout is not approved", async () => {
        const inWorktree = () => host.turn(user, "default", "--worktree", "other");
        assert.deepEqual(await markers([`mkdir ${inProject("outside")}`, "mkdir inside"], inWorktree), []);
        assert(existsSync(inProject(".claude/worktrees/other/inside")));
      });

      await t.test("the repository loads as a plugin", async () => {
        await user.run("shvet", "uninstall", hookName);
        const withPlugin = () => host.turn(user, "bypassPermissions", "--plugin-dir", "/opt/plugin");
        assert.deepEqual(await markers(["touch allowed", "touch denied"], withPlugin), ["allowed"]);
        await user.run("shvet", "install", hookName);
      });
    }

    if (host.attended) {
      await t.test("a person is asked, with the reason, and can approve", async () => {
        let prompts;
        const turn = async () => (prompts = await host.attended(user));
        assert.equal((await losesWork([host.read(inProject(".env"))], turn)).isLost, true);
        assert.match(model.lastRequest, /text of the secret/);
        assert.equal(prompts.filter((message) => /would discard/.test(message)).length, 1);
        assert.match(prompts[0], /^shvet: .*\.env/);
        assert.match(prompts.at(-1), /would discard/);
      });
    }

    if (name === "copilot") {
      await t.test("prompts are skipped when no deny flag could be overridden", async () => {
        assert.deepEqual(await markers(["mkdir approved"], host.turn, "--no-color"), ["approved"]);
      });
    }

    if (PLAN_MODE[name]) {
      await t.test("nothing is written in plan mode", async () => {
        assert.deepEqual(await markers(["mkdir approved"], host.turn, PLAN_MODE[name]), []);
      });
    }

    if (host.failsClosedFrom) {
      await t.test("a missing binary stops a command", async () => {
        await user.run("sed", "-i", "s#/opt/bin/shvet#/gone/shvet#", `${user.home}/${host.failsClosedFrom}`);
        assert.deepEqual(await markers(["touch allowed"], host.unattended), []);
        await user.run("shvet", "install", hookName);
      });
    }

    await t.test("a broken policy stops a command", async () => {
      user.write(POLICY_FILE, "deny = [");
      assert.deepEqual(await markers(["touch denied"], host.unattended), []);
      assert.match(model.lastRequest, /not every rule could be checked/);
      user.write(POLICY_FILE, POLICY);
    });

    await t.test("after uninstall, the host on its own loses the work", async () => {
      await user.run("shvet", "uninstall", hookName);
      assert.deepEqual(await losesWork(["touch denied"]), { left: ["denied"], isLost: true });
    });
  });
}
