// The native binary that $SHVET names, in a throwaway home that holds the fixture.

import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";

import { ROOT, diskFixture } from "./fixture.js";

export const binary = realpathSync(process.env.SHVET ?? join(ROOT, "target/release/shvet"));

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "shvet-")));
after(() => rmSync(scratch, { recursive: true }));

export const home = join(scratch, "dev");
export const workspace = join(home, "project");
diskFixture(home);
