// The entry point of the gate that also reads policy text, for Node.

import { init } from "./module.js";
import { readFileSync } from "./node-builtins.js";

export * from "./api.js";
export type { DirectoryOptions } from "./directory.js";
export { gateForDirectory } from "./directory.js";
export { nodeFileSystem } from "./node-file-system.js";

init(new WebAssembly.Module(readFileSync(new URL("./shvet-policy.wasm", import.meta.url))));
