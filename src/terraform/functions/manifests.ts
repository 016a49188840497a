import { Decimal } from "decimal.js";
import { tuple } from "../../value/build.ts";
import { ANY, STRING } from "../../value/type.ts";
import { hasMarker } from "../../value/unknown.ts";
import type { Mapping, StringValue, Value } from "../../value/value.ts";
import { readYamlDocuments } from "../../yaml/read.ts";
import { plainScalarKind, timestampOf } from "../../yaml/scalar.ts";
import { compareText } from "../types/order.ts";
import { type Builtins, type Call, define, keepingMarks } from "./builtin.ts";
import { formatNumber } from "./format-number.ts";
import { mapping, present, tracedText } from "./parameters.ts";
import { assemble } from "./text.ts";
import { decoded } from "./yaml.ts";
import { encodeYaml, type YamlFlavour } from "./yaml-encode.ts";

const REQUIRED_FIELDS = ["apiVersion", "kind", "metadata"];
const SEXAGESIMAL = /^[-+]?\d[\d_]*(:[0-5]?\d)+(\.[\d_]*)?$/;

/** sigs.k8s.io/yaml quotes only what would read back as something else. */
const KUBERNETES: YamlFlavour = {
  mayBePlain: (text) =>
    plainScalarKind(text, "manifest") === "string" && !timestampOf(text) && !SEXAGESIMAL.test(text) && !hasMarker(text),
  entries: ({ entries }) => [...entries.values()].sort((a, b) => compareKeys(a.key.value, b.key.value)),
  number: asDouble,
};

/** The functions of the hashicorp/kubernetes provider. */
export const MANIFEST_FUNCTIONS: Builtins = keepingMarks({
  "provider::kubernetes::manifest_decode": define([tracedText], ANY, (call, document) => {
    const manifests = decodeAll(call, document);
    if (manifests && manifests.length !== 1) throw call.error("needs exactly one manifest");
    return manifests?.[0] && call.handOn(manifests[0]);
  }),
  "provider::kubernetes::manifest_decode_multi": define([tracedText], ANY, (call, document) => {
    const manifests = decodeAll(call, document);
    return manifests && tuple(manifests, call.origin);
  }),
  "provider::kubernetes::manifest_encode": define([present], STRING, (call, value) => {
    if (!("items" in value)) return encode(call, value);
    const texts = value.items.flatMap((item) => [call.computed("---\n"), encode(call, item)]);
    return texts.every((text) => text !== undefined) ? assemble(call, texts) : undefined;
  }),
});

function decodeAll(call: Call, document: StringValue): Mapping[] | undefined {
  call.site.charge(document.value.length);
  const manifests = readYamlDocuments(document, "manifest")
    .map((result) => decoded(call, document, result))
    .filter((value) => !value || !(value.kind === "null" || ("entries" in value && value.entries.size === 0)))
    .map((value) => value && asManifest(call, value));
  return manifests.every((manifest) => manifest !== undefined) ? manifests : undefined;
}

function encode(call: Call, value: Value): StringValue | undefined {
  return asManifest(call, value) && encodeYaml(call, value, KUBERNETES);
}

function asManifest(call: Call, value: Value): Mapping | undefined {
  const manifest = mapping.read(value, call);
  const missing = manifest && REQUIRED_FIELDS.find((name) => !manifest.entries.has(name));
  if (missing) throw call.error(`needs a manifest with the field "${missing}"`);
  return manifest;
}

/** The number passes through a float64 and JSON, and is an integer again only if it fits 64 bits. */
function asDouble(value: Decimal): string {
  const double = value.toNumber();
  const isInteger = Number.isInteger(double) && double > -(2 ** 63) && double < 2 ** 64;
  return isInteger ? String(double) : formatNumber(new Decimal(double), { letter: "g", flags: "", width: 0 });
}

/** go-yaml's order: other characters before letters, and runs of digits by their value. */
function compareKeys(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at += 1;
  if (at === a.length || at === b.length) return a.length - b.length;
  const [aIsLetter, bIsLetter] = [a, b].map((key) => /^\p{L}/u.test(key.slice(at)));
  if (aIsLetter !== bIsLetter) return aIsLetter ? 1 : -1;
  const shared = /(?<!\d)\d*$/.exec(a.slice(0, at))?.[0] ?? "";
  const [aDigits = "", bDigits = ""] = [a, b].map((key) => shared + /^\d*/.exec(key.slice(at)));
  return Number(aDigits) - Number(bDigits) || aDigits.length - bDigits.length || compareText(a, b);
}
