import type { Chart } from "../../helm/chart.ts";
import type { RenderedObject, RenderFailure, SchemaProblem } from "../../helm/model.ts";
import type { Problem, ProblemCode } from "../../kubernetes/problem.ts";
import { code, say } from "../../report/phrase.ts";
import type { JourneyRow } from "../../report/report.ts";
import { excerpt } from "../../value/excerpt.ts";
import { formatPath, samePath } from "../../value/path.ts";
import type { Shape } from "../../value/shape.ts";
import type { Json, Path, Value } from "../../value/value.ts";
import { admissionOf } from "../admission.ts";
import { CLOSE, type Expected, type Failure } from "../model.ts";
import { holdsSecrets } from "../secrets.ts";
import { closenessToField, closenessToTemplate } from "./closeness.ts";

const named = (path: Path): Path => path.filter((step) => typeof step === "string");

export function schemaFailure(problem: SchemaProblem): Failure {
  const { path, needs } = problem;
  return {
    kind: "value",
    stage: "schema",
    key: `schema ${named(path)}`,
    path,
    expected: expectedBy(problem),
    refusal: { label: "The chart's schema needs", text: say`${needs} at ${excerpt(formatPath(path))}` },
    closeness: (node) => (samePath(node.path, path) ? 2 * CLOSE : 0),
  };
}

export function templateFailure(render: RenderFailure, chart: Chart, values: Value): Failure {
  const { kind, template, line, expression, message } = render;
  return {
    kind: "template",
    stage: "render",
    key: `render ${kind} ${template ?? message} ${kind === "yaml" ? "" : line} ${expression}`,
    render,
    refusal: refusalOf(render, values),
    closeness: closenessToTemplate(render, chart),
  };
}

export function fieldFailure(object: RenderedObject, problem: Problem): Failure {
  return {
    ...admissionOf(problem, object),
    kind: "field",
    key: `${object.template} ${object.kind} ${problem.outcome} ${named(problem.path)}`,
    object,
    closeness: closenessToField(object.body, problem.path),
  };
}

function expectedBy({ keyword, types, allowed }: SchemaProblem): Expected {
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

/** Helm's own words can repeat any value, so they are given only where none is secret. */
function refusalOf({ template, message }: RenderFailure, values: Value): JourneyRow {
  const words = holdsSecrets(values)
    ? say`Helm's message is withheld, as it could show a secret`
    : excerpt(message.replace(/^.*(?:>|\)|converting YAML to JSON: yaml|decoding JSON: json): (?=\S)/s, ""));
  return { label: "The chart stops", text: template ? say`in ${code(template)}: ${words}` : words };
}
