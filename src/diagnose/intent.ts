// That a patch ends a failure does not show that its author meant it. These are the further tests.

import { chartKeys } from "../helm/templates/chart-keys.ts";
import { type Difference, effectOf } from "../resources/differences.ts";
import type { Failure, Simulation } from "../resources/model.ts";
import { type Patch, replaceWith } from "../resources/patch.ts";
import type { Hypothesis } from "../rules/rule.ts";
import { textOfSide } from "../rules/support/harm.ts";
import { adviceAmong } from "../rules/support/meaning.ts";
import { samePath } from "../value/path.ts";
import { scalarText } from "../value/text.ts";
import { descend, nodeAt } from "../value/tree.ts";
import { isKnown, markerFor } from "../value/unknown.ts";
import type { Search } from "./search.ts";

type Move = Extract<Patch, { kind: "move" }>;

const MOST_DOUBTFUL_KEYS = 4;
const MOST_MEANINGS = 3;

/** Whether each key that the patches move is read at its new place. `after` is the simulation with them. */
export async function movesArrive(
  { patches, fixes }: Hypothesis,
  after: Simulation,
  search: Search,
  failure?: Failure,
): Promise<boolean> {
  for (const move of fixes ? patches.filter((patch) => patch.kind === "move") : []) {
    const isRenamed = samePath(move.from.slice(0, -1), move.to.slice(0, -1));
    // Who refuses one name and takes another knows that other.
    const isField = isRenamed && failure !== undefined;
    const arrives = after.chart
      ? (await isRead(move, isField, patches, after, search)) && (isRenamed || (await shows(move, after, search)))
      : isRenamed || (await isStrictThere(move, patches, after, search));
    if (!arrives) return false;
  }
  return true;
}

async function isRead(
  { from, to }: Move,
  isField: boolean,
  patches: readonly Patch[],
  after: Simulation,
  search: Search,
): Promise<boolean> {
  const moved = nodeAt(search.context.root, from);
  if (!moved || !after.chart) return true;
  const [keys, node] = [chartKeys(after.chart), { path: to, value: moved.value }];
  const doubtful = (isField || keys.has(to) ? keys.straysIn(node) : [node]).filter(({ path }) => !keys.reads(path));
  if (!after.objects) return doubtful.every(({ path }) => keys.mayRead(path));
  if (doubtful.length > MOST_DOUBTFUL_KEYS) return false;
  for (const { path } of doubtful) {
    const without = await search.simulate([...patches, ...replaceWith(path, undefined)]);
    if (without.objects && (await effectOf(after, without)).length === 0) return false;
  }
  return true;
}

/** Unless it holds a switch, what moves to another level must itself show in what changes, and switch nothing on or off. */
async function shows({ from }: Move, after: Simulation, { current, context }: Search): Promise<boolean> {
  const moved = nodeAt(context.root, from);
  const values = [...(moved ? descend(moved) : [])].map(({ value }) => value);
  if (!current.objects || !after.objects || values.some(({ kind }) => kind === "bool")) return true;
  const differences = await effectOf(current, after);
  // A list may well be one of objects.
  if (!values.some((value) => "items" in value) && differences.some(({ path }) => path.length === 0)) return false;
  const texts = values.flatMap((value) =>
    (value.kind === "string" || value.kind === "number") && isKnown(value) ? scalarText(value) || [] : [],
  );
  const arrived = differences.map((each) => textOfSide(each, each.patched));
  const isIn = (text: string, whole: string): boolean =>
    whole.includes(text) || whole.includes(JSON.stringify(text).slice(1, -1));
  return texts.length === 0 || texts.some((text) => arrived.some((whole) => isIn(text, whole)));
}

/** A part of a manifest that takes any key would also take one that nothing reads. */
async function isStrictThere(
  { to }: Move,
  patches: readonly Patch[],
  after: Simulation,
  search: Search,
): Promise<boolean> {
  const renamed: Patch = { kind: "move", from: to, to: [...to.slice(0, -1), markerFor("field").slice(1)] };
  const { failures } = await search.simulate([...patches, renamed]);
  return failures.length > after.failures.length;
}

/**
 * Whether a key that the server drops from a chart's object is only that copy: the chart does not read it by its name,
 * and to move it or take it out changes nothing else.
 */
export async function isOnlyACopy(
  { path, patches }: Hypothesis,
  failure: Failure,
  after: Simulation,
  { current }: Search,
): Promise<boolean> {
  const keys = patches.flatMap((patch) => {
    if (patch.kind === "move") return [patch.from, patch.to];
    return patch.kind === "value" && !patch.value ? [patch.path] : [];
  });
  if (failure.kind !== "field" || !failure.isSilent || !current.chart || keys.length === 0) return true;
  if (chartKeys(current.chart).names(path)) return false;
  const names = keys.map((key) => String(key.at(-1)));
  const isAboutThem = ({ path: field, written, patched }: Difference): boolean =>
    field.length > 0 && names.some((name) => JSON.stringify([field, written, patched]).includes(name));
  return (await effectOf(current, after)).every(isAboutThem);
}

/** The hypothesis as it is reported. If a rival holds too and deploys something else, it names each and offers none. */
export async function amongRivals(
  hypothesis: Hypothesis,
  after: Simulation,
  search: Search,
  outcomeOf: (rival: Hypothesis) => Promise<Simulation | undefined>,
): Promise<Hypothesis> {
  const meanings = [hypothesis];
  for (const rival of hypothesis.rivals ?? []) {
    const other = meanings.length < MOST_MEANINGS && (await outcomeOf(rival));
    if (other && !(after.objects && other.objects && (await effectOf(after, other)).length === 0)) meanings.push(rival);
  }
  const isUntested = hypothesis.rivals?.length && (hypothesis.harm?.isSpare ? search.hasNoSpares : search.isExhausted);
  if (meanings.length === 1) return isUntested ? { ...hypothesis, fixes: undefined } : hypothesis;
  return { ...hypothesis, fixes: undefined, advice: adviceAmong(meanings.map(({ meaning = [] }) => meaning)) };
}
