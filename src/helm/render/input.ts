import { isDeepStrictEqual } from "node:util";
import { LIMITS, LimitError } from "../../limits.ts";
import type { EmbeddedHelm } from "../../terraform/provider-table.ts";
import { string } from "../../value/build.ts";
import { isJsonObject, jsonAt, jsonMap } from "../../value/path.ts";
import { mapLeaves, toJson, walk } from "../../value/tree.ts";
import type { Json, JsonObject, NumberValue, Path, Value } from "../../value/value.ts";
import { jsonForYaml } from "../../yaml/json.ts";
import { allNodes, type ChartNode, unlessInvalid } from "../chart-node.ts";
import { ChartError } from "../chart-tree.ts";
import {
  dependsOnDefaults,
  enabledPart,
  holdsNull,
  merged,
  type Nulls,
  USUAL_HELM,
  withDefaults,
  withImports,
} from "../coalesce.ts";
import type { RenderRequest } from "../model.ts";
import { type Correction, ORDERS_KEY, type Orders } from "./prelude.ts";

type Edits = Omit<Orders, "name" | "namespace" | "apiCount">;
type Command = "template" | "lint";

/** All that a chart can tell of these values. It can hold secrets. */
export function helmInput(values: Value): Pick<Edits, "integers"> & { readonly json: JsonObject } {
  const integers = [...walk(values)].flatMap(({ path, value }) =>
    isInt64(value) ? { path, digits: value.value.toFixed() } : [],
  );
  return { json: jsonMap(toJson(values)), integers };
}

/** All that helm gets of a release: its values, in which every number is a float64, and the prelude's orders. */
export function stdinOf(root: ChartNode, request: RenderRequest, command: Command, apiCount?: number): string {
  const { name, namespace, values, helm = USUAL_HELM } = request;
  const { json, integers } = helmInput(values);
  if (integers.length > LIMITS.int64Values)
    throw new LimitError(`The release sets more than ${LIMITS.int64Values} whole numbers.`);
  const edits = dependsOnDefaults(root, values) ? unlessInvalid(() => editsOf(root, values, helm, command)) : undefined;
  const orders: Orders = { name, namespace, apiCount, fromUsual: [], fromOther: [], integers, ...edits };
  return jsonForYaml({ ...json, [ORDERS_KEY]: orders });
}

/** Where the provider's Helm merges otherwise than the helm that runs, and every place that an int64 reaches. */
function editsOf(root: ChartNode, values: Value, helm: EmbeddedHelm, command: Command): Edits {
  const enabled = enabledPart(root, values, helm);
  if (helm === "3.15" && namesIn(enabled) !== namesIn(enabledPart(root, values, USUAL_HELM)))
    throw new ChartError("A null in the condition of a subchart switches it otherwise in the Helm of provider 2.");
  const node = withImports(enabled);
  const merge = (given: Value, nulls: Nulls): JsonObject => {
    const once = merged(node, given, nulls);
    // The linter merges the defaults in twice.
    return command === "lint" ? withDefaults(node, once, nulls) : once;
  };
  const wanted = merge(values, helm);
  const hasIntegers = [...walk(values)].some(({ value }) => isInt64(value));
  const spelled = mapLeaves(values, (leaf) => (isInt64(leaf) ? string(leaf.value.toFixed(), leaf.origin) : leaf));
  return {
    fromUsual: corrections(merge(values, USUAL_HELM), wanted),
    // Another helm may have dropped any null, or kept it.
    fromOther: corrections(merge(values, "keep"), wanted, (value) => value === null),
    integers: hasIntegers ? integersIn(wanted, merge(spelled, helm)) : [],
  };
}

function corrections(
  found: JsonObject,
  wanted: JsonObject,
  isDoubtful: (value: Json | undefined) => boolean = () => false,
  above: Path = [],
): Correction[] {
  if (found === wanted && !holdsNull(wanted)) return [];
  return [...new Set([...Object.keys(found), ...Object.keys(wanted)])].flatMap((key) => {
    const [old, value, path] = [jsonAt(found, [key]), jsonAt(wanted, [key]), [...above, key]];
    if (isJsonObject(old) && isJsonObject(value)) return corrections(old, value, isDoubtful, path);
    return isDoubtful(value) || !isDeepStrictEqual(old, value) ? { path, value } : [];
  });
}

/** `spelled` is the same merge, of values in which each int64 is text. */
function integersIn(values: Json | undefined, spelled: Json, path: Path = []): Edits["integers"] {
  if (values === spelled || spelled === null) return [];
  if (typeof spelled !== "object") return typeof spelled === "string" ? [{ path, digits: spelled }] : [];
  const entries = Array.isArray(spelled) ? [...spelled.entries()] : Object.entries(spelled);
  return entries.flatMap(([step, item]) => integersIn(jsonAt(values, [step]), item, [...path, step]));
}

function isInt64(value: Value): value is NumberValue {
  return value.kind === "number" && value.int64 === true && value.value.isInteger();
}

function namesIn(root: ChartNode): string {
  return String(allNodes(root).map(({ alias }) => alias));
}
