import { stepsOf } from "../../edits/journey.ts";
import type { SourceFiles } from "../../edits/source-files.ts";
import type { ValuesInput } from "../../helm/model.ts";
import { computeValues } from "../../helm/values.ts";
import { type Phrase, say } from "../../report/phrase.ts";
import type { ProviderMajor } from "../../terraform/model.ts";
import { string } from "../../value/build.ts";
import { mapLeaves, walk } from "../../value/tree.ts";
import { isKnown } from "../../value/unknown.ts";
import type { Value } from "../../value/value.ts";
import type { Failure } from "../model.ts";
import { type Patch, patchedValues } from "../patch.ts";
import { argumentFailure } from "../stages/arguments.ts";
import { isSet, type Target } from "../target.ts";
import type { Installer } from "./install.ts";

/** What each provider hands the linter for a `set` value that is unknown at plan. */
const UNKNOWN_AT_PLAN = { 2: "74D93920-ED26-11E3-AC10-0800200C9A66", 3: "" } as const;

/** With `lint = true`, the provider lints the chart at apply, and at plan with the values that are known by then. */
export async function lintFailures(
  target: Target,
  input: ValuesInput,
  patches: readonly Patch[],
  installer: Installer,
): Promise<Failure[]> {
  const lint = target.resource.arguments.get("lint");
  const isUnknown = lint !== undefined && !isKnown(lint.value);
  if (!lint || !(isUnknown || isSet(target.resource, "lint")) || target.resource.enabled === "off") return [];
  const [major] = installer.release.majors;
  const failureWith = async (given: ValuesInput, doubt?: Phrase): Promise<Failure[]> => {
    const computed = computeValues(given, major);
    const isOpen = computed.ok && (computed.unknownDocuments.length > 0 || installer.release.hasUnknownEntries);
    const refused = computed.ok
      ? await installer.lint(patchedValues(computed.values, patches), given !== input)
      : undefined;
    if (!refused?.refusal) return [];
    const more = {
      refusal: { ...refused.refusal, label: refused.kind === "template" ? "The linter stops" : refused.refusal.label },
      doubt:
        doubt ??
        refused.doubt ??
        (isUnknown || (isOpen && refused.closeness)
          ? say`values that are known only at apply may avoid it`
          : undefined),
    };
    return [argumentFailure({ code: "lint", lacksUnknowns: doubt !== undefined }, lint.attribute.span, more)];
  };
  const entries = input.entries.filter(({ argument }) => argument !== "set_wo");
  const atApply = entries.length === input.entries.length ? input : { ...input, entries };
  const certain = await failureWith(atApply);
  const atPlan = certain.length === 0 ? knownAtPlan(atApply, major, target.files) : undefined;
  return atPlan ? failureWith(atPlan, say`it holds only until the resources that the values come from exist`) : certain;
}

/** Undefined if nothing is missing then. Provider 2 drops all of `values` for one text that is unknown. */
function knownAtPlan(
  { documents, entries }: ValuesInput,
  major: ProviderMajor,
  files: SourceFiles,
): ValuesInput | undefined {
  const isLate = (value: Value): boolean => needsAResource(value, files);
  if (![...documents, ...entries.map(({ value }) => value)].some(isLate)) return undefined;
  const blank = (leaf: Value): Value => (isLate(leaf) ? string(UNKNOWN_AT_PLAN[major], leaf.origin) : leaf);
  return {
    documents: major === 2 && documents.some(isLate) ? [] : documents.filter((document) => !isLate(document)),
    entries: entries.map((entry) => ({ ...entry, value: mapLeaves(entry.value, blank) })),
  };
}

/** Terraform knows a variable or a data source at plan, although helmproof does not. A resource's type has an underscore. */
function needsAResource(value: Value, files: SourceFiles): boolean {
  return [...walk(value)].some(({ value: node }) => {
    if (node.kind === "string")
      return node.pieces.some((piece) => "value" in piece && needsAResource(piece.value, files));
    const source = node.kind === "unknown" ? stepsOf(node).at(-1)?.span : undefined;
    return source !== undefined && /^[a-z\d]+_\w+\./.test(files.slice(source));
  });
}
