// The compiled module, and the exports of `src/lib.rs` and `src/gate/mod.rs`.

export type Call = "set" | "start" | "warnings" | "grant" | "check" | "decide";

/** `shvet-parse.wasm` has none of the calls of a gate. */
export type Exports = Record<Call, (first: number, second: number) => number> & {
  memory: WebAssembly.Memory;
  reserve(input: number, length: number): number;
  parse(length: number): number;
};

/** Those of `src/gate/host.rs`. */
export type Imports = Record<
  "kind" | "read_link" | "list" | "read" | "is_owned" | "is_mount_point" | "take_reply",
  (slot: number, address: number, length: number) => number
>;

let compiled: WebAssembly.Module | undefined;

/**
 * Hands over the compiled `shvet/shvet.wasm`, `shvet/shvet-policy.wasm` to read policy text too, or
 * `shvet/shvet-parse.wasm` for `parse` alone. Only users of `shvet/bare` need to, and before anything else.
 */
export function init(module: WebAssembly.Module): void {
  compiled = module;
}

export function instantiate(fs: Imports): Exports {
  if (!compiled) throw new Error("`shvet/bare` needs a call to `init` first");
  return new WebAssembly.Instance(compiled, { fs }).exports as Exports;
}

export async function fetchModule(url: URL): Promise<WebAssembly.Module> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`cannot load ${response.url}: status ${response.status}`);
  return WebAssembly.compile(await response.arrayBuffer());
}
