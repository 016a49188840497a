import { groupBy } from "../../collections.ts";
import { builtInKind } from "../../kubernetes/schema/table.ts";
import { oncePer } from "../../memo.ts";
import { type Phrase, say } from "../../report/phrase.ts";
import type { EvaluatedBody, ResourceInstance } from "../../terraform/model.ts";
import { lifecycleOf } from "../../terraform/modules/lifecycle.ts";
import { object, string, tuple, written } from "../../value/build.ts";
import { canonical, unmarked } from "../../value/canonical.ts";
import { scalarText } from "../../value/text.ts";
import { valueAt, walk, withValueAt } from "../../value/tree.ts";
import { hasMarker } from "../../value/unknown.ts";
import type { Value } from "../../value/value.ts";
import { isSet, type Target } from "../target.ts";
import { readYamlText } from "./unreadable.ts";

/** What Terraform plans for one resource instance, against its base. */
export interface Plan {
  readonly action: "create" | "nothing" | "update" | "replace" | "destroy";
  /** The value that forces a replacement. Absent if the change takes that value away. */
  readonly forcedBy?: Value;
  /** `replace_triggered_by` may make a replacement of it, which depends on another resource's plan. */
  readonly mayReplace?: boolean;
  /** `create_before_destroy`: the old release or object is still there when the new one is made. */
  readonly createsFirst?: boolean;
  /** `apply_only`: the old object leaves the state, and stays in the cluster. */
  readonly keepsOld?: boolean;
  /** `ignore_changes` keeps a part of the change from the provider. */
  readonly ignoresAChange?: boolean;
  /** Why the real plan may be another. */
  readonly doubt?: Phrase;
}

/** The real plan, or else as far as the code decides it. A provider may add an update, as for a chart's new version. */
export const planOfArguments = oncePer((target: Target): Plan => {
  const [own, real] = [planOfCode(target), target.base?.target.planned];
  return real ? { forcedBy: own.forcedBy, ignoresAChange: own.ignoresAChange, ...real } : own;
});

function planOfCode({ resource, base }: Target): Plan {
  const was = base?.target.resource;
  if (!was || was.enabled === "off") return { action: resource.enabled === "off" ? "nothing" : "create" };
  const keepsOld = isSet(was, "apply_only");
  if (resource.enabled === "off") return { action: "destroy", keepsOld };

  const { ignored, hasTriggers, createsFirst } = lifecycleOf(resource.block);
  const [before, asWritten] = [configurationOf(was), configurationOf(resource)];
  const after = ignored.reduce((tree, path) => withValueAt(tree, path, valueAt(before, path)), asWritten);
  const [oldNames, names] = [namesOf(was, before), namesOf(resource, after)];
  const moved = names.findIndex((name, at) => unmarked(name.text) !== unmarked(oldNames[at]?.text ?? ""));
  const isOpen = moved !== -1 && hasMarker(`${names[moved]?.text} ${oldNames[moved]?.text}`);
  const doubt = isOpen ? say`its name or namespace is known only at apply` : doubtAboutState(was, resource);
  if (moved !== -1) return { action: "replace", forcedBy: names[moved]?.value, createsFirst, keepsOld, doubt };
  if (isSet(resource, "force_new") && !isSame(valueAt(before, ["yaml_body"]), valueAt(after, ["yaml_body"])))
    return { action: "replace", forcedBy: valueAt(after, ["force_new"]), createsFirst, keepsOld, doubt };
  return {
    action: isSame(before, after) ? "nothing" : "update",
    mayReplace: hasTriggers,
    ignoresAChange: !isSame(after, asWritten),
    doubt,
  };
}

function doubtAboutState(was: ResourceInstance, is: ResourceInstance): Phrase | undefined {
  if (was.enabled === "unknown") return say`the base may have this resource switched off`;
  const [before, after] = [was, is].map(({ connection }) => unmarked(JSON.stringify(connection.endpoint)));
  return before === after ? undefined : say`its provider may reach another cluster than the base's`;
}

/** The arguments that are not null, and a list for each type of block. */
function configurationOf({ block, arguments: given, blocks }: EvaluatedBody): Value {
  const origin = written(block.header);
  const lists = [...groupBy(blocks, ({ type }) => type)].map(
    ([type, own]) => [type, tuple(own.map(configurationOf), origin)] as const,
  );
  const entries = [...[...given].map(([name, { value }]) => [name, value] as const), ...lists];
  return object(
    entries.flatMap(([name, value]) => (value.kind === "null" ? [] : { key: string(name, origin), value })),
    origin,
  );
}

/** Two unknowns count as the same only if they come from the same place. */
function isSame(before: Value | undefined, after: Value | undefined): boolean {
  if (before === after || !before || !after) return before === after;
  const [was, is] = [before, after].map((value) => canonical(value, { asText: ["number", "bool"] }));
  return was === is && unknownsIn(before) === unknownsIn(after);
}

function unknownsIn(value: Value): string {
  const texts = [...walk(value)].map((node) => scalarText(node.value) ?? "");
  return JSON.stringify(texts.filter(hasMarker).sort());
}

interface Name {
  readonly text: string;
  readonly value?: Value;
}

/** What the provider cannot change in place. */
function namesOf({ type }: ResourceInstance, configuration: Value): Name[] {
  const nameOf = (value: Value | undefined, otherwise = ""): Name => ({
    text: (value && scalarText(value)) || otherwise,
    value,
  });
  const given = (name: string) => valueAt(configuration, [name]);
  if (type === "helm_release") return [nameOf(given("name")), nameOf(given("namespace"), "default")];
  const body = given("yaml_body");
  const manifest =
    body?.kind === "string" ? readYamlText("read", "read", body, "manifest").value : (body ?? given("manifest"));
  const field = (...path: string[]) => (manifest?.kind === "unknown" ? manifest : manifest && valueAt(manifest, path));
  const [apiVersion, kind] = [nameOf(field("apiVersion")), nameOf(field("kind"))];
  const override = nameOf(given("override_namespace"));
  const namespace = override.text ? override : nameOf(field("metadata", "namespace"));
  // The kubectl provider compares the namespace even for a kind that has none.
  const hasNone = type === "kubernetes_manifest" && builtInKind(apiVersion.text, kind.text)?.namespaced === false;
  return [apiVersion, kind, nameOf(field("metadata", "name")), hasNone ? nameOf(undefined) : namespace];
}
