import { distinctBy } from "../../collections.ts";
import { formatPath, samePath } from "../../value/path.ts";
import type { JsonObject, Path } from "../../value/value.ts";
import { type Problem, problemKey } from "../problem.ts";
import type { KindSchema, Schema } from "../schema/schema.ts";
import { objectMeta } from "../schema/table.ts";
import { type Circumstances, checkCustomResource } from "./custom-resource.ts";
import { decode } from "./decode.ts";
import { Field } from "./field.ts";
import { DNS_NAME } from "./formats.ts";
import { nameFormatOf, validateMetadata } from "./rules/metadata.ts";
import { validate } from "./validate.ts";

/** What the API server makes of an object. Of an unknown kind, only the metadata can be checked. */
export function admit(
  object: JsonObject,
  kind: KindSchema | undefined,
  isNewerThanTable: boolean,
  circumstances: Circumstances = {},
): Problem[] {
  const isBuiltIn = kind !== undefined && !kind.custom;
  const schema: Schema = isBuiltIn
    ? kind.schema
    : { type: "object", properties: new Map([["metadata", objectMeta()]]) };
  const problems: Problem[] = [];
  const decoded = decode(isBuiltIn ? object : { metadata: object.metadata ?? null }, schema, [], problems);
  const root = new Field(decoded, schema, [], { problems, isNewerThanTable });
  const nameFormat = kind?.custom ? DNS_NAME : nameFormatOf(isBuiltIn ? String(object.kind) : "", isNewerThanTable);
  validateMetadata(root.get("metadata"), nameFormat, kind?.namespaced ?? true);
  validate(root);
  const known = (isNewerThanTable ? withoutUnknownFields(problems) : problems).map((problem) => {
    const isAboutNamespace = problem.code === "invalid-value" && samePath(problem.path, ["metadata", "namespace"]);
    return !kind && isAboutNamespace ? { ...problem, needsScope: true } : problem;
  });
  return withoutRepeats([...known, ...(kind?.custom ? checkCustomResource(object, kind, circumstances) : [])]);
}

/** A field that the table lacks may be real, and may be the one that its parent seems to miss. */
function withoutUnknownFields(problems: readonly Problem[]): Problem[] {
  const parents = problems.filter(({ code }) => code === "unknown-field").map(({ path }) => path.slice(0, -1));
  const isExcused = ({ code, path }: Problem) => code === "missing-field" && parents.some((at) => samePath(at, path));
  return problems.filter((problem) => problem.code !== "unknown-field" && !isExcused(problem));
}

/** One problem to a field and code. Nothing is missing below what is missing, and a null that fails is not silent. */
function withoutRepeats(problems: readonly Problem[]): Problem[] {
  const failures = problems.filter(({ outcome }) => outcome === "fails");
  const aroundFailures = new Set(failures.flatMap(({ path }) => [...ancestorsOf(path), formatPath(path)]));
  const missing = new Set(failures.filter(({ code }) => code === "missing-field").map(({ path }) => formatPath(path)));
  return distinctBy(problems, problemKey).filter(({ code, path }) => {
    if (code === "null-value") return !aroundFailures.has(formatPath(path));
    return code !== "missing-field" || !ancestorsOf(path).some((ancestor) => missing.has(ancestor));
  });
}

function ancestorsOf(path: Path): string[] {
  return path.map((_, length) => formatPath(path.slice(0, length)));
}
