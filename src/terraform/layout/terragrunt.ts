import { posix } from "node:path";
import type { Block, Body, Expression } from "../../hcl/syntax.ts";
import { attributeOf, constantText } from "../../hcl/walk.ts";
import { LIMITS, LimitError } from "../../limits.ts";
import { object, string, tuple, written } from "../../value/build.ts";
import { scalarText } from "../../value/text.ts";
import { hasMarker, unknown } from "../../value/unknown.ts";
import type { Value } from "../../value/value.ts";
import type { Span } from "../../workspace/span.ts";
import { childPath } from "../../workspace/workspace.ts";
import { EvaluationError } from "../error.ts";
import { Budget } from "../expressions/budget.ts";
import { evaluatePart } from "../expressions/evaluate.ts";
import { LazyValues, withinLimits } from "../expressions/failure.ts";
import { type Names, newScope, type Reference, type Resolved, type Run, type Scope } from "../expressions/scope.ts";
import { absolutePath, type Files, relativePath, resolvePath } from "../files.ts";
import { record } from "../modules/repetition.ts";

export const TERRAGRUNT_FILE = "terragrunt.hcl";

/** A Terragrunt file, as the unit in `run.folder` sees it. */
export class TerragruntFile implements Names {
  readonly #scope: Scope;
  readonly #values: LazyValues;
  readonly #body: Body | undefined;
  #includes: ReadonlyMap<Block, TerragruntFile | undefined> | undefined;

  static unit(files: Files, path: string): TerragruntFile {
    return new TerragruntFile(
      { files, budget: new Budget(), folder: posix.dirname(path) },
      path,
      posix.dirname(path),
      0,
    );
  }

  private constructor(
    readonly run: Run,
    readonly path: string,
    readonly unitFolder: string,
    readonly depth: number,
  ) {
    if (depth > LIMITS.moduleDepth) {
      throw new LimitError(`Terragrunt files read each other deeper than the limit of ${LIMITS.moduleDepth} levels`);
    }
    this.#scope = newScope(run, this, path);
    this.#values = new LazyValues(this.#scope);
    this.#body = run.files.parse(path);
  }

  /** The files that it includes, and then itself: weakest first. */
  get layers(): TerragruntFile[] {
    return [...[...this.#included().values()].filter((file) => file !== undefined), this];
  }

  /** `terraform.source`, which may hold markers. */
  source(): string | undefined {
    return this.layers.flatMap((file) => file.#settings("source", file.#blocks("terraform"))).at(-1);
  }

  /** The files that `extra_arguments` hands to Terraform. */
  varFiles(): string[] {
    return this.layers.flatMap((file) => {
      const extras = file.#blocks("terraform").flatMap((block) => block.body.blocks);
      const flagged = file.#settings("arguments", extras).flatMap((text, at, all) => {
        return all[at - 1] === "-var-file" ? [text] : (/^--?var-file=(.*)/.exec(text)?.[1] ?? []);
      });
      const listed = ["required_var_files", "optional_var_files"].flatMap((name) => file.#settings(name, extras));
      return [...flagged, ...listed].map((path) => resolvePath(this.run.folder, path));
    });
  }

  /** Its inputs, merged over those of its includes. Unknown if a part of them is out of reach. */
  inputs(): Value {
    const origin = written({ file: this.path, start: 0, end: 0 });
    const own = (file: TerragruntFile | undefined): Value => {
      const body = file && file.#body;
      if (!body) return unknown(`${this.path}:inputs`, origin);
      const expression = attributeOf(body, "inputs");
      return expression ? file.#evaluate(expression) : object([], origin);
    };
    return [...this.#included()].reduceRight((stronger, [block, file]) => {
      const strategy = constantText(attributeOf(block.body, "merge_strategy"));
      return strategy === "no_merge" ? stronger : merged(own(file), stronger, strategy === "deep");
    }, own(this));
  }

  resolve({ name, keys, span }: Reference, scope: Scope): Resolved {
    const first = keys[0] && scalarText(keys[0]);
    const local = name === "local" ? this.#locals().find((each) => each.name === first) : undefined;
    if (local) return { value: this.#local(local.name, local.value, scope), used: 1 };
    for (const [{ labels }, file] of name === "include" ? this.#included() : []) {
      if (file && labels[0] === undefined) return { value: file.#exposed(span, scope), used: 0 };
      if (file && labels[0] === first) return { value: file.#exposed(span, scope), used: 1 };
    }
    return { value: unknown(`${this.path}:${name}`, written(span)), used: 0 };
  }

  call(name: string, args: readonly Value[], span: Span, scope: Scope): Value | undefined {
    const [first, fallback] = args;
    const text = first && scalarText(first);
    if (text !== undefined && hasMarker(text)) return undefined;
    if (name === "read_terragrunt_config") {
      const file = this.#open(text, true);
      return file ? file.#exposed(span, scope) : fallback;
    }
    const path =
      name === "find_in_parent_folders" ? this.#findAbove(text ?? TERRAGRUNT_FILE) : this.#pathFunction(name);
    if (path !== undefined) return string(path, { step: "call", name, arguments: args, span });
    if (name !== "find_in_parent_folders" || fallback) return name === "find_in_parent_folders" ? fallback : undefined;
    throw new EvaluationError("No parent folder in the repository holds this file.", span);
  }

  #pathFunction(name: string): string | undefined {
    const { folder } = this.run;
    const parent = () => posix.dirname((this.depth === 0 && this.layers[0]?.path) || this.path);
    switch (name) {
      case "get_terragrunt_dir":
        return absolutePath(folder);
      case "get_original_terragrunt_dir":
        return absolutePath(this.unitFolder);
      case "get_parent_terragrunt_dir":
        return absolutePath(parent());
      case "get_repo_root":
        return absolutePath(".");
      case "get_path_to_repo_root":
        return relativePath(folder, ".");
      case "get_path_from_repo_root":
        return folder;
      case "path_relative_to_include":
        return relativePath(parent(), folder);
      case "path_relative_from_include":
        return relativePath(folder, parent());
      default:
        return undefined;
    }
  }

  #findAbove(name: string): string | undefined {
    for (let folder = this.run.folder; folder !== "."; ) {
      folder = posix.dirname(folder);
      if (this.run.files.find(posix.normalize(childPath(folder, name)))) return absolutePath(childPath(folder, name));
    }
    return undefined;
  }

  /** A file that is read is its own unit. One that is included works for the unit that includes it. */
  #open(path: string | undefined, asOwnUnit: boolean): TerragruntFile | undefined {
    const file = path === undefined ? undefined : resolvePath(this.run.folder, path);
    if (!file || !this.run.files.find(file) || this.run.files.workspace.kind(file) !== "file") return undefined;
    const run = asOwnUnit ? { ...this.run, folder: posix.dirname(file) } : this.run;
    run.budget.charge(run.files.text(file)?.length ?? 0);
    return new TerragruntFile(run, file, this.unitFolder, this.depth + 1);
  }

  #included(): ReadonlyMap<Block, TerragruntFile | undefined> {
    if (this.#includes) return this.#includes;
    // While the paths are evaluated, there are none.
    this.#includes = new Map();
    const open = (block: Block) => this.#open(this.#settings("path", [block])[0], false);
    this.#includes = new Map(this.#blocks("include").map((block) => [block, open(block)]));
    return this.#includes;
  }

  #exposed(span: Span, scope: Scope): Value {
    return this.#values.get("", span, scope, (home) => {
      const locals = this.#locals().map(({ name, value }) => [name, this.#local(name, value, home)]);
      const origin = written(span);
      return record({ locals: record(Object.fromEntries(locals), origin), inputs: this.inputs() }, origin);
    });
  }

  #local(name: string, expression: Expression, scope: Scope): Value {
    return this.#values.get(name, expression.span, scope, (home) => evaluatePart(expression, home));
  }

  #locals(): Body["attributes"] {
    return this.#blocks("locals").flatMap((block) => block.body.attributes);
  }

  #blocks(type: string): Block[] {
    return this.#body?.blocks.filter((block) => block.type === type) ?? [];
  }

  /** The strings that an argument of these blocks gives, alone or in a list. */
  #settings(name: string, blocks: readonly Block[]): string[] {
    const values = blocks.flatMap(({ body }) => attributeOf(body, name) ?? []).map((each) => this.#evaluate(each));
    return values
      .flatMap((value) => ("items" in value ? value.items : [value]))
      .flatMap((item) => scalarText(item) ?? []);
  }

  #evaluate(expression: Expression): Value {
    return withinLimits(expression.span, this.#scope, () => evaluatePart(expression, this.#scope));
  }
}

/** A deep merge joins lists and merges maps at every level. */
function merged(weaker: Value, stronger: Value, deep: boolean): Value {
  if (deep && "items" in weaker && "items" in stronger)
    return tuple([...weaker.items, ...stronger.items], stronger.origin);
  if (!("entries" in stronger)) return stronger;
  // The marker as a key says that there may be more entries than these.
  const doubt = weaker.kind === "unknown" ? [{ key: string(weaker.marker, weaker.origin), value: weaker }] : [];
  const below = "entries" in weaker ? weaker.entries : undefined;
  const above = Array.from(stronger.entries, ([name, entry]) => {
    const under = deep ? below?.get(name)?.value : undefined;
    return under ? { ...entry, value: merged(under, entry.value, true) } : entry;
  });
  return object([...doubt, ...(below?.values() ?? []), ...above], stronger.origin);
}

/** Where a `terraform.source` leads: a folder of the repository, or a module to fetch. */
export function terragruntSource(
  source: string,
  unitFolder: string,
): { readonly folder: string } | { readonly source: string; readonly version?: string } {
  if (/^(\.\.?(\/|$)|\/)/.test(source)) return { folder: resolvePath(unitFolder, source) };
  const [, address, version] = /^tfr:\/\/\/?([^?]+)(?:\?version=(.*))?$/.exec(source) ?? [];
  return address ? { source: address, version } : { source };
}
