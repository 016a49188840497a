import type { RenderedObject } from "../../helm/model.ts";
import { differences } from "../../kubernetes/differences.ts";
import type { Difference } from "../../rules/rule.ts";

export function fieldKey({ kind, path }: Difference): string {
  return `${kind} ${path}`;
}

/** Objects are paired by their place in the output, since a value may be part of a name. */
export function renderDifferences(written: readonly RenderedObject[], mended: readonly RenderedObject[]): Difference[] {
  const [left, right] = [byPlace(written), byPlace(mended)];
  return [...new Set([...left.keys(), ...right.keys()])].flatMap((place) => {
    const [before, after] = [left.get(place), right.get(place)];
    const object = before ?? after;
    if (!object || before?.text === after?.text) return [];
    return differences(before?.body, after?.body, "", [])
      .filter(({ path }) => !/checksum/i.test(String(path.at(-1))))
      .map(({ path, before: was, after: is }) => ({
        kind: object.kind,
        name: object.name,
        path,
        written: was,
        patched: is,
      }));
  });
}

function byPlace(objects: readonly RenderedObject[]): Map<string, RenderedObject> {
  const counts = new Map<string, number>();
  return new Map(
    objects.map((object) => {
      const place = `${object.template} ${object.kind}`;
      counts.set(place, (counts.get(place) ?? 0) + 1);
      return [`${place} ${counts.get(place)}`, object];
    }),
  );
}
