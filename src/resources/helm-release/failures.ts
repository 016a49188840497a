import type { Chart } from "../../helm/chart.ts";
import type { RenderedObject, RenderFailure, SchemaProblem } from "../../helm/model.ts";
import { dependsOnValues } from "../../helm/render-failure.ts";
import { codeOfField, codeOfStop, valuesReadBy } from "../../helm/templates/code.ts";
import type { Problem, ProblemCode } from "../../kubernetes/problem.ts";
import { once } from "../../memo.ts";
import { code, say } from "../../report/phrase.ts";
import { isSecretPlace } from "../../secrets/markers.ts";
import { excerpt } from "../../value/excerpt.ts";
import { formatPath, keysOf, samePath } from "../../value/path.ts";
import type { Shape } from "../../value/shape.ts";
import type { Json } from "../../value/value.ts";
import { CLOSE, type Expected, type Failure, LONGEST_REFUSAL } from "../model.ts";
import { admissionOf } from "../stages/admission.ts";
import { lineOfField, lineOfRender, type OwnChart, valueAskedFor } from "./chart-lines.ts";
import { closenessToField, closenessToTemplate } from "./closeness.ts";

export function schemaFailure(problem: SchemaProblem): Failure {
  const { path, needs } = problem;
  return {
    kind: "value",
    stage: "schema",
    key: `schema ${keysOf(path)}`,
    path,
    expected: expectedBy(problem),
    refusal: { label: "The chart's schema needs", text: say`${needs} at ${excerpt(formatPath(path))}` },
    closeness: (node) => (samePath(node.path, path) ? 2 * CLOSE : 0),
  };
}

export function templateFailure(render: RenderFailure, chart: Chart | undefined, own?: OwnChart): Failure {
  const { kind, template, line, expression, message } = render;
  const words = wordsOf(render);
  const quoted = excerpt(words, LONGEST_REFUSAL);
  const isOwnWords = isWrittenIn(words, chart);
  return {
    kind: "template",
    stage: "render",
    key: `render ${kind} ${template ?? message} ${kind === "yaml" ? "" : line} ${expression}`,
    name: [template ?? "", kind, expression ?? (isOwnWords ? words : "")],
    render,
    refusal: { label: "The chart stops", text: template ? say`in ${code(template)}: ${quoted}` : quoted },
    closeness: chart && dependsOnValues(render) ? closenessToTemplate(render, chart) : undefined,
    source: own && ((old) => lineOfRender(render, own, old)),
    mayRead: chart && template ? readerOf(() => codeOfStop(chart, render)) : undefined,
    reads: chart && (() => valueAskedFor(render, chart)),
  };
}

export function fieldFailure(object: RenderedObject, problem: Problem, chart: Chart, own?: OwnChart): Failure {
  return {
    ...admissionOf(problem, object),
    kind: "field",
    key: `${object.template} ${object.kind} ${problem.outcome} ${problem.rule?.id ?? keysOf(problem.path)}`,
    object,
    isInSecret: isSecretPlace(object.body, problem.path),
    closeness: closenessToField(object.body, problem.path),
    mayRead: readerOf(() => codeOfField(chart, object.template, problem.path)),
    source: own && ((old) => lineOfField(object.template, problem.path, own, old)),
  };
}

function readerOf(code: () => string): Failure["mayRead"] {
  const reader = once(() => valuesReadBy(code()));
  return (path) => reader()(path);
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

/** The chart's or Go's own words, without the chain of includes. */
function wordsOf({ message }: RenderFailure): string {
  const stop = /^(?:execution|parse) error at \([^)]*\): /;
  const chain = /^.*(?:>|\)|converting YAML to JSON: yaml|decoding JSON: json): (?=\S)/s;
  return message.replace(stop.test(message) ? stop : chain, "").trim();
}

function isWrittenIn(words: string, chart: Chart | undefined): boolean {
  const literal = JSON.stringify(words);
  return [...(chart?.templates().values() ?? [])].some((text) => text.includes(literal));
}
