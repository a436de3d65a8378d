import type { FileKind, FileSystem } from "./file-system.js";

type Entry =
  | { kind: "file"; contents: Uint8Array | string }
  | { kind: "directory"; children: Map<string, FileKind> }
  | { kind: "symlink"; target: string };

/** A tree of files in memory. Adding an entry also adds the directories above it. */
export class MemoryFileSystem implements FileSystem {
  readonly #entries = new Map<string, Entry>([["/", { kind: "directory", children: new Map() }]]);

  /** Starts with `files`, which maps absolute paths to their contents. */
  constructor(files: Readonly<Record<string, Uint8Array | string>> = {}) {
    for (const [path, contents] of Object.entries(files)) this.addFile(path, contents);
  }

  addFile(path: string, contents: Uint8Array | string = ""): this {
    return this.#add(path, { kind: "file", contents });
  }

  addDir(path: string): this {
    return this.#add(path, { kind: "directory", children: new Map() });
  }

  /** The target may be relative or missing. */
  addSymlink(path: string, target: string): this {
    return this.#add(path, { kind: "symlink", target });
  }

  kind(path: string): FileKind {
    return this.#entries.get(path)?.kind ?? "missing";
  }

  isMountPoint(): boolean {
    return false;
  }

  readLink(path: string): string {
    return this.#get(path, "symlink").target;
  }

  list(directory: string): Iterable<readonly [string, FileKind]> {
    return this.#get(directory, "directory").children;
  }

  read(path: string): Uint8Array | string {
    return this.#get(path, "file").contents;
  }

  #get<Kind extends Entry["kind"]>(path: string, kind: Kind): Extract<Entry, { kind: Kind }> {
    const entry = this.#entries.get(path);
    if (entry?.kind !== kind) throw new Error(`\`${path}\` is not a ${kind}`);
    return entry as Extract<Entry, { kind: Kind }>;
  }

  #add(written: string, entry: Entry): this {
    const names = written.split("/").filter((name) => name !== "" && name !== ".");
    if (!written.startsWith("/") || names.includes("..")) {
      throw new Error(`\`${written}\` must be an absolute path with no \`..\``);
    }
    const path = `/${names.join("/")}`;
    const present = this.kind(path);
    if (present !== "missing" && present !== entry.kind) throw new Error(`\`${path}\` is already a ${present}`);
    if (present === "directory") return this;

    const parent = `/${names.slice(0, -1).join("/")}`;
    this.addDir(parent).#get(parent, "directory").children.set(path.slice(path.lastIndexOf("/") + 1), entry.kind);
    this.#entries.set(path, entry);
    return this;
  }
}
