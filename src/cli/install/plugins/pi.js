
/**
 * The parts of Pi that are used here.
 *
 * @typedef {{ path?: string }} Input
 * @typedef {object} Context
 * @property {string} cwd
 * @property {boolean} hasUI
 * @property {{ getSessionId(): string }} sessionManager
 * @property {{ confirm(title: string, message: string): Promise<boolean> }} ui
 * @typedef {(call: { toolName: string, input: Input }, context: Context) => Promise<object | undefined>} Handler
 */

/**
 * Pi takes a `file:` URL wherever it takes a path.
 *
 * @param {Input} input
 */
function withPlainPath(input) {
  const { path = "" } = input;
  return /^@?file:\/\//.test(path) ? { ...input, path: decodeURIComponent(path) } : input;
}

/** @param {{ on(event: "tool_call", handler: Handler): void }} pi */
export default function shvet(pi) {
  pi.on("tool_call", async ({ toolName, input }, context) => {
    if (!TOOLS.includes(toolName)) return undefined;
    const { decision, reason = "" } = await askShvet({
      cwd: context.cwd,
      session_id: context.sessionManager.getSessionId(),
      tool_name: toolName,
      tool_input: withPlainPath(input),
    });
    if (decision === "deny") return { block: true, reason };
    if (decision !== "ask") return undefined;
    const isApproved = context.hasUI && (await context.ui.confirm("Allow this?", reason));
    return isApproved ? undefined : { block: true, reason: notApproved(reason) };
  });
}
