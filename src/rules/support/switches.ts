import { type Candidate, offer } from "../../edits/candidate.ts";
import { addAfter } from "../../edits/hcl-edits.ts";
import { isLiteral } from "../../edits/journey.ts";
import { isHclFile } from "../../edits/source-files.ts";
import { code, say } from "../../report/phrase.ts";
import type { RuleContext } from "../rule.ts";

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
