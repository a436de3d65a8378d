// The entry point for browsers and their workers.

import { fetchModule, init } from "./module.js";

export * from "./api.js";

init(await fetchModule(new URL("./shvet.wasm", import.meta.url)));
