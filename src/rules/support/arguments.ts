// Words and fixes for an argument of the resource itself, as against one of its values.

import { type Candidate, offer } from "../../edits/candidate.ts";
import { addAfter } from "../../edits/hcl-edits.ts";
import { isLiteral, stopsOf } from "../../edits/journey.ts";
import { isHclFile } from "../../hcl/file-names.ts";
import { code, type Phrase, say } from "../../report/phrase.ts";
import type { MissingPath } from "../../resources/model.ts";
import { excerpt } from "../../value/excerpt.ts";
import type { Value } from "../../value/value.ts";
import type { Span } from "../../workspace/span.ts";
import type { Hypothesis, RuleContext } from "../rule.ts";
import { show } from "./describe.ts";

/** The words and the fix for a file or a chart folder that is not there. `written` is the path as it was given. */
export function aboutMissingPath(
  { path, isInModule, nearName }: MissingPath,
  written: Value,
  noun: Phrase,
  context: RuleContext,
): Pick<Hypothesis, "cause" | "advice" | "fixes"> {
  if (isInModule) {
    const advice = say`Start the path with ${code("${path.module}")}.`;
    return {
      cause: say`a path starts in the folder that Terraform runs in, and this ${noun} lies in the module's`,
      advice,
      fixes: () => fromModule(written, advice, context),
    };
  }
  return {
    cause: say`the repository has no ${noun} ${excerpt(path)}`,
    advice: nearName ? say`Did you mean ${excerpt(nearName)}?` : say`Commit the ${noun}, or correct the path.`,
  };
}

function fromModule(written: Value, advice: Phrase, { files }: RuleContext): Candidate[] {
  const span = stopsOf(files, written).find(({ expression }) => expression.kind === "template")?.expression.span;
  const opening = span && /^"(\.\/|\$\{path\.(root|cwd)\}\/)?/.exec(files.slice(span))?.[0];
  return offer(
    advice,
    span && opening ? [{ span: { ...span, end: span.start + opening.length }, text: '"${path.module}/' }] : undefined,
  );
}

/** Sets an argument of the resource to true, after another. One that an input decides is left to its author. */
export function switchOn(name: string, after: string, { files, resource }: RuleContext): Candidate[] {
  const remedy = say`Set ${code(`${name} = true`)}.`;
  const [own, neighbour] = [name, after].map((each) => resource.arguments.get(each)?.attribute);
  if (own) return offer(remedy, isLiteral(own.value) ? [{ span: own.value.span, text: "true" }] : undefined);
  return offer(
    remedy,
    neighbour && isHclFile(neighbour.span.file) ? [addAfter(files, neighbour, `${name} = true`, true)] : undefined,
  );
}

export function aboutArgument(span: Span, value: Value): Pick<Hypothesis, "span" | "subject" | "wrote" | "patches"> {
  return { span, subject: value, wrote: show(value), patches: [] };
}
