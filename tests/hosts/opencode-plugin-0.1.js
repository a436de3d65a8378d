// shvet's plugin for OpenCode. `shvet install opencode` writes this file anew, and `shvet uninstall` removes it.

import { execFile } from "node:child_process";
import process from "node:process";

const SHVET = "shvet";
const TIMEOUT_MS = 60_000;

/**
 * The parts of OpenCode that are used here.
 *
 * @typedef {{ permission: string, pattern: string, action: string }} Rule
 * @typedef {{ name: string, permission: Rule[] }} Agent
 * @typedef {{ sessionID: string, callID: string }} CallName
 * @typedef {{ command: string, workdir?: string | undefined }} Arguments
 * @typedef {object} Prompt
 * @property {string} id
 * @property {string} sessionID
 * @property {string} permission
 * @property {string[]} patterns The text of each simple command.
 * @property {{ command?: string }} [metadata]
 * @property {{ callID: string }} [tool]
 * @typedef {object} Client
 * @property {{ agents(): Promise<{ data?: Agent[] }> }} app
 * @property {{ get(query: object): Promise<{ data?: { permission?: Rule[] } }> }} session
 * @property {(answer: object) => Promise<unknown>} postSessionIdPermissionsPermissionId
 */

/**
 * Any failure rejects, and OpenCode then does not run the command.
 *
 * @param {object} payload
 * @returns {Promise<{ decision?: string, reason?: string }>}
 */
async function askShvet(payload) {
  /** @type {string} */
  const reply = await new Promise((resolve, reject) => {
    const child = execFile(SHVET, ["hook", "opencode"], { timeout: TIMEOUT_MS }, (error, stdout) => {
      if (error) reject(new Error(`shvet did not answer (${error.message}). Ask the user to run \`shvet doctor\`.`));
      else resolve(stdout);
    });
    // The callback reports why the pipe closed.
    child.stdin?.on("error", () => undefined).end(JSON.stringify(payload));
  });
  return JSON.parse(reply);
}

/**
 * OpenCode's wildcards: `*` is any text, `?` one character, and a final ` *` may match nothing.
 *
 * @param {string} pattern
 * @param {string} text
 */
function matches(pattern, text) {
  const literal = pattern.replaceAll("\\", "/").replace(/[.+^${}()|[\]]/g, "\\$&");
  const source = literal.replaceAll("*", ".*").replaceAll("?", ".").replace(/ \.\*$/, "( .*)?");
  return new RegExp(`^${source}$`, "s").test(text.replaceAll("\\", "/"));
}

/**
 * The rule that decides is the last that matches.
 *
 * @param {Rule[]} rules
 * @param {string} permission
 * @param {string} text
 */
function decidingRule(rules, permission, text) {
  return rules.findLast((rule) => matches(rule.permission, permission) && matches(rule.pattern, text));
}

/**
 * What becomes of an edit: `allow` only if no file is held back.
 *
 * @param {Rule[]} rules
 */
function editAction(rules) {
  const edits = rules.filter((rule) => matches(rule.permission, "edit"));
  const inForce = edits.slice(Math.max(edits.findLastIndex((rule) => rule.pattern === "*"), 0));
  if (inForce.length === 0 || inForce.some((rule) => rule.action === "deny")) return "deny";
  return inForce.every((rule) => rule.action === "allow") ? "allow" : "ask";
}

/** @param {CallName} call */
const keyOf = ({ sessionID, callID }) => `${sessionID} ${callID}`;

/** @param {{ client: Client, directory: string }} host */
export const Shvet = async ({ client, directory }) => {
  let shell = process.platform === "win32" ? "powershell" : process.env.SHELL;
  /** @type {Map<string, string>} */
  const agentOfSession = new Map();
  /** @type {Map<string, { args: Arguments, judged: Arguments, rules: Rule[] }>} */
  const allowedCalls = new Map();

  /**
   * OpenCode's own rules for a session. With none known, nothing is approved.
   *
   * @param {string} id
   */
  async function rulesOf(id) {
    const [agents, session] = await Promise.all([client.app.agents(), client.session.get({ path: { id } })]);
    const agent = agents.data?.find(({ name }) => name === agentOfSession.get(id));
    return agent && session.data ? [...agent.permission, ...(session.data.permission ?? [])] : [];
  }

  return {
    /** @param {{ shell?: string }} config */
    async config(config) {
      shell = config.shell ?? shell;
    },

    /** @param {{ sessionID: string, agent: string }} request */
    async "chat.params"({ sessionID, agent }) {
      // These helpers share the session but call no tools.
      if (!["title", "summary", "compaction"].includes(agent)) agentOfSession.set(sessionID, agent);
    },

    /**
     * @param {CallName & { tool: string }} call
     * @param {{ args: Arguments }} input
     */
    async "tool.execute.before"(call, { args }) {
      if (call.tool !== "bash") return;
      const judged = { command: args.command, workdir: args.workdir };
      const rules = await rulesOf(call.sessionID).catch(() => []);
      const { decision, reason } = await askShvet({
        cwd: directory,
        session_id: call.sessionID,
        permission_mode: agentOfSession.get(call.sessionID) === "plan" ? "deny" : editAction(rules),
        tool_input: { ...judged, shell },
      });
      if (decision === "deny") throw new Error(reason);
      if (decision === "allow") allowedCalls.set(keyOf(call), { args, judged, rules });
      else allowedCalls.delete(keyOf(call));
    },

    /** @param {CallName} call */
    async "tool.execute.after"(call) {
      allowedCalls.delete(keyOf(call));
    },

    /** @param {{ event: { type: string, properties: Prompt } }} notice */
    async event({ event: { type, properties: prompt } }) {
      if (type !== "permission.asked" || prompt.permission !== "bash" || !prompt.tool) return;
      const call = allowedCalls.get(keyOf({ sessionID: prompt.sessionID, callID: prompt.tool.callID }));
      // Another plugin may have rewritten the call since it was judged.
      if (!call || prompt.metadata?.command !== call.judged.command || call.args.workdir !== call.judged.workdir) return;
      // Only the catch-all prompt is handed to shvet. A narrower `ask` is the user's wish to see that command.
      const deciders = prompt.patterns.map((text) => decidingRule(call.rules, "bash", text));
      if (!deciders.every((rule) => rule?.action === "allow" || (rule?.action === "ask" && rule.pattern === "*"))) return;
      const path = { id: prompt.sessionID, permissionID: prompt.id };
      await client.postSessionIdPermissionsPermissionId({ path, body: { response: "once" } });
    },
  };
};
