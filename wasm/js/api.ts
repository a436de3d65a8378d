// What every entry point of the whole gate exports.

export type { Decision, Offer, Reason, Segment, Verdict } from "./answers.js";
export type { FileKind, FileSystem } from "./file-system.js";
export { DENIED } from "./file-system.js";
export type { CheckOptions } from "./gate.js";
export { Gate } from "./gate.js";
export { MemoryFileSystem } from "./memory-file-system.js";
export type { GateOptions, Grant, Hazard, Preset } from "./options.js";
export * from "./parse-api.js";
