import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { packageFile } from "../../src/package-root.ts";
import type { Lines, ResourceResult } from "../../src/report/report.ts";

interface Place {
  readonly file: string;
  readonly lines: readonly [first: number, last: number];
}

export interface Fault extends Place {
  readonly also?: readonly Place[];
}

/** bench/cases/README.md says what each field means. */
export interface Labels {
  readonly kind: "fails" | "silent" | "clean";
  readonly faults: readonly Fault[];
  readonly findings?: number;
  readonly checked?: readonly ResourceResult["checked"][];
  readonly needs_a_person?: boolean;
  readonly warning_is_enough?: boolean;
}

/** The others hold only the files that differ from `input`. */
export type Version = "before" | "input" | "fixed";

export class Case {
  readonly group: string;
  readonly name: string;

  constructor(readonly folder: string) {
    this.group = basename(dirname(folder));
    this.name = basename(folder);
  }

  get labels(): Labels {
    return JSON.parse(readFileSync(join(this.folder, "case.json"), "utf8"));
  }

  get hasRelease(): boolean {
    return /^resource "helm_release"/m.test(codeIn(join(this.folder, "input")));
  }

  has(version: Version): boolean {
    return existsSync(join(this.folder, version));
  }

  /** Writes that version of the code over whatever `target` holds. */
  layOut(version: Version, target: string): string {
    for (const layer of new Set(["input", version])) cpSync(join(this.folder, layer), target, { recursive: true });
    return target;
  }
}

/** Whether the lines touch the fault, or a place that is as right, and are not much wider. */
export function pointsAt({ file, line, endLine }: Lines, fault: Fault): boolean {
  return [fault, ...(fault.also ?? [])].some(
    ({ file: own, lines: [first, last] }) =>
      file === own && line <= last && first <= endLine && endLine - line <= last - first + 6,
  );
}

/** The text of all Terraform and var files below a folder. */
export function codeIn(folder: string): string {
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .flatMap((file) => (/\.(tf|tfvars)$/.test(file) ? readFileSync(join(folder, file), "utf8") : []))
    .join("\n");
}

/** npm runs a script in the package's folder, and says where it was started. */
export function givenPath(path: string): string {
  return resolve(process.env.INIT_CWD ?? ".", path);
}

/** Each folder is a case, or has cases at any depth. With none, they are the project's own. */
export function findCases(folders: readonly string[]): Case[] {
  return (folders.length > 0 ? folders : [packageFile("bench/cases")]).flatMap((folder) => {
    const cases = casesIn(givenPath(folder));
    if (cases.length === 0) throw new Error(`There is no case in ${folder}. A case is a folder that has input/.`);
    return cases;
  });
}

function casesIn(folder: string): Case[] {
  if (existsSync(join(folder, "input"))) return [new Case(folder)];
  const names = readdirSync(folder, { withFileTypes: true }).flatMap((each) => (each.isDirectory() ? each.name : []));
  return names.sort().flatMap((name) => casesIn(join(folder, name)));
}
