import type { Block, Body, Expression } from "../../hcl/syntax.ts";
import { attributeOf, constantText } from "../../hcl/walk.ts";
import type { ProviderMajor } from "../model.ts";
import type { Module } from "./module.ts";

const CONSTRAINT = /^(>=|<=|!=|~>|[<>=])?v?(\d+)((?:\.\d+)*)/;

/** From the lock file; else from the constraints of all modules; else from how the provider block is written. */
export function helmProviderMajor(lockFile: Body | undefined, modules: readonly Module[]): ProviderMajor | undefined {
  const locked = lockFile?.blocks.filter(({ labels }) => labels[0]?.endsWith("/helm")).flatMap(ownVersion) ?? [];
  const settings = modules.flatMap((module) => module.settings);
  const providers = settings.filter(({ type, labels }) => type === "provider" && labels[0] === "helm");
  const constraints = [...providers.flatMap(ownVersion), ...settings.flatMap(requiredVersions)];
  return (
    onlyOne(locked.flatMap(majorsOf)) ??
    onlyOne(constraints.flatMap(majorsOf)) ??
    onlyOne(providers.flatMap(majorBySyntax))
  );
}

function onlyOne(majors: readonly ProviderMajor[]): ProviderMajor | undefined {
  return new Set(majors).size === 1 ? majors[0] : undefined;
}

function ownVersion({ body }: Block): string[] {
  return [constantText(attributeOf(body, "version")) ?? ""];
}

function requiredVersions({ body }: Block): string[] {
  const requirements = body.blocks
    .filter(({ type }) => type === "required_providers")
    .flatMap((each) => each.body.attributes);
  return requirements
    .filter(({ name, value }) => name === "helm" || /(^|\/)hashicorp\/helm$/i.test(fieldOf(value, "source") ?? ""))
    .map(({ value }) => constantText(value) ?? fieldOf(value, "version") ?? "");
}

function fieldOf(expression: Expression, name: string): string | undefined {
  if (expression.kind !== "object") return undefined;
  return constantText(expression.items.find(({ key }) => constantText(key) === name)?.value);
}

/** The major that each part of a constraint settles, if any. Provider 1 is read as 2, whose syntax it shares. */
function majorsOf(constraint: string): ProviderMajor[] {
  return constraint.split(",").flatMap((part) => {
    const [, operator = "=", digits, rest = ""] = CONSTRAINT.exec(part.replace(/\s/g, "")) ?? [];
    if (digits === undefined || operator === "!=") return [];
    const major = Number(digits);
    if (major >= 3 && !operator.startsWith("<")) return [3];
    const isBelowThree = major < 3 || (operator === "<" && major === 3 && !/[1-9]/.test(rest));
    return isBelowThree && !operator.startsWith(">") ? [2] : [];
  });
}

/** `kubernetes` is a block in provider 2 and an argument in provider 3. Neither accepts the other's form. */
function majorBySyntax({ body }: Block): ProviderMajor[] {
  if (body.blocks.some(({ type }) => type === "kubernetes")) return [2];
  return attributeOf(body, "kubernetes") ? [3] : [];
}
