// The entry point of the parser alone, for browsers and their workers.

import { fetchModule, init } from "./module.js";

export * from "./parse-api.js";

init(await fetchModule(new URL("./shvet-parse.wasm", import.meta.url)));
