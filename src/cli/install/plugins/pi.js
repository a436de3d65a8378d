/** Pi takes a `file:` URL wherever it takes a path. */
const withPlainPath = (input) => (/^@?file:\/\//.test(input.path) ? { ...input, path: decodeURIComponent(input.path) } : input);

export default function shvet(pi) {
  pi.on("tool_call", async ({ toolName, input }, context) => {
    if (!TOOLS.includes(toolName)) return undefined;
    const { decision, reason } = await askShvet({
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
