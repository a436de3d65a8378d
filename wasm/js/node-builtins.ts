// An `import` of `node:fs` also loads Node's streams and promises, which takes as long as compiling the module.
export const { lstatSync, opendirSync, readFileSync, readlinkSync, realpathSync } = process.getBuiltinModule("node:fs");
