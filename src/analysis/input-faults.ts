import type { ValuesFailure, ValuesInput } from "../helm/model.ts";
import { LIMITS } from "../limits.ts";
import { say } from "../report/phrase.ts";
import { hypothesesForUnreadable, hypothesesInInput } from "../rules/registry.ts";
import type { Hypothesis, Patch, RuleContext } from "../rules/rule.ts";
import { aboutEntry } from "../rules/support/entries.ts";
import { templateInterpolation } from "../rules/template-interpolation.ts";
import { isKnown } from "../value/unknown.ts";
import { positionAt } from "../workspace/span.ts";
import { readYaml } from "../yaml/read.ts";
import type { Dialect } from "../yaml/scalar.ts";
import { type Draft, withMends } from "./draft.ts";
import type { Fault, Gap } from "./outcome.ts";

/** Reads the inputs, and says why if it cannot. */
export type Reader = (input: ValuesInput) => ValuesFailure | undefined;

export interface MendedInput {
  readonly draft: Draft;
  readonly faults: readonly Fault[];
  /** Something had to be left out, or is still refused, so later faults may be hidden. */
  readonly isIncomplete: boolean;
}

/** Finds what stops the provider from reading the inputs, mends it in memory, and goes on until they can be read. */
export function mendInput(start: Draft, read: Reader, scene: RuleContext): MendedInput {
  const faults: Fault[] = [];
  let [draft, isIncomplete] = [start, false];
  for (let failure = read(draft.input); failure; failure = read(draft.input)) {
    if (faults.length >= LIMITS.experimentsPerRelease) return { draft, faults, isIncomplete: true };
    const guilty = guiltyOf(failure, draft, read, scene);
    if (guilty) faults.push({ suspect: guilty, effect: "fails" });
    const mends = guilty?.patches ?? leaveOut(failure, draft.input);
    isIncomplete ||= mends.every(leavesOut) && failure.kind !== "null-document";
    draft = withMends(draft, mends);
  }
  return { draft, faults, isIncomplete };
}

function leavesOut(mend: Patch): boolean {
  return mend.kind === "entry" ? !mend.replacement : mend.kind === "document" && mend.replacement.length === 0;
}

export function yamlReader(dialect: Dialect): Reader {
  return ({ documents: [text] }) => {
    const result = text?.kind === "string" ? readYaml(text, dialect) : undefined;
    return result?.ok === false
      ? { kind: "yaml-syntax", document: 0, offset: result.offset, message: result.message }
      : undefined;
  };
}

function guiltyOf(failure: ValuesFailure, draft: Draft, read: Reader, scene: RuleContext): Hypothesis | undefined {
  const refused: ValuesInput =
    "entry" in failure
      ? { entries: [failure.entry], documents: [] }
      : { entries: [], documents: draft.input.documents.slice(failure.document, failure.document + 1) };
  // Any other name gets past a parent of the wrong shape, so only a name that is surely wrong explains that.
  const changed = hypothesesInInput(refused, scene).filter(({ likely }) => likely || failure.kind !== "set-parent");
  const suspects = [...changed, ...hypothesesForUnreadable(failure, draft.input, scene)];
  const guilty = suspects.find(({ patches: mends }) => {
    const { input } = withMends(draft, mends);
    return isPast(failure, draft.input, read(input), input);
  });
  return (
    guilty ??
    ("entry" in failure && isKnown(failure.entry.name) && isKnown(failure.entry.value)
      ? refusedEntry(failure, scene)
      : undefined)
  );
}

/** Whether the reader now gets further than it did. */
function isPast(
  old: ValuesFailure,
  oldInput: ValuesInput,
  now: ValuesFailure | undefined,
  input: ValuesInput,
): boolean {
  if (!now) return true;
  if ("entry" in old) return "entry" in now && now.entry !== old.entry && oldInput.entries.includes(now.entry);
  if ("entry" in now || now.document !== old.document || input.documents.length < oldInput.documents.length)
    return true;
  if (old.kind !== "yaml-syntax" || now.kind !== "yaml-syntax") return now.kind !== old.kind;
  const linesLeft = (document: ValuesInput["documents"][number] | undefined, offset: number): number =>
    document?.kind === "string" ? positionAt(document.value.slice(offset), Number.POSITIVE_INFINITY).line : 0;
  return linesLeft(input.documents[now.document], now.offset) < linesLeft(oldInput.documents[old.document], old.offset);
}

function refusedEntry(
  { entry, message, kind }: Extract<ValuesFailure, { entry: unknown }>,
  scene: RuleContext,
): Hypothesis {
  return {
    ...aboutEntry(entry, scene),
    rule: kind === "set-syntax" ? "set-value-escaping" : "provider-syntax",
    cause: say`the provider cannot read this entry (${message})`,
    patches: [{ kind: "entry", entry, replacement: undefined }],
    advice: say`Check the entry's name, value and type.`,
  };
}

function leaveOut(failure: ValuesFailure, { documents }: ValuesInput): Hypothesis["patches"] {
  if ("entry" in failure) return [{ kind: "entry", entry: failure.entry, replacement: undefined }];
  return documents
    .slice(failure.document, failure.document + 1)
    .map((document) => ({ kind: "document", document, replacement: [] }));
}

/** The faults behind a template or a `yamldecode` that fails in one of the arguments, or else why Terraform would stop there. */
export function evaluationFaults(names: readonly string[], scene: RuleContext): { faults: Fault[]; gap?: Gap } {
  const { resource } = scene;
  const failures = [
    ...names.map((name) => resource.arguments.get(name)),
    ...resource.blocks.flatMap((block) => [...block.arguments.values()]),
  ].flatMap((argument) => argument?.failure ?? []);
  const faults = failures.flatMap(({ yaml, interpolation }): readonly Fault[] => {
    if (interpolation)
      return templateInterpolation(interpolation, scene).map((suspect) => ({ suspect, effect: "fails" }));
    if (!yaml) return [];
    return mendInput(
      { input: { documents: [yaml.document], entries: [] }, patches: [] },
      yamlReader("yamldecode"),
      scene,
    ).faults;
  });
  // A resource that is off was evaluated with inputs that it never gets.
  const message = resource.enabled === "off" && faults.length === 0 ? undefined : failures[0]?.message;
  if (!message) return { faults };
  return {
    faults,
    gap: { code: "evaluation-failed", reason: `Terraform may stop while it evaluates the arguments: ${message}` },
  };
}
