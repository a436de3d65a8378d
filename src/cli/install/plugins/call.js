import { execFile } from "node:child_process";

const TIMEOUT_MS = 60_000;

/**
 * Any failure rejects, and the host then does not run the tool.
 *
 * @param {object} payload
 * @returns {Promise<{ decision?: string, reason?: string }>}
 */
async function askShvet(payload) {
  /** @type {string} */
  const reply = await new Promise((resolve, reject) => {
    const child = execFile(SHVET, ["hook", HOST], { timeout: TIMEOUT_MS }, (error, stdout) => {
      if (error) reject(new Error(`shvet did not answer (${error.message}). Ask the user to run \`shvet doctor\`.`));
      else resolve(stdout);
    });
    // The callback reports why the pipe closed.
    child.stdin?.on("error", () => undefined).end(JSON.stringify(payload));
  });
  return JSON.parse(reply);
}

/** @param {string} reason What the person was, or would have been, shown. */
const notApproved = (reason) => `${reason} No person approved it. Do not try it in another form.`;

