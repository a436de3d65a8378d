// The entry point of the gate that also reads policy text, for browsers and their workers.

import { fetchModule, init } from "./module.js";

export * from "./api.js";

init(await fetchModule(new URL("./shvet-policy.wasm", import.meta.url)));
