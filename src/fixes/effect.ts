import { distinctBy } from "../collections.ts";
import { listed, type Phrase, say } from "../report/phrase.ts";
import { type Difference, effectOf, objectNamed, placeNamed, quoted } from "../resources/differences.ts";
import { CLOSE, type Failure, type Simulation, type Subject } from "../resources/model.ts";
import { changedPaths, replaceWith } from "../resources/patch.ts";
import { garbles } from "../rules/support/harm.ts";
import { hasSureKind } from "../terraform/types/doubt.ts";
import { isJsonObject, jsonAt } from "../value/path.ts";
import { isCollection, shapeOf } from "../value/shape.ts";
import { nodeAt, valueAt, withValueAt } from "../value/tree.ts";
import type { Path, Value } from "../value/value.ts";

/** What a fix does to the objects of one resource. */
export interface Effect {
  /** It changes the values, and the chart renders the very same text. */
  readonly isIdle: boolean;
  /** It gets a value past Terraform, to a place that does not take its shape. */
  readonly isMisfit?: boolean;
  /** A sentence for the comment. Empty if there are no objects to compare. */
  readonly words: Phrase;
}

const MOST_SHOWN = 2;

/** `meant` are the edited values with every other fault mended, and `paths` the places of the faults that it mends. */
export async function effectOfFix(
  subject: Subject,
  edited: Subject,
  meant: Value | undefined,
  paths: readonly Path[],
): Promise<Effect> {
  const [was, is] = await Promise.all([subject.simulate([]), edited.simulate([])]);
  const changed = was.values && is.values ? changedPaths(was.values, is.values) : paths;
  const isMisfit = changed.some((path) => fillsInMisfit(was, is, path));
  if (isMisfit) return { isIdle: false, isMisfit, words: [] };
  if (was.objects && is.objects) {
    const differences = await effectOf(was, is);
    const isSame =
      was.objects.length === is.objects.length && was.objects.every(({ text }, at) => text === is.objects?.[at]?.text);
    const same = is.chart && isSame ? say`The chart renders the same objects.` : [];
    return {
      isMisfit: garbles(differences),
      isIdle: is.chart !== undefined && changed.length > 0 && isSame,
      words: differences.length > 0 ? wordsFor(differences) : same,
    };
  }
  // The apply stopped before there were objects, so the effect is what the mended values add to the rest.
  const places = changed.filter(({ length }) => length > 0);
  if (!meant || !is.chart || places.length === 0) return { isIdle: false, words: [] };
  const rest = places.reduce((tree, path) => withValueAt(tree, path, undefined), meant);
  const [without, mended] = await Promise.all([
    edited.simulate(replaceWith([], rest)),
    is.objects ? is : edited.simulate(replaceWith([], meant)),
  ]);
  const differences = without.objects && mended.objects ? await effectOf(without, mended) : [];
  return { isIdle: false, isMisfit: garbles(differences), words: wordsFor(differences) };
}

/** Terraform could not print the value here. It is now a list or a map, where the chart has a scalar or that is refused. */
function fillsInMisfit(was: Simulation, is: Simulation, path: Path): boolean {
  const [lost, node] = [was.values && valueAt(was.values, path), is.values && nodeAt(is.values, path)];
  if (!lost || hasSureKind(lost) || !node || !isCollection(shapeOf(node.value))) return false;
  const fallback = jsonAt(is.chart?.defaults, path);
  const wantsScalar = fallback !== "" && fallback !== undefined && typeof fallback !== "object";
  const refusesShape = (failure: Failure): boolean =>
    "expected" in failure &&
    failure.expected.shapes.length > 0 &&
    !failure.expected.shapes.some(isCollection) &&
    (failure.closeness?.(node) ?? 0) > CLOSE;
  return wantsScalar || is.failures.some(refusesShape);
}

function wordsFor(differences: readonly Difference[]): Phrase {
  // What is there afterwards says more than what is gone, and one value often lands in many objects.
  const ordered = differences.toSorted((a, b) => Number(a.patched === undefined) - Number(b.patched === undefined));
  const shown = distinctBy(ordered, gistOf).slice(0, MOST_SHOWN);
  const more = differences.length - shown.length;
  const clauses = shown.map((each, index) => {
    const isSame = index > 0 && each.kind === shown[0]?.kind && each.name === shown[0].name;
    return clauseFor(each, isSame ? say`it` : objectNamed(each));
  });
  const rest = more === 0 ? "" : more === 1 ? " One more field changes." : ` ${more} more fields change.`;
  return shown.length > 0 ? say`Then ${listed(clauses, ", and ")}.${rest}` : [];
}

function gistOf({ kind, name, path, patched }: Difference): string {
  return JSON.stringify(path.length === 0 ? [kind, name] : [path.at(-1), patched]);
}

function clauseFor(difference: Difference, object: Phrase): Phrase {
  const { path, written, patched } = difference;
  const place = placeNamed(difference);
  if (path.length === 0) return patched === undefined ? say`${object} is gone` : say`there is ${object}`;
  if (patched === undefined) return say`${object} has no ${place}`;
  const [only, ...others] = written === undefined && isJsonObject(patched) ? Object.entries(patched) : [];
  if (only && others.length === 0)
    return clauseFor({ ...difference, path: [...path, only[0]], patched: only[1] }, object);
  return say`${object} gets ${quoted(difference, "patched") ?? "another value"} at ${place}`;
}
