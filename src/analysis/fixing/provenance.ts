import { stepsOf } from "../../edits/journey.ts";
import { sliceText } from "../../value/text.ts";
import type { Origin, Piece, Value } from "../../value/value.ts";
import { spanKey } from "../../workspace/span.ts";

/** The keys of the spans that a value, its parts and all that went into them have come through. */
export function placesBehind(start: Value): Set<string> {
  const places = new Set<string>();
  // The loop of a set also visits what is added to it.
  const sources = new Set<Value | Origin>([start]);
  const addPieces = (pieces: readonly Piece[]): void => {
    for (const piece of pieces) {
      if (piece.kind === "written") places.add(spanKey(piece.span));
      else sources.add(piece.kind === "computed" ? piece.origin : piece.value);
    }
  };
  const addStep = (step: Origin): void => {
    places.add(spanKey(step.span));
    if (step.step === "set") sources.add(step.entry.name).add(step.entry.value);
    // What a function only hands on owes nothing to its other arguments.
    if (step.step === "call" && !step.from) for (const argument of step.arguments) sources.add(argument);
    if (step.step !== "yaml") return;
    // An interpolation that gave no text lies in the blanks after the node.
    const blanks = /^[ \t]*/.exec(step.document.value.slice(step.end))?.[0].length ?? 0;
    addPieces(sliceText(step.document, step.start, step.end + blanks).pieces);
  };
  for (const source of sources) {
    const steps = stepsOf("step" in source ? { origin: source } : source);
    const read = steps.findIndex(({ step }) => step === "yaml");
    // The steps before that are those of the whole document.
    for (const step of read === -1 ? steps : steps.slice(0, read + 1)) addStep(step);
    if ("step" in source) continue;
    if (source.kind === "string") addPieces(source.pieces);
    if ("items" in source) for (const item of source.items) sources.add(item);
    if ("entries" in source) for (const { key, value } of source.entries.values()) sources.add(key).add(value);
  }
  return places;
}
