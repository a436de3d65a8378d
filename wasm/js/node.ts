// The entry point for Node.

import { readFileSync } from "node:fs";

import { init } from "./instance.js";

export * from "./api.js";
export { nodeFileSystem } from "./node-file-system.js";

init(new WebAssembly.Module(readFileSync(new URL("./shvet.wasm", import.meta.url))));
