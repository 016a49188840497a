import { groupBy } from "../../collections.ts";
import { once } from "../../memo.ts";
import { jsonAt, jsonList, jsonText } from "../../value/path.ts";
import type { Json, JsonObject } from "../../value/value.ts";
import { keySuffix } from "../modules/repetition.ts";
import { keysAt } from "./json.ts";
import { type Recorded, Secrets } from "./values.ts";

/** `left-out`: the state has it, and the plan says nothing of it, as with `-target`. */
type Action = "create" | "read" | "nothing" | "update" | "replace" | "destroy" | "forget" | "left-out";

type Key = string | number;

/** A module call or a resource on the way to an instance. */
interface Step {
  /** As `Module.blocks` has it, such as `module.addon` or `resource.helm_release.this`. */
  readonly block: string;
  readonly key?: Key;
}

/** One instance of a resource or a data source. */
export interface PlannedInstance {
  /** Spelt as the evaluator spells it. */
  readonly address: string;
  readonly type: string;
  readonly isData: boolean;
  readonly steps: readonly Step[];
  readonly action: Action;
  /** For a replacement: the old one is still there when the new one is made. */
  readonly createsFirst?: boolean;
  /** For a replacement: the old one only leaves the state. */
  readonly keepsOld?: boolean;
  /** It goes because the code has no such instance, and not because of `-destroy`. */
  readonly isOrphan?: boolean;
  readonly before?: Recorded;
  /** Absent if it goes, or if nothing is known of what it will be. */
  readonly after?: Recorded;
}

const MODULE_STEP = /module\.([^.[]+)(?:\[(\d+|"(?:[^"\\]|\\.)*")\])?/g;
const ESCAPE = /\\(?:u([\da-fA-F]{4})|U(000[\da-fA-F]{5}|0010[\da-fA-F]{4})|(.))|([$%])\4(?=\{)/g;
const CONTROLS: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t" };

const ACTIONS = new Map<string, Pick<PlannedInstance, "action" | "createsFirst" | "keepsOld">>([
  ["no-op", { action: "nothing" }],
  ["create", { action: "create" }],
  ["read", { action: "read" }],
  ["delete", { action: "destroy" }],
  ["forget", { action: "forget" }],
  ["delete,create", { action: "replace" }],
  ["create,delete", { action: "replace", createsFirst: true }],
  ["create,forget", { action: "replace", keepsOld: true }],
  ["forget,create", { action: "replace", keepsOld: true }],
]);

/** What `terraform show -json` says of a plan. */
export class PlanFile {
  /** Terraform stopped while it planned, so this holds only what came before that. */
  readonly hasFailed: boolean;
  /** It says of every instance of the code what happens to it. OpenTofu does not tell. */
  readonly isComplete: boolean;
  /** The root module, as far as a plan repeats it. */
  readonly configuration: Json | undefined;
  readonly instances: ReadonlyMap<string, PlannedInstance>;
  readonly #json: JsonObject;

  constructor(json: JsonObject) {
    this.#json = json;
    this.hasFailed = json.errored === true;
    this.configuration = jsonAt(json, ["configuration", "root_module"]);
    // A deposed object is a leftover beside the instance that has its address.
    const changes = jsonList(jsonAt(json, ["resource_changes"])).filter(
      (change) => !jsonText(jsonAt(change, ["deposed"])),
    );
    const planned = changes.map(changed);
    // A plan that only refreshes, or destroys all, calls itself complete too.
    this.isComplete = json.complete === true && !this.hasFailed && planned.some(({ after }) => after);
    const all = [...inState(json, this.hasFailed), ...planned];
    this.instances = new Map(all.map((instance) => [instance.address, instance]));
  }

  /** As it was given, before its type converts it. */
  variable(name: string): Recorded | undefined {
    const json = jsonAt(this.#json, ["variables", name, "value"]);
    return json === undefined ? undefined : { json };
  }

  /** The keys of a block's instances that stay, in the module instance whose addresses start with `prefix`. */
  keysOf(prefix: string, block: string): Key[] {
    return [
      ...new Set(
        this.#steps()
          .get(prefix + block)
          ?.flatMap(({ key }) => key ?? []),
      ),
    ];
  }

  readonly #steps = once(() => {
    const staying = [...this.instances.values()].filter(({ after }) => after);
    const placed = staying.flatMap(({ steps }) =>
      steps.map((step, depth) => ({ ...step, place: steps.slice(0, depth).map(spelt).join("") + step.block })),
    );
    return groupBy(placed, ({ place }) => place);
  });

  /** A sensitive variable is marked only where it is declared. */
  readonly secrets = once(() => {
    const declared = keysAt(this.configuration, "variables").filter(
      (name) => jsonAt(this.configuration, ["variables", name, "sensitive"]) === true,
    );
    return new Secrets([
      ...declared.map((name) => ({ ...this.variable(name), sensitive: true })),
      ...[...this.instances.values()].flatMap(({ before, after }) => [before ?? [], after ?? []].flat()),
    ]);
  });
}

function changed(resource: Json): PlannedInstance {
  const field = (name: string) => jsonAt(resource, ["change", name]) ?? undefined;
  const [before, after] = [field("before"), field("after")];
  return {
    ...placed(resource, jsonText(jsonAt(resource, ["module_address"]))),
    ...(ACTIONS.get(jsonList(jsonAt(resource, ["change", "actions"])).join()) ?? { action: "update" }),
    isOrphan: jsonText(jsonAt(resource, ["action_reason"]))?.startsWith("delete_because"),
    // An import reads back no arguments, so it tells nothing of what was deployed.
    before: before && !field("importing") ? { json: before, sensitive: field("before_sensitive") } : undefined,
    after: after ? { json: after, unknown: field("after_unknown"), sensitive: field("after_sensitive") } : undefined,
  };
}

/** The prior state also holds the data sources that the plan has read. */
function inState(plan: JsonObject, hasFailed: boolean): PlannedInstance[] {
  const modules = [jsonAt(plan, ["prior_state", "values", "root_module"])];
  // The loop of an array also visits what is added to it.
  for (const module of modules) for (const child of jsonList(jsonAt(module, ["child_modules"]))) modules.push(child);
  return modules.flatMap((module) =>
    jsonList(jsonAt(module, ["resources"]))
      .filter((resource) => !jsonText(jsonAt(resource, ["deposed_key"])))
      .map((resource): PlannedInstance => {
        const place = placed(resource, jsonText(jsonAt(module, ["address"])));
        const values = { json: jsonAt(resource, ["values"]), sensitive: jsonAt(resource, ["sensitive_values"]) };
        if (place.isData) return { ...place, action: "read", after: values };
        return { ...place, action: "left-out", before: values, after: hasFailed ? undefined : values };
      }),
  );
}

function placed(resource: Json, module = ""): Pick<PlannedInstance, "address" | "type" | "isData" | "steps"> {
  const [mode = "", type = "", name = ""] = ["mode", "type", "name"].map((field) =>
    jsonText(jsonAt(resource, [field])),
  );
  const index = jsonAt(resource, ["index"]);
  const steps = [
    ...Array.from(module.matchAll(MODULE_STEP), ([, call, key]) => ({ block: `module.${call}`, key: keyOf(key) })),
    {
      block: `${mode === "managed" ? "resource" : mode}.${type}.${name}`,
      key: typeof index === "string" || typeof index === "number" ? index : undefined,
    },
  ];
  return { address: steps.map(spelt).join("").slice(0, -1), type, isData: mode !== "managed", steps };
}

/** An address spells a key as a string of HCL. */
function keyOf(text: string | undefined): Key | undefined {
  if (!text?.startsWith('"')) return text && Number(text);
  return text
    .slice(1, -1)
    .replace(ESCAPE, (_, short?: string, long?: string, letter = "", sign?: string) =>
      short || long
        ? String.fromCodePoint(Number.parseInt(short ?? long ?? "", 16))
        : (sign ?? CONTROLS[letter] ?? letter),
    );
}

function spelt({ block, key }: Step): string {
  return `${block.replace(/^resource\./, "")}${key === undefined ? "" : keySuffix(key)}.`;
}
