import { createRequire } from "node:module";

// An `import` of `node:fs` also loads Node's streams and promises, which takes as long as compiling the module.
export const { lstatSync, opendirSync, readFileSync, readlinkSync }: typeof import("node:fs") = createRequire(
  import.meta.url,
)("node:fs");
