import type { SourceFiles } from "../edits/source-files.ts";
import { unlessPastLimit } from "../limits.ts";
import { oncePer } from "../memo.ts";
import { SourceSecrets } from "../secrets/in-source.ts";
import { ValueSecrets } from "../secrets/in-values.ts";
import { type Secrecy, secrecyBelow } from "../secrets/names.ts";
import { overlaps } from "../secrets/ranges.ts";
import type { EvaluatedBody, EvaluationFailure } from "../terraform/model.ts";
import { failuresOf } from "../terraform/modules/body.ts";
import { withSensitivity } from "../value/build.ts";
import { scalarText } from "../value/text.ts";
import { holdsSensitive, valueAt, walk, withValueAt } from "../value/tree.ts";
import type { Path, Value } from "../value/value.ts";
import type { Subject } from "./model.ts";
import type { Target } from "./target.ts";

/** A value, and what its place says of it. */
export type Placed = readonly [Value, Secrecy];

/** The secrets that the files of a root module spell out, in one environment. */
export function sourceSecretsOf({ files, parsed }: Pick<Target, "files" | "parsed">): SourceSecrets {
  return declaredIn(files)(parsed);
}

export function valueSecretsOf(target: Target): ValueSecrets {
  return inValuesOf(sourceSecretsOf(target));
}

/** All that a resource is given: as Terraform evaluates it, and as Helm or Kubernetes reads it. */
export function givenTo(subject: Subject): Placed[] {
  const { resource } = subject.target;
  const tree = unlessPastLimit(() => subject.read());
  const fields = subject.secretPaths?.flatMap((path) => (tree && valueAt(tree, path)) ?? []) ?? [];
  return [
    ...argumentsIn(resource, "none"),
    ...failuresOf(resource).flatMap(valuesIn),
    ...(tree ? [[tree, "none"] as const] : []),
    ...fields.map((field) => [field, "all"] as const),
    ...(subject.sequels?.() ?? []).flatMap((sequel) => givenTo(sequel.subject)),
  ];
}

/** A resource's values at the places where, before or after a change, it has one that is marked as sensitive. */
export function markedOnOtherSide(subject: Subject, other: Subject): Placed[] {
  const marked = unlessPastLimit(() => other.read());
  const tree = marked && holdsSensitive(marked) ? unlessPastLimit(() => subject.read()) : undefined;
  if (!marked || !tree) return [];
  const places = [...walk(marked)].filter(({ value }) => value.sensitive && scalarText(value) !== undefined);
  return places.flatMap(({ path }) => valueAt(tree, path) ?? []).map((value) => [value, "value"]);
}

/** The values or the manifest with a marker for each secret. */
export function maskedValuesOf(subject: Subject): Value | undefined {
  const mark = (tree: Value, path: Path): Value => {
    const field = valueAt(tree, path);
    return field ? withValueAt(tree, path, withSensitivity(field, true)) : tree;
  };
  const tree = subject.read();
  return tree && valueSecretsOf(subject.target).masked((subject.secretPaths ?? []).reduce(mark, tree));
}

/** Terraform's message may quote the code at which it stops, and that may be a secret which is not valid there. */
export function secretsAtFailures(target: Target): string[] {
  return failuresOf(target.resource).flatMap(({ span }) =>
    sourceSecretsOf(target)
      .in(span.file)
      .filter((range) => overlaps(range, span))
      .map((range) => target.files.slice({ ...span, ...range })),
  );
}

/** It needs no declarations, and so reads no further file: what they make secret is marked already. */
export function holdsSecret(subject: Subject): boolean {
  const secrets = inValuesOf(undeclaredIn(subject.target.files));
  return givenTo(subject).some(([value, secrecy]) => secrets.holds(value, secrecy));
}

function argumentsIn({ arguments: given, blocks }: EvaluatedBody, outer: Secrecy): Placed[] {
  const beside = (name: string | number): string | undefined => {
    const other = given.get(String(name))?.value;
    return other && scalarText(other);
  };
  return [
    ...[...given].map(([name, { value }]): Placed => [value, secrecyBelow(outer, name, beside)]),
    ...blocks.flatMap((block) => argumentsIn(block, secrecyBelow(outer, block.type))),
  ];
}

function valuesIn({ missingFile, yaml, interpolation }: EvaluationFailure): Placed[] {
  const quoted = [missingFile?.argument, yaml?.document, interpolation?.value];
  return quoted.flatMap((value) => (value ? [[value, "none"]] : []));
}

const inValuesOf = oncePer((source: SourceSecrets) => new ValueSecrets(source));
const undeclaredIn = oncePer((files: SourceFiles) => new SourceSecrets(readerOf(files)));
const declaredIn = oncePer((files: SourceFiles) =>
  oncePer((parsed: ReadonlySet<string>) => new SourceSecrets(readerOf(files), parsed)),
);

function readerOf(files: SourceFiles): (file: string) => string {
  return (file) => unlessPastLimit(() => files.text(file)) ?? "";
}
