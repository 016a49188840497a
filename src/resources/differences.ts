import { numberedBy } from "../collections.ts";
import { differences } from "../kubernetes/differences.ts";
import { type Phrase, say } from "../report/phrase.ts";
import { isSecretPlace } from "../secrets/markers.ts";
import { excerpt } from "../value/excerpt.ts";
import { formatPath } from "../value/path.ts";
import type { Json, Path } from "../value/value.ts";
import type { KubeObject, Simulation } from "./model.ts";

/** A field that differs between the objects as written and the patched ones. */
export interface Difference {
  readonly kind: string;
  readonly name: string;
  readonly path: Path;
  readonly written: Json | undefined;
  readonly patched: Json | undefined;
  readonly isInSecret: boolean;
}

const LONGEST_QUOTE = 100;

type Rendered = Pick<Simulation, "objects" | "again">;

/** The fields in which two simulations differ, less those that differ in any two runs. */
export async function effectOf(written: Rendered, patched: Rendered): Promise<Difference[]> {
  const all = objectDifferences(written.objects ?? [], patched.objects ?? []);
  if (all.length === 0 || !written.again) return all;
  const fieldKey = ({ kind, path }: Difference): string => `${kind} ${path}`;
  const random = new Set(objectDifferences(written.objects ?? [], (await written.again()) ?? []).map(fieldKey));
  return all.filter((difference) => !random.has(fieldKey(difference)));
}

/** Objects are paired by their place in the output, since a value may be part of a name. */
export function objectDifferences(written: readonly KubeObject[], patched: readonly KubeObject[]): Difference[] {
  const [left, right] = [byPlace(written), byPlace(patched)];
  return [...new Set([...left.keys(), ...right.keys()])].flatMap((place) => {
    const [before, after] = [left.get(place), right.get(place)];
    const object = before ?? after;
    if (!object || before?.text === after?.text) return [];
    return differences(before?.body, after?.body)
      .filter(({ path }) => !/checksum/i.test(String(path.at(-1))))
      .map(({ path, before: was, after: is }) => ({
        kind: object.kind,
        name: object.name,
        path,
        written: was,
        patched: is,
        isInSecret: object.kind === "Secret" || [before, after].some((side) => side && isSecretPlace(side.body, path)),
      }));
  });
}

export function objectNamed({ kind, name }: Difference): Phrase {
  return say`${kind} ${excerpt(name)}`;
}

export function placeNamed({ path }: Difference): Phrase {
  return excerpt(formatPath(path));
}

/** One side's value. Of a long text or list, the first line or item that the other side lacks. Undefined if it is secret or long. */
export function quoted(difference: Difference, side: "written" | "patched"): Phrase | undefined {
  const [own, other] = [difference[side], difference[side === "written" ? "patched" : "written"]];
  if (difference.isInSecret) return undefined;
  if (typeof own === "string" && own.trimEnd().includes("\n")) {
    const others = new Set(String(other).split("\n"));
    const line = own.split("\n").find((each) => !others.has(each));
    return line?.trim() && line.length <= LONGEST_QUOTE ? say`the line ${excerpt(line.trim())}` : undefined;
  }
  const text = JSON.stringify(own);
  if (text.length <= LONGEST_QUOTE) return excerpt(text);
  const others = new Set((Array.isArray(other) ? other : []).map((item) => JSON.stringify(item)));
  const item = Array.isArray(own)
    ? own.map((each) => JSON.stringify(each)).find((each) => !others.has(each))
    : undefined;
  return item && item.length <= LONGEST_QUOTE ? say`the item ${excerpt(item)}` : undefined;
}

function byPlace(objects: readonly KubeObject[]): Map<string, KubeObject> {
  return numberedBy(objects, ({ template, kind }) => `${template} ${kind}`);
}
