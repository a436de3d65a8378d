import type { Dirent, Stats } from "node:fs";

import type { FileKind, FileSystem } from "./file-system.js";
import { DENIED } from "./file-system.js";
import { lstatSync, opendirSync, readFileSync, readlinkSync } from "./node-builtins.js";

/** As in the native view. */
const MAX_FILE_BYTES = 128 << 20;

function kindOf(entry: Stats | Dirent | undefined): FileKind {
  if (!entry) return "missing";
  return entry.isFile() ? "file" : entry.isDirectory() ? "directory" : entry.isSymbolicLink() ? "symlink" : "other";
}

function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException).code;
}

function unlessDenied<T>(look: (path: string) => T): (path: string) => T | typeof DENIED {
  return (path) => {
    try {
      return look(path);
    } catch (error) {
      if (codeOf(error) === "EACCES" || codeOf(error) === "EPERM") return DENIED;
      throw error;
    }
  };
}

/** The files that this process can see. */
export const nodeFileSystem: FileSystem = {
  kind: unlessDenied((path) => {
    try {
      return kindOf(lstatSync(path, { throwIfNoEntry: false }));
    } catch (error) {
      if (codeOf(error) === "ENOTDIR" || codeOf(error) === "ENAMETOOLONG") return "missing";
      throw error;
    }
  }),
  // A target that is not UTF-8 must fail: mended, it would name some other, missing file.
  readLink: unlessDenied((path) =>
    new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(readlinkSync(path, "buffer")),
  ),
  // `readdirSync` would sort the entries, and a reason would then name another file than the native gate does.
  list: unlessDenied((path) => {
    const directory = opendirSync(path);
    try {
      const entries: [string, FileKind][] = [];
      for (let entry; (entry = directory.readSync()); ) entries.push([entry.name, kindOf(entry)]);
      return entries;
    } finally {
      directory.closeSync();
    }
  }),
  read: unlessDenied((path) => {
    if (lstatSync(path).size >= MAX_FILE_BYTES) throw new Error(`\`${path}\` is too large`);
    return readFileSync(path);
  }),
  isOwned: unlessDenied((path) => {
    const entry = lstatSync(path, { throwIfNoEntry: false });
    return entry !== undefined && entry.uid === process.geteuid?.();
  }),
  isMountPoint: unlessDenied((directory) => lstatSync(directory).dev !== lstatSync(`${directory}/..`).dev),
  bsdTools: ["darwin", "freebsd", "netbsd", "openbsd"].includes(process.platform),
};
