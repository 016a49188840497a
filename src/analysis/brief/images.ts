import { distinctBy } from "../../collections.ts";
import { type ImageChange, partsOfImage } from "../../report/report.ts";
import { isJsonObject, jsonText } from "../../value/path.ts";
import type { Json, JsonObject } from "../../value/value.ts";
import { type Counterparts, type Item, nameIn } from "./objects.ts";

const NAMES_AN_IMAGE = /image(?:_?name)?$/i;
const REFERENCE = /^\w[\w./:@+-]{0,400}$/;
const TAGGED = /^[^/:]+(?::\d+)?(?:\/[\w.-]+)+(?::\w[\w.-]*(?:@sha256:\w+)?|@sha256:\w+)$/;
const FROM_A_REGISTRY = /^[a-z\d-]+(?:\.[a-z\d-]+)+(?::\d+)?\//;
const FLAG = /^--?([\w.-]+)=(.*)$/s;

/** Each image that comes, goes or takes another's place, once however many objects have it. */
export function imageChanges(objects: readonly Counterparts[]): ImageChange[] {
  const places = objects.map(({ was, is }) => ({ was: imagesIn(was), is: imagesIn(is) }));
  const old = new Set(places.flatMap(({ was }) => [...was.values()]));
  const now = new Set(places.flatMap(({ is }) => [...is.values()]));
  const replaced = places.flatMap(({ was, is }) =>
    [...is].flatMap(([place, after]) => {
      const before = was.get(place) ?? after;
      // Two that only swap their places are no news.
      return before === after || (now.has(before) && old.has(after) && !isKin(before, after)) ? [] : { before, after };
    }),
  );
  const [told, gone] = [new Set(replaced.map(({ after }) => after)), [...old].filter((image) => !now.has(image))];
  const byName = new Map([...old, ...gone].map((image) => [shortName(image), image]));
  const others = [...now]
    .filter((image) => !old.has(image) && !told.has(image))
    .map((after) => ({ before: byName.get(shortName(after)) ?? null, after }));
  const succeeded = new Set([...replaced, ...others].map(({ before }) => before));
  const removed = gone.filter((image) => !succeeded.has(image)).map((before) => ({ before, after: null }));
  return distinctBy([...replaced, ...others, ...removed], (each) => JSON.stringify(each));
}

function isKin(a: string, b: string): boolean {
  return shortName(a) === shortName(b);
}

/** It stays when an image moves to another registry. */
function shortName(image: string): string | undefined {
  return partsOfImage(image).repository.split("/").at(-1);
}

/** By their places. An operator is told of the images that it starts in its flags and variables. */
function imagesIn(item: Item | undefined): Map<string, string> {
  const images = new Map<string, string>();
  const visit = (json: Json | undefined, place: string, key: string, holder: JsonObject): void => {
    if (Array.isArray(json)) {
      for (const [index, each] of json.entries()) visit(each, `${place}[${nameIn(each) || index}]`, "", holder);
    } else if (isJsonObject(json)) {
      const image = NAMES_AN_IMAGE.test(key) && assembled(json);
      if (image) images.set(place, image);
      else for (const [name, each] of Object.entries(json)) visit(each, `${place}.${name}`, name, json);
    } else if (typeof json === "string") {
      const [, flag, text = json] = FLAG.exec(json) ?? [];
      const label = flag ?? (key === "value" ? nameIn(holder) : key);
      if (!REFERENCE.test(text)) return;
      if (NAMES_AN_IMAGE.test(key)) images.set(place, withTag(text, holder));
      else if (TAGGED.test(text) && (FROM_A_REGISTRY.test(text) || /image/i.test(label)))
        images.set(flag ? place.replace(/\[\d+\]$/, flag) : place, text);
    }
  };
  const { metadata, ...rest } = item?.body ?? {};
  visit(rest, "", "", rest);
  return images;
}

function assembled(parts: JsonObject): string | undefined {
  const repository = jsonText(parts.repository ?? parts.name);
  const image = repository && withTag([jsonText(parts.registry), repository].filter(Boolean).join("/"), parts);
  return image && REFERENCE.test(image) ? image : undefined;
}

/** A custom resource may give the tag beside the image. */
function withTag(image: string, beside: JsonObject): string {
  const tag = beside.tag ?? beside.version;
  const hasOwn = partsOfImage(image).repository !== image;
  return !hasOwn && tag && typeof tag !== "object" ? `${image}:${tag}` : image;
}
