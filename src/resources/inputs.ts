import { compareTexts } from "../collections.ts";
import { digestOf } from "../digest.ts";
import { firstStep, yamlStep } from "../edits/journey.ts";
import { isJsonFile } from "../hcl/file-names.ts";
import { Memo } from "../memo.ts";
import type { EvaluatedBody, EvaluationFailure, ResourceInstance } from "../terraform/model.ts";
import { lifecycleOf } from "../terraform/modules/lifecycle.ts";
import { nestedType } from "../terraform/modules/module.ts";
import { replaceMarkers } from "../value/unknown.ts";
import { asWritten } from "./spelling.ts";
import { missingPath } from "./stages/missing-path.ts";
import { isOnlyAsIfOn, type Target } from "./target.ts";

const digests = new Memo<string, ResourceInstance>(new WeakMap());

/** Stands for all that a resource's diagnosis takes from its code and its cluster's version. */
export function inputDigestOf(target: Target): string {
  const { kubeVersion } = target;
  return kubeVersion ? digestOf([codeDigestOf(target), kubeVersion.text, kubeVersion.doubt]) : codeDigestOf(target);
}

/** It stays when the code moves or is reformatted. */
export function codeDigestOf(target: Target): string {
  return digests.get(target.resource, () => digestOf(withNumberedUnknowns(JSON.stringify(writtenInputs(target)))));
}

function writtenInputs(target: Target): unknown {
  const { resource } = target;
  // Whatever is not named here counts, so that no new fact about a resource can be forgotten.
  const { address, keys, rootFolder, calls, connection, branch, switch: inputs, ...written } = resource;
  const { block, arguments: given, blocks, failure, provider, ...facts } = written;
  return [
    facts,
    [inputs === "none", isOnlyAsIfOn(resource)],
    isJsonFile(block.span.file),
    lifecycleOf(resource.block),
    failure && writtenFailure(failure, target),
    provider && writtenBody(provider, target),
    writtenBody(resource, target),
  ];
}

function writtenBody({ block, arguments: given, blocks }: EvaluatedBody, target: Target): unknown {
  const values = [...given].map(([name, { value, failure }]) => {
    // A manifest's YAML can hold more than is decoded from it, such as text that a `#` cuts off.
    const document = "entries" in value ? yamlStep(value)?.document : undefined;
    return [
      name,
      asWritten(value, target.files),
      document && asWritten(document, target.files),
      failure && writtenFailure(failure, target),
    ];
  });
  return [
    values.sort(([a], [b]) => compareTexts(String(a), String(b))),
    blocks.toSorted((a, b) => compareTexts(a.type, b.type)).map((each) => [each.type, writtenBody(each, target)]),
    // A provider refuses a `dynamic` block of a type that it lacks, even if that makes no block.
    [...new Set(block.body.blocks.filter(({ type }) => type === "dynamic").map(nestedType))]
      .filter((type) => !blocks.some((each) => each.type === type))
      .sort(),
  ];
}

function writtenFailure(failure: EvaluationFailure, target: Target): unknown {
  const { message, doubt, span, yaml, missingFile, interpolation } = failure;
  const { files } = target;
  const missing = missingFile && missingPath(missingFile.path, missingFile.moduleFolder, target);
  const refused = interpolation?.value;
  // A null is not held against a template if it is a variable's default.
  const holder = refused && files.around(firstStep(refused).span).at(-1);
  return [
    message,
    doubt,
    files.slice(span).replace(/\s+/g, ""),
    yaml && asWritten(yaml.document, files),
    missing && [missing.isInModule, missing.nearName],
    refused && [asWritten(refused, files), holder?.kind === "block" ? holder.type : holder?.kind],
  ];
}

/** A marker changes when its source moves. What counts is which unknowns are one and the same. */
function withNumberedUnknowns(text: string): string {
  const numbers = new Map<string, number>();
  return replaceMarkers(text, (marker) => {
    if (!numbers.has(marker)) numbers.set(marker, numbers.size);
    return `\0${numbers.get(marker)}\0`;
  });
}
