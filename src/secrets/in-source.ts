import { posix } from "node:path";
import { isCodeFile, isHclFile, isJsonFile } from "../hcl/file-names.ts";
import { parseFile } from "../hcl/parse.ts";
import type { Block, Body, Expression, SyntaxNode } from "../hcl/syntax.ts";
import { childNodes, constantText, dottedName, isSetTo } from "../hcl/walk.ts";
import { Memo, once, oncePer } from "../memo.ts";
import type { Span } from "../workspace/span.ts";
import { secretsInText } from "./in-text.ts";
import { type Beside, couldBeSecret, type Secrecy, secrecyBelow, secrecyOfFile, secrecyOfName } from "./names.ts";
import { merged, type Range } from "./ranges.ts";

const KEY_AND_VALUE = /(?<![\w-])([\w-]{1,100})["']? ?[:=] ?["']?([^\s"',{}[$]+)/g;

/** The text of a file, which is empty if it cannot be read. */
export type ReadText = (file: string) => string;

/** Stands for the folder of a module that a var file or a call gives its inputs to. */
const ANY_MODULE = "*";

/** An expression that is no object or list. */
interface Assignment {
  /** The module, and the names that lead to it there, such as `["app", "var", "db", "pin"]`. Empty if it has none. */
  readonly path: readonly string[];
  readonly expression: Expression;
  readonly isSecret: boolean;
}

/** Where files spell secrets out. It goes by their syntax, so it finds also those that no resource here uses. */
export class SourceSecrets {
  readonly #read: ReadText;
  readonly #files: readonly string[];
  /** The paths of sensitive variables, and of each variable or local that is given as a secret. */
  readonly #names = new Set<string>();
  readonly #ranges = new Memo<readonly Range[]>();

  /** `files` are the Terraform files of a root module, whose declarations count. */
  constructor(read: ReadText, files: Iterable<string> = []) {
    this.#read = read;
    this.#files = [...files];
    const bodies = this.#files.flatMap((file) => this.#bodyOf(file) ?? []);
    const addName = (file: string, name: string): void => {
      for (const module of [posix.dirname(file), ANY_MODULE]) this.#names.add(`${module}.${name}`);
    };
    for (const block of bodies.flatMap(({ blocks }) => blocks))
      if (block.type === "variable" && isDeclaredSensitive(block)) addName(block.span.file, `var.${block.labels[0]}`);
    let references = bodies.flatMap(aliasesIn);
    for (let count = -1; count !== references.length; ) {
      count = references.length;
      references = references.filter((each) => {
        const isSecret = this.#isSecret(each);
        if (isSecret) addName(each.expression.span.file, nameGivenBy(each.expression) ?? "");
        return !isSecret;
      });
    }
  }

  /** Undefined if the other knows no further name. */
  withNamesOf(other: SourceSecrets): SourceSecrets | undefined {
    if ([...other.#names].every((name) => this.#names.has(name))) return undefined;
    const wider = new SourceSecrets(this.#read, this.#files);
    for (const name of other.#names) wider.#names.add(name);
    return wider;
  }

  /** A file of data may be decoded into a secret that nothing here evaluates. A key of that secret's name is its only sign. */
  toWithholdIn(file: string): Range[] {
    const names = new Set([...this.#names].map((name) => name.slice(name.lastIndexOf(".") + 1)));
    const keys = names.size === 0 || this.#bodyOf(file) ? [] : this.#read(file).matchAll(KEY_AND_VALUE);
    const named = [...keys].flatMap(({ 0: whole, 1: key = "", 2: value = "", index }) =>
      names.has(key) ? [{ start: index + whole.length - value.length, end: index + whole.length }] : [],
    );
    return [...this.in(file), ...named];
  }

  /** Merged. */
  in(file: string): readonly Range[] {
    return this.#ranges.get(file, () => this.#find(file));
  }

  readonly texts = once((): string[] =>
    this.#files.flatMap((file) => this.in(file).map(({ start, end }) => this.#read(file).slice(start, end))),
  );

  /** A value that `--var` gives leads back to its variable's header. */
  isVariable({ file, start }: Span): boolean {
    return this.#read(file).startsWith("variable ", start);
  }

  /** What the name in a reference, such as `var.db_password`, or in a variable's header, says of its value. */
  secrecyOfReference({ file, start, end }: Span): Secrecy {
    const source =
      end - start < 200
        ? this.#read(file)
            .slice(start, end)
            .replace(/^variable +/, "var.")
        : "";
    if (!/^[\w.[\]"-]+$/.test(source)) return "none";
    const path = source.match(/[\w-]+/g) ?? [];
    return this.#hasSecretName([posix.dirname(file), ...path]) ? "all" : secrecyOfName(path.at(-1) ?? "");
  }

  #find(file: string): Range[] {
    const text = this.#read(file);
    const body = this.#bodyOf(file);
    if (!body) return secretsInText(text, secrecyOfFile(file, text));
    const inPart = ({ start, end }: Range): Range[] =>
      secretsInText(text.slice(start, end)).map((part) => ({ start: start + part.start, end: start + part.end }));
    const isVarFile = !isCodeFile(file) && !file.endsWith(".hcl");
    const comments = [...text.matchAll(/(?<=^|\s)(?:#|\/\/|\/\*).*/gm)];
    return merged([
      ...assignmentsIn(body).flatMap((each) =>
        this.#isSecret(each) ? literalsIn(each.expression, isVarFile) : textsIn(each.expression).flatMap(inPart),
      ),
      ...comments.flatMap(({ 0: comment, index }) => inPart({ start: index, end: index + comment.length })),
    ]);
  }

  #isSecret({ isSecret, path }: Assignment): boolean {
    return isSecret || this.#hasSecretName(path);
  }

  #hasSecretName(path: readonly string[]): boolean {
    return this.#names.size > 0 && path.some((_, index) => this.#names.has(path.slice(0, index + 1).join(".")));
  }

  #bodyOf(file: string): Body | undefined {
    const isTerraform = isHclFile(file) || isJsonFile(file) || this.#files.includes(file);
    return isTerraform ? parseFile(file, this.#read(file)).node : undefined;
  }
}

const aliasesIn = oncePer((file: Body) => assignmentsIn(file).filter(({ expression }) => nameGivenBy(expression)));

const assignmentsIn = oncePer((file: Body): Assignment[] => {
  const found: Assignment[] = [];

  function inBody({ attributes, blocks }: Body, outer: Secrecy, holder?: Block): void {
    const isKubernetesSecret = /^kubernetes_secret(_v1)?$/.test(holder?.labels[0] ?? "");
    const beside: Beside = (key) =>
      key === "kind" && isKubernetesSecret
        ? "Secret"
        : constantText(attributes.find(({ name }) => name === key)?.value);
    for (const { name, value } of attributes) {
      const isItsValue = holder && /^(variable\.default|output\.value)$/.test(`${holder.type}.${name}`);
      const own = isItsValue ? secrecyOfName(holder.labels[0] ?? "") : secrecyBelow(outer, name, beside);
      // An output is often sensitive for one part of what it refers to.
      const isSensitive = isItsValue && value.kind !== "member" && isDeclaredSensitive(holder);
      visit(value, pathOf(name, value, holder), isSensitive ? "all" : own);
    }
    for (const block of blocks) {
      const name = block.type === "dynamic" ? (block.labels[0] ?? "") : block.type;
      inBody(block.body, name === "content" ? outer : secrecyBelow(outer, name), block);
    }
  }

  function visit(node: SyntaxNode, path: readonly string[], secrecy: Secrecy): void {
    if (node.kind === "object") {
      const beside: Beside = (name) => {
        const other = node.items.find(({ key }) => constantText(key) === name);
        return other && (constantText(other.value) ?? "");
      };
      for (const { key, value } of node.items) {
        const name = constantText(key) ?? "";
        visit(value, path.length > 0 ? [...path, name] : path, secrecyBelow(secrecy, name, beside));
      }
    } else if (node.kind === "tuple") {
      const beside: Beside = (index) => constantText(node.items[Number(index)]);
      for (const [index, item] of node.items.entries()) visit(item, path, secrecyBelow(secrecy, index, beside));
    } else if (node.kind === "conditional") {
      for (const branch of [node.whenTrue, node.whenFalse]) visit(branch, path, secrecy);
    } else if (node.kind === "call") {
      const inner = node.name === "sensitive" ? "all" : secrecy;
      for (const [index, argument] of node.arguments.entries())
        visit(argument, path, givesItsValue(node.name, index) ? inner : "none");
    } else if (node.kind === "parentheses" || node.kind === "for" || node.kind === "index") {
      for (const child of childNodes(node)) visit(child, path, node.kind === "parentheses" ? secrecy : "none");
    } else if (isLeaf(node)) found.push({ path, expression: node, isSecret: secrecy !== "none" });
  }

  inBody(file, secrecyOfFile(file.span.file, ""));
  return found;
});

function pathOf(name: string, { span }: Expression, holder: Block | undefined): string[] {
  const module = posix.dirname(span.file);
  if (holder?.type === "locals") return [module, "local", name];
  if (holder?.type === "variable") return name === "default" ? [module, "var", holder.labels[0] ?? ""] : [];
  if (!holder && name === "inputs" && span.file.endsWith(".hcl")) return [ANY_MODULE, "var"];
  return !holder || holder.type === "module" ? [ANY_MODULE, "var", name] : [];
}

/** Whether an argument can be the secret that a function returns, as a file's name or a pattern cannot. */
export function givesItsValue(name: string, index: number): boolean {
  if (/file/.test(name)) return false;
  if (/^(lookup|get_env)$/.test(name)) return index === (name === "lookup" ? 2 : 1);
  if (/^(join|split|format|regex|regexall|indent)$/.test(name)) return index > 0;
  return index === 0 || /^(try|coalesce|merge|concat)$/.test(name);
}

function isLeaf(node: SyntaxNode): node is Expression {
  return ["literal", "number", "template", "variable", "member", "unary", "binary"].includes(node.kind);
}

/** Ephemeral values are kept out of the state because they are secrets, so they count as sensitive. */
export function isDeclaredSensitive({ body }: Block): boolean {
  return isSetTo(body, "sensitive", true) || isSetTo(body, "ephemeral", true);
}

/** The variable or local whose value an expression hands on, with the keys that follow it. */
function nameGivenBy(expression: Expression): string | undefined {
  const [only, more] = expression.kind === "template" ? expression.parts : [];
  if (only?.kind === "interpolation" && !more) return nameGivenBy(only.expression);
  return expression.kind === "member" ? /^(?:var|local)\..+/.exec(dottedName(expression) ?? "")?.[0] : undefined;
}

/** A var file has no code, so what looks like code there is a secret that lacks its quotes or its escapes. */
function literalsIn(expression: Expression, isVarFile: boolean): Range[] {
  if (isVarFile && expression.kind !== "literal" && constantText(expression) === undefined) return [expression.span];
  if (expression.kind === "number" || expression.kind === "unary") return [expression.span];
  const text = constantText(expression);
  if (text !== undefined && !couldBeSecret(text)) return [];
  if (expression.kind !== "template") return text === undefined ? [] : [expression.span];
  return expression.parts.flatMap((part) =>
    part.kind === "text" && (text !== undefined || /[\p{L}\p{N}]/u.test(part.text)) ? [part.span] : [],
  );
}

/** From the first part of a template to its last, which leaves its quotes out. */
function textsIn(expression: Expression): Range[] {
  if (expression.kind === "literal") return typeof expression.value === "string" ? [expression.span] : [];
  const parts = expression.kind === "template" ? expression.parts : [];
  const [first, last] = [parts[0], parts.at(-1)];
  return first && last ? [{ start: first.span.start, end: last.span.end }] : [];
}
