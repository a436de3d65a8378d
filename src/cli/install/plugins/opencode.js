
import process from "node:process";
/** OpenCode 2's automatic mode answers every prompt at once, and a plugin cannot see the mode. A person takes longer. */
const MIN_READING_MS = 1500;

/**
 * The parts of OpenCode 1 that are used here.
 *
 * @typedef {{ permission: string, pattern: string, action: string }} Rule
 * @typedef {{ name: string, permission: Rule[] }} Agent
 * @typedef {{ sessionID: string, callID: string | undefined }} CallName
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
 * The parts of OpenCode 2 that are used here.
 *
 * @typedef {{ action: string, resource: string, effect: string }} Permission
 * @typedef {{ location: { directory: string }, permissions?: Permission[] }} Session
 * @typedef {object} ToolCall
 * @property {string} id
 * @property {string} sessionID
 * @property {string} messageID
 * @property {string} agent
 * @property {string} tool
 * @property {Arguments} input
 * @property {unknown} [codemode] Set for a call that is made from code.
 * @typedef {{ sessionID: string, source?: { id: string }, action: string, resources: string[], effect: string }} Evaluation
 * @typedef {object} Host
 * @property {{ directory: string }} location
 * @property {{ get(query: object): Promise<{ data?: { permissions: Permission[] } }> }} agent
 * @property {{ get(query: object): Promise<Session> }} session
 * @property {Hooks<ToolCall>} tool
 * @property {Hooks<{ shell: string }>} shell
 * @property {Hooks<Evaluation> & { assert(request: object): Promise<unknown> }} permission
 */

/**
 * @template Event
 * @typedef {{ hook(name: string, handler: (event: Event) => unknown): Promise<unknown> }} Hooks
 */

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

/**
 * Only the catch-all prompt is handed to shvet. A narrower `ask` is the user's wish to see that command.
 *
 * @param {Rule[]} rules
 * @param {string} permission
 * @param {string[]} texts
 */
function isCatchAllPrompt(rules, permission, texts) {
  const deciders = texts.map((text) => decidingRule(rules, permission, text));
  return deciders.every((rule) => rule?.action === "allow" || (rule?.action === "ask" && rule.pattern === "*"));
}

const defaultShell = () => (process.platform === "win32" ? "powershell" : process.env.SHELL);

/** @param {CallName} call */
const keyOf = ({ sessionID, callID }) => `${sessionID} ${callID}`;

/**
 * The plugin for OpenCode 1, which cannot force a prompt.
 *
 * @param {{ client: Client, directory: string }} host
 */
async function server({ client, directory }) {
  let shell = defaultShell();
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
      if (!TOOLS.includes(call.tool)) return;
      const judged = { command: args.command, workdir: args.workdir };
      const rules = call.tool === "bash" ? await rulesOf(call.sessionID).catch(() => []) : [];
      const { decision, reason } = await askShvet({
        cwd: directory,
        session_id: call.sessionID,
        permission_mode: agentOfSession.get(call.sessionID) === "plan" ? "deny" : editAction(rules),
        tool_name: call.tool,
        tool_input: { ...args, shell },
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
      if (!isCatchAllPrompt(call.rules, "bash", prompt.patterns)) return;
      const path = { id: prompt.sessionID, permissionID: prompt.id };
      await client.postSessionIdPermissionsPermissionId({ path, body: { response: "once" } });
    },
  };
}

/**
 * The plugin for OpenCode 2.
 *
 * @param {Host} host
 */
async function setup(host) {
  let shell = defaultShell();
  /**
   * What is known of each call in progress: a `question` that is being put, or when it `mayRun` unasked.
   *
   * @type {Map<string, { question?: string, mayRun?: (texts: string[]) => boolean }>}
   */
  const calls = new Map();

  /**
   * The session's directory and rules. With no rules known, nothing is approved.
   *
   * @param {ToolCall} call
   */
  async function surroundingsOf({ sessionID, agent: agentID }) {
    const [agent, session] = await Promise.all([
      host.agent.get({ agentID }).catch(() => undefined),
      host.session.get({ sessionID }).catch(() => undefined),
    ]);
    const rules = agent?.data && session ? [...agent.data.permissions, ...(session.permissions ?? [])] : [];
    return {
      cwd: (session ?? host).location.directory,
      rules: rules.map(({ action, resource, effect }) => ({ permission: action, pattern: resource, action: effect })),
    };
  }

  /**
   * Rejects unless a person approves the call.
   *
   * @param {ToolCall} call
   * @param {string} question
   */
  async function askPerson({ tool, input, sessionID, agent, messageID, id }, question) {
    const [action, resource] = tool === "shell" ? [tool, input.command] : ["shvet", question];
    const start = performance.now();
    await host.permission.assert({ sessionID, agent, action, resources: [resource], source: { type: "tool", messageID, id } });
    if (performance.now() - start < MIN_READING_MS) throw new Error(notApproved(question));
  }

  await host.tool.hook("execute.before", async (call) => {
    if (!TOOLS.includes(call.tool)) return;
    const key = keyOf({ sessionID: call.sessionID, callID: call.id });
    const { cwd, rules } = await surroundingsOf(call);
    const judged = { ...call.input, shell };
    const { decision, reason = "" } = await askShvet({
      cwd,
      session_id: call.sessionID,
      permission_mode: call.agent === "plan" ? "deny" : editAction(rules),
      // Calls made from code may share a name, so an answer could not be told to belong to one of them.
      can_ask: !call.codemode,
      tool_name: call.tool,
      tool_input: judged,
    });
    if (decision === "deny") throw new Error(reason);
    if (decision === "ask") {
      calls.set(key, { question: reason });
      await askPerson(call, reason).finally(() => calls.delete(key));
    }
    if (!decision || call.codemode) return;
    // Another plugin may rewrite the call after it was judged.
    const isAsJudged = () => call.input.command === judged.command && call.input.workdir === judged.workdir && shell === judged.shell;
    calls.set(key, { mayRun: (texts) => isAsJudged() && (decision === "ask" || isCatchAllPrompt(rules, "shell", texts)) });
  });

  await host.shell.hook("create.before", (created) => {
    shell = created.shell;
  });

  await host.permission.hook("evaluate", (request) => {
    const call = calls.get(keyOf({ sessionID: request.sessionID, callID: request.source?.id }));
    if (!call || request.effect === "deny") return;
    if (call.question !== undefined) Object.assign(request, { effect: "ask", message: call.question });
    else if (request.action === "shell" && call.mayRun?.(request.resources)) request.effect = "allow";
  });

  await host.tool.hook("execute.after", ({ sessionID, id }) => {
    calls.delete(keyOf({ sessionID, callID: id }));
  });
}

export default { id: "shvet", server, setup };
