import { goPattern } from "../../go-pattern.ts";
import type { EvaluatedBody } from "../../terraform/model.ts";
import { providerSchema } from "../../terraform/provider-table.ts";
import { scalarText } from "../../value/text.ts";
import { valueAt } from "../../value/tree.ts";
import { isKnown } from "../../value/unknown.ts";
import type { Value } from "../../value/value.ts";
import type { Failure } from "../model.ts";
import {
  argumentFailure,
  argumentFailures,
  COMPUTED,
  FIELD_MANAGER,
  GO_DURATION,
  refusedArgument,
  type Validator,
} from "../stages/arguments.ts";
import type { Target } from "../target.ts";

const FIELD_PATH = /^\s*[\p{L}_][\p{L}\d_-]*(\.[\p{L}_][\p{L}\d_-]*|\[\s*(\d+|"(?:[^"\\]|\\.)*")\s*\])*\s*$/u;
const A_FIELD_PATH = 'a path such as spec.ports[0] or metadata.labels["a/b"]';

const TIMEOUT: Validator = (text) => text !== "" && GO_DURATION(text);

/** The `plan` stage: the arguments beside the manifest. `kind` is the manifest's, if it is known. */
export function planFailures(target: Target, kind: string | undefined): Failure[] {
  const { arguments: given, blocks, enabled } = target.resource;
  const inSchema = argumentFailures(target, {
    schemas: [providerSchema("kubernetes 3").resource, providerSchema("kubernetes 2").resource],
    validators: {
      "field_manager.name": FIELD_MANAGER,
      "timeouts.create": (text) => (/^0+[a-z]*$/.test(text) ? "more than no time" : TIMEOUT(text)),
      "timeouts.update": TIMEOUT,
      "timeouts.delete": TIMEOUT,
    },
    judgedLater: /^manifest=$/,
    isNeverSupported: () => false,
  });
  if (enabled === "off") return inSchema;
  const [computed, waitFor, object] = ["computed_fields", "wait_for", "object"].map((name) => given.get(name)?.value);
  const waits = blocks.filter(({ type, dynamic }) => type === "wait" && (!dynamic || isKnown(dynamic.element)));
  const matchers = [
    waitFor && valueAt(waitFor, ["fields"]),
    ...waits.map((wait) => wait.arguments.get("fields")?.value),
  ];
  return [
    ...inSchema,
    ...(object && object.kind !== "null" ? [refusedArgument("object", object, COMPUTED, target)] : []),
    ...(computed && "items" in computed ? computed.items : []).flatMap((item) =>
      unlessPath("computed_fields", item, target),
    ),
    ...matchers.flatMap((fields) => matcherFailures(fields, target)),
    ...waits.flatMap((wait) => waitFailures(wait, kind, target)),
  ];
}

function unlessPath(name: string, value: Value, target: Target): Failure[] {
  const isWrong = value.kind === "string" && isKnown(value) && !FIELD_PATH.test(value.value);
  return isWrong ? [refusedArgument(name, value, A_FIELD_PATH, target)] : [];
}

function matcherFailures(fields: Value | undefined, target: Target): Failure[] {
  return [...(fields && "entries" in fields ? fields.entries.values() : [])].flatMap(({ key, value }) => {
    const isWrong = value.kind === "string" && value.value !== "*" && isKnown(value) && !goPattern(value.value);
    const refused = isWrong ? [refusedArgument("wait.fields", value, "a regular expression, or * alone", target)] : [];
    return [...unlessPath("wait.fields", key, target), ...refused];
  });
}

function waitFailures(
  { block, arguments: given, blocks }: EvaluatedBody,
  kind: string | undefined,
  target: Target,
): Failure[] {
  const ways = [...given.values()].filter(({ value }) => value.kind !== "null" && value.kind !== "unknown").length;
  if (ways + Number(blocks.some(({ dynamic }) => !dynamic)) > 1)
    return [
      argumentFailure(
        { code: "refused", name: "wait", needs: "only one of rollout, fields and condition" },
        block.header,
      ),
    ];
  const rollout = given.get("rollout")?.value;
  const isWrong =
    rollout && scalarText(rollout) === "true" && kind && !/^(Deployment|DaemonSet|StatefulSet)$/.test(kind);
  return isWrong
    ? [refusedArgument("wait.rollout", rollout, "a Deployment, a DaemonSet or a StatefulSet", target)]
    : [];
}
