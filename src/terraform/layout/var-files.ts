import { posix } from "node:path";
import { childPath, type FolderEntry, foldersAbove, isWithin } from "../../workspace/workspace.ts";
import type { Files } from "../files.ts";
import type { Environment, EvaluationNotice } from "../model.ts";
import { stagesIn } from "./stages.ts";
import type { Survey } from "./survey.ts";

/** Terraform loads these by itself, in this order. */
const AUTOMATIC_FILES = [/(^|\/)terraform\.tfvars(\.json)?$/, /\.auto\.tfvars(\.json)?$/];
const AUTOMATIC = /^terraform$|\.auto$/;
const SHARED = /^(_?common|globals?|shared|defaults|base|secrets?)$/;
const NOT_INPUTS = /(^|[._-])(backend|example|sample|template)($|[._-])/;
const NOT_ENVIRONMENTS = /^(examples?|tests|fixtures)$/;

interface VarFile {
  readonly path: string;
  readonly folder: string;
  /** The name with no `.tfvars`. */
  readonly stem: string;
  readonly variables: readonly string[];
}

/** The files that Terraform loads unasked, weakest first. */
export function automaticVarFiles(folder: string, entries: readonly FolderEntry[]): string[] {
  const names = entries.filter(({ kind }) => kind === "file").map(({ name }) => name);
  return AUTOMATIC_FILES.flatMap((pattern) => names.filter((name) => pattern.test(name))).map((name) =>
    childPath(folder, name),
  );
}

export function isAutomatic(varFile: string): boolean {
  return AUTOMATIC_FILES.some((pattern) => pattern.test(varFile));
}

/** Sorts a repository's var files into the environments of its root modules. */
export class VarFiles {
  /** The nearest folder at or above each file that is a module or a Terragrunt unit. */
  readonly #owners: ReadonlyMap<string, string | undefined>;
  readonly #moduleNames: ReadonlySet<string>;
  readonly #read = new Map<string, VarFile>();

  constructor(
    readonly files: Files,
    { modules, varFiles, terragruntFiles }: Survey,
  ) {
    const owners = new Set([...modules.keys(), ...terragruntFiles.map(posix.dirname)]);
    const inputs = varFiles.filter((path) => !NOT_INPUTS.test(stemOf(path)));
    this.#owners = new Map(inputs.map((path) => [path, foldersAbove(path).find((folder) => owners.has(folder))]));
    this.#moduleNames = new Set(Array.from(modules.keys(), (folder) => posix.basename(folder)));
  }

  /** The files that could be meant for a root, by where they lie and what they are called. */
  candidates(root: string): string[] {
    const name = posix.basename(root);
    return [...this.#owners].flatMap(([path, owner]) => {
      if (posix.dirname(path) === root && AUTOMATIC.test(stemOf(path))) return [];
      const words = wordsOf(posix.relative(`/${owner ?? ""}`, `/${path}`));
      if (words.some((word) => NOT_ENVIRONMENTS.test(word))) return [];
      if (owner === root) return [path];
      if (owner !== undefined && !isWithin(owner, root)) return [];
      if (words.includes(name)) return [path];
      const isForAnother = words.some(
        (word) => this.#moduleNames.has(word) && !SHARED.test(word) && word !== "terraform",
      );
      return owner === undefined && !isForAnother && !root.split("/").includes("modules") ? [path] : [];
    });
  }

  /** The named environments of a root that declares these variables, without the automatic files. */
  environments(root: string, declared: ReadonlySet<string>): Environment[] {
    const fitting = this.candidates(root)
      .map((path) => this.#readFile(path))
      .filter((file) => this.#fits(file, root, declared));
    const groups = groupFiles(fitting, root);
    const names = withoutCommonStart(groups.map(({ words }) => words.filter((word) => word !== posix.basename(root))));
    return groups.map(({ files }, index) => ({ name: names[index] ?? "", varFiles: files.map(({ path }) => path) }));
  }

  /** Why some of a root's candidates, which Terraform may well take, could not be sorted into its environments. */
  unread(root: string): EvaluationNotice[] {
    const candidates = new Set(this.candidates(root).map((path) => this.files.find(path)));
    return this.files.notices.filter(({ span, cutsCode }) => cutsCode && candidates.has(span.file));
  }

  /** A file from a separate tree that is not named for the root must be mostly about the root's variables. */
  #fits({ path, stem, variables }: VarFile, root: string, declared: ReadonlySet<string>): boolean {
    const isOwn = this.#owners.get(path) === root || wordsOf(path).includes(posix.basename(root));
    // One that cannot be read is kept, so that its syntax error is reported.
    if (isOwn && !this.files.parse(path)) return true;
    const matching = variables.filter((name) => declared.has(name)).length;
    return matching > (isOwn || SHARED.test(stem) ? 0 : variables.length / 2);
  }

  #readFile(path: string): VarFile {
    const file = this.#read.get(path) ?? {
      path,
      folder: posix.dirname(path),
      stem: stemOf(path),
      variables: this.files.parse(path)?.attributes.map(({ name }) => name) ?? [],
    };
    this.#read.set(path, file);
    return file;
  }
}

/** Each group is one environment: the shared files of its folder and of those above, and then its own. */
function groupFiles(all: readonly VarFile[], root: string): { words: string[]; files: VarFile[] }[] {
  const isShared = ({ stem }: VarFile) => SHARED.test(stem) || AUTOMATIC.test(stem);
  const rank = ({ folder, stem }: VarFile) =>
    folder.length * 4 + ["terraform", "auto"].indexOf(stem.split(".").at(-1) ?? "");
  const shared = all.filter(isShared).sort((a, b) => rank(a) - rank(b));
  return [...new Set(all.map(({ folder }) => folder))].flatMap((folder) => {
    const inherited = shared.filter(
      (file) => file.folder === folder || (isWithin(file.folder, folder) && appliesBelow(file)),
    );
    const own = all.filter((file) => file.folder === folder && !isShared(file));
    const words = folder.split("/");
    if (own.length === 0) {
      const servesOthers = all.some((file) => file.folder !== folder && isWithin(folder, file.folder));
      return servesOthers && inherited.every(appliesBelow) ? [] : [{ words, files: inherited }];
    }
    if (folder !== root && areParts(own, folder)) return [{ words, files: [...inherited, ...own] }];
    return own.map((file) => ({ words: [...words, file.stem], files: [...inherited, file] }));
  });
}

/** `env/common.tfvars` serves `env/prod/`. A `terraform.tfvars` serves its own folder alone. */
function appliesBelow({ stem }: VarFile): boolean {
  return SHARED.test(stem.replace(/\.auto$/, ""));
}

/** `prod/app.tfvars` and `prod/db.tfvars` are parts of one environment. In any doubt, files are kept apart. */
function areParts(files: readonly VarFile[], folder: string): boolean {
  const variables = files.flatMap((file) => file.variables);
  const isNamedByFolder =
    stagesIn(posix.basename(folder)).length > 0 && files.every(({ stem }) => stagesIn(stem).length === 0);
  return isNamedByFolder && new Set(variables).size === variables.length;
}

function withoutCommonStart(paths: readonly string[][]): string[] {
  const [first = []] = paths;
  let common = 0;
  while (paths.length > 0 && paths.every((words) => common < words.length - 1 && words[common] === first[common]))
    common += 1;
  return paths.map(
    (words) =>
      words
        .slice(common)
        .filter((word) => word !== ".")
        .join("/") || "default",
  );
}

function stemOf(path: string): string {
  return posix.basename(path).replace(/\.tfvars(\.json)?$/, "");
}

function wordsOf(path: string): string[] {
  return [...path.split("/").slice(0, -1), stemOf(path)];
}
