import type { Block, Body, Expression } from "../../hcl/syntax.ts";
import { attributeOf, constantText } from "../../hcl/walk.ts";
import type { ProviderMajor } from "../model.ts";
import { EMBEDDED_HELMS, type EmbeddedHelm } from "../provider-table.ts";
import type { Module } from "./module.ts";

const CONSTRAINT = /^(>=|<=|!=|~>|[<>=])?v?(\d+)((?:\.\d+)*)/;
const [MAJOR, MINOR] = [1_000_000, 1000];

/** From the lock file; else from the constraints of all modules; else from how the provider block is written. */
export function helmProviderMajor(lockFile: Body | undefined, modules: readonly Module[]): ProviderMajor | undefined {
  const { locked, constraints, providers } = versionsGiven(lockFile, modules);
  return (
    onlyOne(locked.flatMap(majorsOf)) ??
    onlyOne(constraints.flatMap(majorsOf)) ??
    onlyOne(providers.flatMap(majorBySyntax))
  );
}

/** The Helm in each release of the provider that the lock file, or else the constraints, allow. The newest is first. */
export function allowedHelms(lockFile: Body | undefined, modules: readonly Module[]): EmbeddedHelm[] {
  const { locked, constraints } = versionsGiven(lockFile, modules);
  const ranges = (locked.length > 0 ? locked : constraints).flatMap((each) => each.split(",")).map(rangeOf);
  const lowest = ranges.reduce((most, [from]) => Math.max(most, from), 0);
  const end = ranges.reduce((least, [, to]) => Math.min(least, to), Infinity);
  const starts = EMBEDDED_HELMS.map(({ since }) => rangeOf(since)[0]);
  return EMBEDDED_HELMS.filter(
    (_, index) => Math.max(lowest, starts[index] ?? 0) < Math.min(end, starts[index - 1] ?? Infinity),
  ).map(({ helm }) => helm);
}

function versionsGiven(lockFile: Body | undefined, modules: readonly Module[]) {
  const locked = lockFile?.blocks.filter(({ labels }) => labels[0]?.endsWith("/helm")).flatMap(ownVersion) ?? [];
  const settings = modules.flatMap((module) => module.settings);
  const providers = settings.filter(({ type, labels }) => type === "provider" && labels[0] === "helm");
  const constraints = [...providers.flatMap(ownVersion), ...settings.flatMap(requiredVersions)];
  return { locked, constraints, providers };
}

/** The versions that one part of a constraint allows, each as one number: the first, and the one after the last. */
function rangeOf(part: string): readonly [from: number, to: number] {
  const [, operator = "=", digits, rest = ""] = CONSTRAINT.exec(part.replace(/\s/g, "")) ?? [];
  if (digits === undefined || operator === "!=") return [0, Infinity];
  const [major = 0, minor = 0, patch] = `${digits}${rest}`.split(".").map(Number);
  const version = major * MAJOR + minor * MINOR + (patch ?? 0);
  if (operator === "~>") return [version, patch === undefined ? (major + 1) * MAJOR : version - patch + MINOR];
  if (operator.startsWith(">")) return [operator === ">" ? version + 1 : version, Infinity];
  return [operator === "=" ? version : 0, operator === "<" ? version : version + 1];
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
    const [from, to] = rangeOf(part);
    return from >= 3 * MAJOR ? [3] : to <= 3 * MAJOR ? [2] : [];
  });
}

/** `kubernetes` is a block in provider 2 and an argument in provider 3. Neither accepts the other's form. */
function majorBySyntax({ body }: Block): ProviderMajor[] {
  if (body.blocks.some(({ type }) => type === "kubernetes")) return [2];
  return attributeOf(body, "kubernetes") ? [3] : [];
}
