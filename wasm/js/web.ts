// The entry point for browsers and their workers.

import { init } from "./instance.js";

export * from "./api.js";

const response = await fetch(new URL("./shvet.wasm", import.meta.url));
if (!response.ok) throw new Error(`cannot load ${response.url}: status ${response.status}`);
init(await WebAssembly.compile(await response.arrayBuffer()));
