// The entry point for Node.

import { init } from "./module.js";
import { readFileSync } from "./node-builtins.js";

export * from "./api.js";
export { nodeFileSystem } from "./node-file-system.js";

init(new WebAssembly.Module(readFileSync(new URL("./shvet.wasm", import.meta.url))));
