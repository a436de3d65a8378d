// The entry point of the parser alone, for Node.

import { init } from "./module.js";
import { readFileSync } from "./node-builtins.js";

export * from "./parse-api.js";

init(new WebAssembly.Module(readFileSync(new URL("./shvet-parse.wasm", import.meta.url))));
