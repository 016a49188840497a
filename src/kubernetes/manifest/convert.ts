import { hasMarker } from "../../value/unknown.ts";
import type { Json, JsonObject, Mapping, Sequence, Value } from "../../value/value.ts";
import { repeatedItems } from "../api-server/constraints.ts";
import { REFUSED } from "../api-server/decode.ts";
import { isWhollyUnknown, unknownField, wrongType } from "../api-server/shape.ts";
import { checkOneType, convertEntries, convertFreeForm, holdsFreeForm, isFreeForm } from "./free-form.ts";
import { isGoTyped, type Place, placeBelow, report } from "./place.ts";
import { checkEmptyReply, checkScalarReply, reportDropped } from "./reply.ts";
import { convertScalar, type Scalar } from "./scalars.ts";

/** The JSON that the provider sends for a value, or undefined if it leaves the value out. */
export function convert(value: Value, place: Place): Json | undefined {
  const { schema } = place;
  if (value.kind === "unknown") return value.marker;
  if (value.kind === "null") return convertNull(place);
  if (isFreeForm(schema)) return convertFreeForm(value, place);
  if ("value" in value) return convertLeaf(value, place);
  if ("items" in value) return schema.type === "array" ? convertList(value, place) : refuse(place);
  if (schema.type !== "object") return refuse(place);
  const sent = schema.properties ? convertObject(value, place) : convertMap(value, place);
  // The provider takes an empty object that it cannot find in the manifest for one of its own making.
  if (place.isFound || place.isComputed || Object.keys(sent).length > 0) return sent;
  if (schema.values || place.parent?.schema.values) reportDropped(place);
  return undefined;
}

function convertNull(place: Place): Json | undefined {
  if (place.isComputed) return undefined;
  if (place.schema.type === "object" && place.schema.properties && place.isFound) {
    place.conversion.nullObjects.push(place);
    return {};
  }
  const isElement = !place.parent?.schema.properties;
  if (isElement) report(place, "null-vanishes", "the element left out, as a null is never sent");
  return undefined;
}

function convertLeaf(value: Scalar, place: Place): Json {
  if (value.kind === "string" && hasMarker(value.value)) {
    const isCollection = place.schema.type === "array" || place.schema.type === "object";
    if (isCollection && !isWhollyUnknown(value.value)) return refuse(place);
    return place.schema.type === "string" ? value.value : REFUSED;
  }
  const sent = convertScalar(value, place.schema);
  if (sent === undefined) return refuse(place);
  checkScalarReply(value, sent, place);
  return sent;
}

function convertList(list: Sequence, place: Place): Json {
  const schema = place.schema.items ?? {};
  if (list.kind !== "tuple" && list.items.length !== 1 && holdsFreeForm(schema)) {
    report(place, "list-for-tuple", `a tuple, not a ${list.kind}`);
  }
  if (list.items.length === 0) checkEmptyReply(place);
  // An item that is left out keeps its slot, so that the server's paths are the manifest's.
  const sent = list.items.map((item, index) => convert(item, placeBelow(place, index, schema)) ?? REFUSED);
  if (isGoTyped(place)) place.conversion.problems.push(...repeatedItems(sent, place.schema, place.path));
  return sent;
}

function convertMap(map: Mapping, place: Place): JsonObject {
  const schema = place.schema.values ?? {};
  if (map.entries.size === 0 && place.isFound) checkEmptyReply(place);
  if (holdsFreeForm(schema)) checkOneType(map, place);
  return convertEntries(map, (key, value) => {
    const below = placeBelow(place, key, schema, map.kind === "map");
    if (below.isComputed && !place.isComputed && !below.isFound && value.kind !== "null") {
      report(below, "computed-key", "the whole map in computed_fields, as a key that is named there is not sent");
    }
    return convert(value, below);
  });
}

function convertObject(object: Mapping, place: Place): JsonObject {
  const { properties = new Map() } = place.schema;
  const keys = [...object.entries.keys()];
  const isMap = object.kind === "map";
  if (isMap && !keys.some(hasMarker) && [...properties.keys()].some((name) => !object.entries.has(name))) {
    report(place, "map-for-object", "an object, not a map");
  }
  return convertEntries(object, (key, value) => {
    const schema = properties.get(key);
    if (schema) return convert(value, placeBelow(place, key, schema, !isMap));
    if (isGoTyped(place) && place.conversion.isNewerThanTable) return REFUSED;
    const outcome = isMap || place.isInCollection ? "silent" : "fails";
    if (outcome === "fails" || value.kind !== "null") {
      place.conversion.problems.push({ ...unknownField([...place.path, key], place.schema), outcome });
    }
    return undefined;
  });
}

function refuse(place: Place): Json {
  place.conversion.problems.push(wrongType(place.path, place.schema));
  return REFUSED;
}
