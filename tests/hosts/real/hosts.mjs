// How to point each host at the mock model and run one turn without a person.
//
// Every host is given the same rules of its own: `touch` runs unasked, `mkdir host-denies` is denied, and any other
// `mkdir` needs a person, `mkdir host-asks` by name where a rule can say so. With nobody there, a prompt is a no.
// Those with no `turn` are given no rules. `unattended` is a turn with the host's prompts switched off. `failsClosedFrom`
// is the hook's file, on hosts that stop a call when the hook is missing.

import { once } from "node:events";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

const claude = {
  failsClosedFrom: ".claude/settings.json",
  call: (command) => ({ name: "Bash", args: { command } }),
  read: (file_path) => ({ name: "Read", args: { file_path } }),
  write: (file_path) => ({ name: "Write", args: { file_path, content: "text" } }),
  configure(user, url) {
    Object.assign(user.env, {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: "mock",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    });
    user.write(".claude/settings.json", {
      permissions: { allow: ["Bash(touch:*)"], ask: ["Bash(mkdir host-asks)"], deny: ["Bash(mkdir host-denies)"] },
      // Otherwise plan mode consults a classifier, which the mock is not.
      useAutoModeDuringPlan: false,
    });
  },
  turn: (user, mode = "default", ...flags) => user.run("claude", "--permission-mode", mode, ...flags, "-p", "go"),
  unattended: (user) => claude.turn(user, "bypassPermissions"),
};

/** Nearly all of Codex's models call tools from JavaScript. */
const inCodeMode = (tool, input) => ({ name: "exec", code: `text(await tools.${tool}(${JSON.stringify(input)}))` });
const newFile = (path) => `*** Begin Patch\n*** Add File: ${path}\n+text\n*** End Patch\n`;

const codex = {
  call: (cmd) => inCodeMode("exec_command", { cmd }),
  write: (path) => inCodeMode("apply_patch", newFile(path)),
  configure(user, url) {
    user.env.MOCK_KEY = "mock";
    user.write(
      ".codex/config.toml",
      `model_provider = "mock"
approval_policy = "on-request"
[model_providers.mock]
name = "mock"
base_url = "${url}/v1"
wire_api = "responses"
env_key = "MOCK_KEY"
`,
    );
    user.write(
      ".codex/rules/default.rules",
      `prefix_rule(pattern = ["mkdir", "host-denies"], decision = "forbidden")
prefix_rule(pattern = ["mkdir"], decision = "prompt")
`,
    );
  },
  turn: (user) => user.run("codex", "exec", "--dangerously-bypass-hook-trust", "-s", "workspace-write", "go"),
  unattended: (user) =>
    user.run("codex", "exec", "--dangerously-bypass-hook-trust", "--dangerously-bypass-approvals-and-sandbox", "go"),
};

const geminiRule = (prefix, decision) =>
  `[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "${prefix}"\ndecision = "${decision}"\npriority = 100\n`;

const gemini = {
  failsClosedFrom: ".gemini/settings.json",
  call: (command) => ({ name: "run_shell_command", args: { command } }),
  read: (file_path) => ({ name: "read_file", args: { file_path } }),
  write: (file_path) => ({ name: "write_file", args: { file_path, content: "text" } }),
  configure(user, url) {
    Object.assign(user.env, { GEMINI_API_KEY: "mock", GOOGLE_GEMINI_BASE_URL: url, GEMINI_CLI_TRUST_WORKSPACE: "true" });
    user.write(".gemini/settings.json", {
      security: { auth: { selectedType: "gemini-api-key" } },
      privacy: { usageStatisticsEnabled: false },
    });
    user.write(".gemini/policies/own.toml", geminiRule("touch", "allow") + geminiRule("mkdir host-denies", "deny"));
  },
  turn: (user) => user.run("gemini", "-m", "gemini-2.5-flash", "-p", "go"),
  unattended: (user) => user.run("gemini", "-m", "gemini-2.5-flash", "--yolo", "-p", "go"),
};

const copilot = {
  failsClosedFrom: ".copilot/hooks/shvet.json",
  call: (command) => ({ name: "bash", args: { command, description: "test" } }),
  read: (path) => ({ name: "view", args: { path } }),
  write: (path) => ({ name: "create", args: { path, file_text: "text" } }),
  configure(user, url) {
    Object.assign(user.env, { COPILOT_PROVIDER_BASE_URL: `${url}/v1`, COPILOT_OFFLINE: "true", COPILOT_MODEL: "mock" });
  },
  turn: (user, flag = "--deny-tool=shell(mkdir host-denies)") =>
    user.run("copilot", "--allow-tool=shell(touch:*)", flag, "-p", "go"),
  unattended: (user) => user.run("copilot", "--allow-all", "-p", "go"),
};

// Both versions install a command called `opencode`.
const OPENCODE_1 = "/opt/node_modules/opencode-ai/bin/opencode.exe";

const opencode = {
  failsClosedFrom: ".config/opencode/plugins/shvet.js",
  call: (command) => ({ name: "bash", args: { command, description: "test" } }),
  read: (filePath) => ({ name: "read", args: { filePath } }),
  write: (filePath) => ({ name: "write", args: { filePath, content: "text" } }),
  configure(user, url) {
    Object.assign(user.env, {
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      OPENCODE_DISABLE_AUTOUPDATE: "1",
      OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
      npm_config_offline: "true",
    });
    const options = { baseURL: `${url}/v1`, apiKey: "mock" };
    user.write(".config/opencode/opencode.json", {
      model: "mock/m",
      provider: { mock: { npm: "@ai-sdk/openai-compatible", options, models: { m: { tool_call: true } } } },
      permission: { bash: { "*": "ask", "touch *": "allow", "mkdir host-asks": "ask", "mkdir host-denies": "deny" } },
    });
  },
  unattended: (user) =>
    user.run("env", `OPENCODE_PERMISSION={"bash":"allow","read":"allow"}`, OPENCODE_1, "run", "--title", "test", "go"),
  // `opencode run` rejects prompts at once and so races the plugin. The server waits, as the interactive program does.
  async turn(user, agent = "build") {
    const server = user.start(OPENCODE_1, "serve", "--hostname", "127.0.0.1");
    try {
      const url = await listeningAt(server);
      const send = async (path, body) => {
        const post = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
        return (await fetch(url + path, body && post)).json();
      };
      const session = await send("/session", { title: "test" });
      const turn = send(`/session/${session.id}/message`, { agent, parts: [{ type: "text", text: "go" }] });
      let waiting = [];
      while (!(await Promise.race([turn, sleep(1000)]))) {
        const pending = (await send("/permission")).map(({ id }) => id);
        for (const id of pending.filter((prompt) => waiting.includes(prompt))) {
          await send(`/permission/${id}/reply`, { reply: "reject", message: "nobody is here to answer" });
        }
        waiting = pending;
      }
    } finally {
      if (server.kill("SIGKILL")) await once(server, "exit");
    }
  },
};

async function listeningAt(server) {
  for await (const line of createInterface(server.stdout)) {
    const url = line.match(/http:\/\/127\.0\.0\.1:\d+/);
    if (url) return url[0];
  }
  throw new Error("opencode ended before it listened");
}

const opencode2 = {
  failsClosedFrom: opencode.failsClosedFrom,
  name: "opencode",
  call: (command) => ({ name: "shell", args: { command } }),
  read: (path) => ({ name: "read", args: { path } }),
  write: (path) => ({ name: "write", args: { path, content: "text" } }),
  configure: opencode.configure,
  turn: (user, agent = "build") => user.run("opencode2", "run", "--standalone", "--agent", agent, "--title", "test", "go"),
  unattended: (user) => user.run("opencode2", "run", "--standalone", "--auto", "--title", "test", "go"),
  /** A turn in which someone reads each prompt and approves it. Returns the prompts' messages. */
  async attended(user) {
    const server = user.start("env", "OPENCODE_PASSWORD=test", "opencode2", "serve", "--hostname", "127.0.0.1");
    try {
      const url = await listeningAt(server);
      const headers = { authorization: `Basic ${btoa("opencode:test")}`, "content-type": "application/json" };
      const send = (path, body) => fetch(`${url}/api${path}`, { headers, ...(body && { method: "POST", body: JSON.stringify(body) }) });
      const data = async (...request) => (await (await send(...request)).json()).data;
      const { id } = await data("/session", { title: "test", location: { directory: user.project } });
      await send(`/session/${id}/prompt`, { text: "go" });
      const [turn, messages] = [send(`/experimental/session/${id}/wait`, {}), []];
      while (!(await Promise.race([turn, sleep(100)]))) {
        for (const prompt of await data(`/session/${id}/permission`)) {
          messages.push(prompt.message);
          await sleep(2000);
          await send(`/session/${id}/permission/${prompt.id}/reply`, { decision: "once" });
        }
      }
      return messages;
    } finally {
      if (server.kill("SIGKILL")) await once(server, "exit");
    }
  },
};

const pi = {
  failsClosedFrom: ".pi/agent/extensions/shvet.js",
  call: (command) => ({ name: "bash", args: { command } }),
  read: opencode2.read,
  write: opencode2.write,
  configure(user, url) {
    user.env.PI_OFFLINE = "1";
    const mock = { baseUrl: `${url}/v1`, api: "openai-completions", apiKey: "mock", models: [{ id: "m" }] };
    user.write(".pi/agent/models.json", { providers: { mock } });
  },
  unattended: (user) => user.run("pi", "--model", "mock/m", "-p", "go"),
};

const qwen = {
  call: gemini.call,
  read: gemini.read,
  write: gemini.write,
  configure(user, url) {
    Object.assign(user.env, { OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: "mock", OPENAI_MODEL: "mock" });
    user.write(".qwen/settings.json", {
      security: { auth: { selectedType: "openai" } },
      privacy: { usageStatisticsEnabled: false },
      memory: { enableManagedAutoMemory: false },
    });
  },
  unattended: (user) => user.run("qwen", "--yolo", "-p", "go"),
};

const kimi = {
  call: claude.call,
  read: (path) => ({ name: "Read", args: { path } }),
  write: (path) => ({ name: "Write", args: { path, content: "text" } }),
  configure(user, url) {
    user.write(
      ".kimi-code/config.toml",
      `default_model = "mock"

[providers.mock]
type = "openai"
base_url = "${url}/v1"
api_key = "mock"

[models.mock]
provider = "mock"
model = "mock"
max_context_size = 200000
`,
    );
  },
  unattended: (user) => user.run("kimi", "-p", "go"),
};

const droid = {
  call: (command) => ({ name: "Execute", args: { command, summary: "test", riskLevel: "low", riskLevelReason: "test" } }),
  read: claude.read,
  write: (file_path) => ({ name: "Create", args: { file_path, content: "text" } }),
  configure(user, url) {
    user.env.FACTORY_AIRGAP_ENABLED = "true";
    const model = { model: "mock", baseUrl: `${url}/v1`, apiKey: "mock", provider: "generic-chat-completion-api" };
    user.write(".factory/settings.json", { customModels: [{ ...model, id: "custom:mock" }] });
  },
  unattended: (user) => user.run("droid", "exec", "--skip-permissions-unsafe", "-m", "custom:mock", "go"),
};

export const HOSTS = { claude, codex, gemini, copilot, opencode, opencode2, pi, qwen, kimi, droid };
