// OpenAPI's `required` and `enum` are not always enforced, and it does not say which fields lose a zero value.
// So each type is sent to the server, in each field that holds it, and only what held everywhere is kept.
import { formatPath, jsonAt } from "../../src/value/path.ts";
import type { Json, JsonObject, Path } from "../../src/value/value.ts";
import type { ApiServer } from "./api-server.ts";
import type { Kind, Node } from "./open-api.ts";

const ZEROS: Record<string, Json> = { string: "", integer: 0, number: 0, boolean: false };
const NO_MEMBER = "no-such-member";

interface Place {
  readonly kind: Kind;
  readonly path: Path;
  readonly type: Node;
}

export async function probeTypes(server: ApiServer, kinds: Kind[], types: Record<string, Node>): Promise<void> {
  const zeroProbes: { place: Place; name: string; field: Node; id: string; emptyId: string }[] = [];
  for (const place of placesOf(kinds, types)) {
    await keepEnforcedRequired(server, place);
    const emptyId = (await send(server, place, {})).id;
    for (const [name, field] of Object.entries(place.type.properties ?? {})) {
      await keepEnforcedEnum(server, place, name, field);
      const zero = zeroOf(field);
      if (zero === undefined || (place.path.length === 0 && ["apiVersion", "kind"].includes(name))) continue;
      zeroProbes.push({
        place,
        name,
        field,
        emptyId,
        id: (await send(server, place, { ...requiredNumbers(place.type), [name]: zero })).id,
      });
      if (await takesZeroAsUnset(server, place, name, field)) field.zero ??= "unset";
    }
  }
  const decoded = server.decodedObjects();
  for (const { place, name, field, id, emptyId } of zeroProbes) {
    if (jsonAt(decoded.get(id), place.path) === undefined) continue;
    const after = jsonAt(decoded.get(id), [...place.path, name]);
    if (after !== zeroOf(field)) field.zero = after === undefined ? "dropped" : "defaulted";
    else if (jsonAt(decoded.get(emptyId), [...place.path, name]) === after) field.zero ??= "unset";
  }
}

/** The shortest way to each field that holds a type. A status is never validated on create. */
function placesOf(kinds: Kind[], types: Record<string, Node>): Place[] {
  const places = kinds.map((kind): Place => ({ kind, path: [], type: types[kind.type] ?? {} }));
  const entered = new Set<Node>();
  for (const { kind, path, type } of places) {
    if (entered.has(type)) continue;
    entered.add(type);
    for (const [name, field] of Object.entries(type.properties ?? {})) {
      const inner = types[(field.items ?? field).$ref ?? ""];
      if (!inner || name === "status" || (name === "metadata" && kind.kind !== "ConfigMap")) continue;
      places.push({ kind, path: field.items ? [...path, name, 0] : [...path, name], type: inner });
    }
  }
  return places;
}

async function keepEnforcedRequired(server: ApiServer, place: Place): Promise<void> {
  const enforced: string[] = [];
  for (const name of place.type.required ?? []) if (await refuses(server, place, {}, name)) enforced.push(name);
  place.type.required = enforced.length > 0 ? enforced : undefined;
}

async function keepEnforcedEnum(server: ApiServer, place: Place, name: string, field: Node): Promise<void> {
  const member = field.items ?? field;
  if (!member.enum) return;
  const { refusals } = await send(server, place, { [name]: field.items ? [NO_MEMBER] : NO_MEMBER });
  if (!refusals.some(({ message }) => message.includes(NO_MEMBER))) member.enum = undefined;
}

/** A required field shows it by refusing the zero, and an enum by taking it. */
async function takesZeroAsUnset(server: ApiServer, place: Place, name: string, field: Node): Promise<boolean> {
  const isRequired = place.type.required?.includes(name) ?? false;
  if (!isRequired && !field.enum) return false;
  return (await refuses(server, place, { [name]: zeroOf(field) ?? null }, name)) === isRequired;
}

async function refuses(server: ApiServer, place: Place, content: JsonObject, name: string): Promise<boolean> {
  const { refusals } = await send(server, place, content);
  // The server's paths are not always exact, so only their ends are compared.
  const path = formatPath([...place.path, name]);
  return refusals.some(({ field = "" }) => field.endsWith(`.${name}`) || `${field}.`.startsWith(`${path}.`));
}

function send(server: ApiServer, { kind, path }: Place, content: JsonObject) {
  const body = path.reduceRight<Json>((inner, step) => (step === 0 ? [inner] : { [step]: inner }), content);
  const identity = { apiVersion: kind.apiVersion, kind: kind.kind, metadata: { name: "probe" } };
  return server.tryCreate(kind.url, { ...identity, ...(body as JsonObject) });
}

/** A default may be a copy of a required number, as a Service's targetPort is of its port. */
function requiredNumbers({ required = [], properties = {} }: Node): JsonObject {
  return Object.fromEntries(required.filter((name) => properties[name]?.type === "integer").map((name) => [name, 1]));
}

function zeroOf(field: Node): Json | undefined {
  if (field.format === "int-or-string") return 0;
  return field.type === "string" && field.format ? undefined : ZEROS[field.type ?? ""];
}
