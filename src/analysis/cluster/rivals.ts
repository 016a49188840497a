import type { Chart } from "../../helm/chart.ts";
import { allNodes } from "../../helm/chart-node.ts";
import { textOf } from "../../helm/chart-tree.ts";
import { Memo, once, oncePer } from "../../memo.ts";
import type { Subject } from "../../resources/model.ts";
import { shippedBy } from "../../resources/stages/definitions.ts";
import {
  type Holding,
  holdingOf,
  holdingsOf,
  holdingsOfNamespace,
  holdingsOfShipped,
  markOf,
  RELEASE,
} from "../../resources/stages/owners.ts";
import { type Context, ifOn, type Target } from "../../resources/target.ts";
import type { NamedObject } from "../../terraform/model.ts";
import { toJson } from "../../value/tree.ts";
import { objectsOf, openAlone } from "./installers.ts";

/** The marks that a named object may have, as its type does not say whether its kind has namespaces. */
export function marksOf(object: NamedObject): string[] {
  const holding = holdingOf(object);
  return holding ? [true, false].map((isNamespaced) => markOf({ ...holding, isNamespaced })) : [];
}

export async function heldBy(subject: Subject): Promise<Holding[]> {
  const { owner } = subject;
  const objects = owner && (await objectsOf(subject));
  const shipped = objects ? shippedBy(subject.target, await subject.chart?.(), () => subject.read()) : [];
  return [...holdingsOf(owner, objects), ...holdingsOfNamespace(owner), ...holdingsOfShipped(shipped)];
}

/** The resources that may hold one of these names. No chart is rendered to tell. */
export async function mayHold(
  holdings: readonly Holding[],
  targets: readonly Target[],
  context: Context,
): Promise<Target[]> {
  if (holdings.length === 0) return [];
  const objects = holdings.filter(({ type }) => type !== RELEASE).map(wordsOf);
  const found = targets.map(async (target) => {
    const { own, spelling } = outlineOf(context)(target);
    if (holdings.some(({ type, name }) => own.some((each) => each.type === type && each.name === name)))
      return [target];
    const texts = objects.length > 0 ? await spelling() : [];
    const spells = new Memo<boolean>();
    const isSpelt = (word: string) => spells.get(word, () => texts.some((text) => text.includes(word)));
    return objects.some((words) => words.every(isSpelt)) ? [target] : [];
  });
  return (await Promise.all(found)).flat();
}

/** A chart makes a name of the words that it has and is given, so a name with any other word is not its own. */
function wordsOf({ type, name }: Holding): string[] {
  return `${name} ${type}`.toLowerCase().split(/[^a-z\d]+/);
}

/** What a resource holds whatever its chart makes, and the texts that its other names are made of. */
const outlineOf = oncePer((context: Context) =>
  oncePer((target: Target) => {
    const owner = ifOn(target) && openAlone(target, context).owner;
    const spelling = once(async (): Promise<string[]> => {
      if (!owner) return [];
      const subject = openAlone(target, context);
      const [chart, values] = [owner.release && (await subject.chart?.()), subject.read()];
      return [JSON.stringify([owner, values && toJson(values)]).toLowerCase(), chart ? textOfChart(chart) : ""];
    });
    return { own: [...holdingsOf(owner), ...holdingsOfNamespace(owner)], spelling };
  }),
);

const textOfChart = oncePer(({ root }: Chart): string => {
  const nodes = allNodes(root);
  const files = nodes.flatMap(({ tree }) => [...tree]);
  return [
    ...files.flatMap(([path, read]) => (/^(charts|crds)\/|\.md$/.test(path) ? [] : textOf(read))),
    ...holdingsOfShipped(nodes.flatMap((node) => node.crds())).map(({ type, name }) => `${type} ${name}`),
  ]
    .join("\n")
    .toLowerCase();
});

/** The resources that make an object of the same name as one of these. */
export async function holdersOf(
  objects: readonly NamedObject[],
  targets: readonly Target[],
  context: Context,
): Promise<Target[]> {
  const marks = new Set(objects.flatMap(marksOf));
  const holdings = objects.flatMap((object) => holdingOf(object) ?? []);
  const holders: Target[] = [];
  for (const target of await mayHold(holdings, targets, context)) {
    if ((await heldBy(openAlone(target, context))).some((holding) => marks.has(markOf(holding)))) holders.push(target);
  }
  return holders;
}
