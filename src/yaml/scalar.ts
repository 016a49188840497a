/** `helm` and `manifest` (manifest_decode, kubectl) are sigs.k8s.io/yaml. `yamldecode` is Terraform's own fork. */
export type Dialect = "helm" | "yamldecode" | "manifest";

export type Resolved =
  | { readonly kind: "null" }
  | { readonly kind: "bool"; readonly value: boolean }
  | { readonly kind: "string"; readonly value: string }
  | {
      readonly kind: "number";
      /** In a form that both `Number` and `Decimal` read. */
      readonly digits: string;
      readonly integer: boolean;
    };

const NULL = /^(?:~|null|Null|NULL|)$/;
const TRUE = /^(?:y|Y|yes|Yes|YES|on|On|ON|true|True|TRUE)$/;
const FALSE = /^(?:n|N|no|No|NO|off|Off|OFF|false|False|FALSE)$/;
const INFINITY = /^[-+]?\.(?:inf|Inf|INF)$/;
const NOT_A_NUMBER = /^\.(?:nan|NaN|NAN)$/;
const FLOAT = /^[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:e[-+]?\d+)?$/i;
const GO_INTEGER = /^([-+]?)(0x[\da-f]+|0b[01]+|0o?[0-7]+|[1-9]\d*|0)$/i;
const TERRAFORM_PREFIXED_INTEGER = /^(?:0o[0-7]+|0x[\da-fA-F]+)$/;

export function plainScalarKind(text: string, dialect: Dialect): Resolved["kind"] {
  return resolvePlain(text, dialect).kind;
}

/** What an unquoted, untagged scalar means. */
export function resolvePlain(text: string, dialect: Dialect): Resolved {
  if (NULL.test(text)) return { kind: "null" };
  if (TRUE.test(text)) return { kind: "bool", value: true };
  if (FALSE.test(text)) return { kind: "bool", value: false };
  if (!/^[-+.\d]/.test(text)) return { kind: "string", value: text };
  if (INFINITY.test(text)) return float(text.startsWith("-") ? "-Infinity" : "Infinity");
  if (NOT_A_NUMBER.test(text)) return float("NaN");
  return (dialect === "yamldecode" ? terraformNumberOrDate(text) : goNumber(text)) ?? { kind: "string", value: text };
}

/** What a scalar with an explicit tag means; undefined if the text does not fit the tag, or the tag is refused. */
export function resolveTagged(text: string, tag: string, dialect: Dialect): Resolved | undefined {
  const verbatim: Resolved = { kind: "string", value: text };
  const plain = resolvePlain(text, dialect);
  const terraform = dialect === "yamldecode";
  switch (tag.replace("tag:yaml.org,2002:", "!!")) {
    case "!!str":
      return verbatim;
    case "!!null":
      return plain.kind === "null" || terraform ? { kind: "null" } : undefined;
    case "!!bool":
      return plain.kind === "bool" ? plain : undefined;
    case "!!int":
      return plain.kind === "number" && (plain.integer || terraform) ? plain : undefined;
    case "!!float":
      return plain.kind === "number" ? plain : undefined;
    case "!!timestamp":
      return timestampOf(text) ? (terraform ? plain : verbatim) : undefined;
    case "!!binary":
      return terraform ? verbatim : { kind: "string", value: Buffer.from(text, "base64").toString() };
    default:
      return terraform ? undefined : verbatim;
  }
}

/** A number as a JSON key. sigs.k8s.io/yaml prints a fraction with the digits of a float32, in Go's `%g`. */
export function goNumberKey({ digits, integer }: Extract<Resolved, { kind: "number" }>): string {
  if (integer) return digits;
  const rounded = Math.fround(Number(digits));
  if (!Number.isFinite(rounded)) return String(rounded).replace("Infinity", ".inf").replace("NaN", ".nan");
  let precision = 1;
  while (Math.fround(Number(rounded.toPrecision(precision))) !== rounded) precision += 1;
  const shortest = Number(rounded.toPrecision(precision));
  const size = Math.abs(shortest);
  if (size === 0 || (size >= 1e-4 && size < 1e6)) return String(shortest);
  return shortest.toExponential().replace(/e([-+])(\d)$/, "e$10$2");
}

function goNumber(text: string): Resolved | undefined {
  const plain = text.startsWith(".") ? text : text.replaceAll("_", "");
  const [, sign, magnitude] = GO_INTEGER.exec(plain) ?? [];
  if (magnitude) {
    const size = BigInt(magnitude.replace(/^0(?=\d)/, "0o"));
    const fits = sign === "-" ? size <= 2n ** 63n : size < 2n ** (sign ? 63n : 64n);
    if (fits) return { kind: "number", digits: String(sign === "-" ? -size : size), integer: true };
  }
  return FLOAT.test(plain) && Number.isFinite(Number(plain)) ? float(plain) : undefined;
}

function terraformNumberOrDate(text: string): Resolved | undefined {
  const timestamp = timestampOf(text);
  if (timestamp) return { kind: "string", value: timestamp };
  if (TERRAFORM_PREFIXED_INTEGER.test(text)) return { kind: "number", digits: String(BigInt(text)), integer: true };
  return FLOAT.test(text) ? float(text) : undefined;
}

function float(digits: string): Resolved {
  return { kind: "number", digits, integer: false };
}

const TIMESTAMP = /^(\d{4})-(\d\d?)-(\d\d?)(?:([Tt]| +)(\d\d?):(\d\d?):(\d\d?)(?:[.,]\d+)?(Z|[-+]\d\d:\d\d)?)?$/;

/** The RFC 3339 form of a text that go-yaml takes for a date. */
export function timestampOf(text: string): string | undefined {
  const match = TIMESTAMP.exec(text);
  if (!match) return undefined;
  const [, year, month, day, separator, hour, minute, second, zone] = match;
  // A zone goes with a `T`, and only with it.
  if (Boolean(separator?.trim()) !== Boolean(zone)) return undefined;
  const two = (digits = "0") => digits.padStart(2, "0");
  const local = `${year}-${two(month)}-${two(day)}T${two(hour)}:${two(minute)}:${two(second)}`;
  if (!new Date(`${local}Z`).toJSON()?.startsWith(local)) return undefined;
  return local + (zone?.replace(/^.00:00$/, "Z") ?? "Z");
}
