/** The path of the native command, in the package that npm chose for this machine. `PATH` is never searched. */
export function nativeCommand(): string {
  const name = `shvet-${process.platform}-${process.arch}`;
  try {
    return process.getBuiltinModule("node:module").createRequire(import.meta.url).resolve(`${name}/shvet`);
  } catch (cause) {
    const what = "it is an optional dependency, for Linux and macOS on x64 and arm64";
    throw new Error(`the package ${name} is missing; ${what}`, { cause });
  }
}
