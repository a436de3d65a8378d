/** What stands at a path. A link is not followed, and `other` is a device, pipe or socket. */
export type FileKind = "missing" | "file" | "directory" | "symlink" | "other";

/** A view's answer where the user may not look, so the command could not either. A recursive search skips the place. */
export const DENIED: unique symbol = Symbol.for("shvet.denied");

/**
 * A read-only, synchronous view of the files that a command would see. Every path is absolute and has no `.` or `..`.
 * A method that cannot answer throws, and whatever rests on it then asks.
 */
export interface FileSystem {
  /** As `lstat` would say. */
  kind(path: string): FileKind | typeof DENIED;
  /** It throws if the target is not UTF-8. */
  readLink(path: string): string | typeof DENIED;
  /**
   * The entries of a directory, without `.` and `..`. A name that is not UTF-8 is listed with U+FFFD or a lone
   * surrogate for its bad bytes, and the gate never proves a path that holds one.
   */
  list(directory: string): Iterable<readonly [name: string, kind: FileKind]> | typeof DENIED;
  /** The gate reads git's own files, ignore files, scripts that a command runs, and archives. */
  read(path: string): Uint8Array | string | typeof DENIED;
  /**
   * Whether what stands at the path belongs to the user who would run the command. Without this method the `scratch`
   * preset covers only paths that are not there yet.
   */
  isOwned?(path: string): boolean | typeof DENIED;
  /**
   * Whether the directory is on another device than its parent, which ends git's search for a repository. Without this
   * method git may find none from below the top of a work tree.
   */
  isMountPoint?(directory: string): boolean | typeof DENIED;
  /** The default for the gate's option of this name. */
  readonly bsdTools?: boolean;
}
