// The entry point for hosts that load the module themselves, such as service workers and edge runtimes.

export * from "./api.js";
export { init } from "./module.js";
