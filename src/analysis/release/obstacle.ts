import type { RenderedObject, RenderFailure, SchemaProblem } from "../../helm/model.ts";
import type { Problem, ProblemCode } from "../../kubernetes/problem.ts";
import { code, say } from "../../report/phrase.ts";
import type { JourneyRow } from "../../report/report.ts";
import type { Expected } from "../../rules/rule.ts";
import { excerpt } from "../../value/excerpt.ts";
import { formatPath } from "../../value/path.ts";
import type { Shape } from "../../value/shape.ts";
import type { Json, Path } from "../../value/value.ts";

/** Something that a trial ran into. The key leaves out names and indexes, which a mend may move. */
export type Obstacle = { readonly key: string; readonly fails: boolean } & (
  | { readonly kind: "schema"; readonly problem: SchemaProblem }
  | { readonly kind: "render"; readonly failure: RenderFailure }
  | { readonly kind: "object"; readonly problem: Problem; readonly object: RenderedObject }
);

const named = (path: Path): Path => path.filter((step) => typeof step === "string");

export function schemaObstacle(problem: SchemaProblem): Obstacle {
  return { kind: "schema", problem, fails: true, key: `schema ${named(problem.path)}` };
}

export function renderObstacle(failure: RenderFailure): Obstacle {
  const { kind, template, line, expression, message } = failure;
  return {
    kind: "render",
    failure,
    fails: true,
    key: `render ${kind} ${template ?? message} ${kind === "yaml" ? "" : line} ${expression}`,
  };
}

export function objectObstacle(object: RenderedObject, problem: Problem): Obstacle {
  return {
    kind: "object",
    object,
    problem,
    fails: problem.outcome === "fails",
    key: `${object.template} ${object.kind} ${problem.outcome} ${named(problem.path)}`,
  };
}

export function countOf(obstacles: readonly Obstacle[], { key }: Obstacle): number {
  return obstacles.filter((obstacle) => obstacle.key === key).length;
}

export function needOf({ code, shapes, allowed, stored }: Problem): Expected {
  // A value can be invalid for its type alone, as a port that is a string of digits is.
  const either: Shape[] = ["string", "integer"];
  return {
    code,
    allowed,
    stored,
    shapes: shapes ?? (["invalid-value", "number-text", "null-value", "null-vanishes"].includes(code) ? either : []),
  };
}

export function schemaNeed({ keyword, types, allowed }: SchemaProblem): Expected {
  const codes: Record<string, ProblemCode> = {
    type: "wrong-type",
    additionalProperties: "unknown-field",
    required: "missing-field",
  };
  const shapes = types
    .filter((type) => type !== "null")
    .map((type) => (type === "array" ? "list" : type === "object" ? "map" : type) as Shape);
  const any: Shape[] = keyword === "additionalProperties" ? [] : ["string", "number", "boolean"];
  return {
    code: codes[keyword] ?? "invalid-value",
    shapes: shapes.length > 0 ? shapes : any,
    allowed: allowed as readonly Json[],
  };
}

export function problemRow(problem: Problem, kind: string, name: string): JourneyRow {
  const place = say`${excerpt(formatPath(problem.path))} of ${kind} ${excerpt(name)}`;
  if (problem.code === "unknown-field" && problem.outcome === "silent")
    return { label: "Kubernetes drops", text: place };
  const [, needs = "", aside = ""] = /^(.*?)(, (?:as|such as|since) .*)?$/s.exec(problem.needs) ?? [];
  return { label: "Kubernetes needs", text: say`${needs} at ${place}${aside}` };
}

/** Helm's own words can repeat any value, so they are given only where none is secret. */
export function obstacleRow(obstacle: Obstacle, mayQuoteHelm: boolean): JourneyRow {
  if (obstacle.kind === "object") return problemRow(obstacle.problem, obstacle.object.kind, obstacle.object.name);
  if (obstacle.kind === "schema") {
    return {
      label: "The chart's schema needs",
      text: say`${obstacle.problem.needs} at ${excerpt(formatPath(obstacle.problem.path))}`,
    };
  }
  const { template, message } = obstacle.failure;
  const words = mayQuoteHelm
    ? excerpt(message.replace(/^.*(?:>|\)|converting YAML to JSON: yaml|decoding JSON: json): (?=\S)/s, ""))
    : say`Helm's message is withheld, as it could show a secret`;
  return { label: "The chart stops", text: template ? say`in ${code(template)}: ${words}` : words };
}
