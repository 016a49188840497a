/**
 * What a place says of the values in it, whether or not they are marked as sensitive.
 * - `value`: it names one secret, which a list or a `value` field may wrap.
 * - `most`: it holds secrets, beside fields that only describe them.
 * - `all`: all in it is secret.
 */
export type Secrecy = "none" | "value" | "most" | "all";

/** The text of a field or item beside the one that is asked about. Empty if it is there, and has none. */
export type Beside = (key: string | number) => string | undefined;

/** No name below matches without one of these, which spares most names and texts a closer look. */
export const SECRET_WORD =
  /pass|pw|cookie|secret|token|credential|key|dsn|salt|connection|authorization|webhook|sensitive|data|set_wo/i;

const KEY =
  "(api|access|account|app|auth|client|encryption|fernet|licen[cs]e|master|private|routing|secret|shared|signing)_?key";
const NAMES_ONE = new RegExp(
  `(token|secret|(?<!by|com)pass|erlang_?cookie|${KEY}(_base)?|connection_?string|webhook_?url|secret_string|^set_(sensitive|wo)|` +
    "(^|_)(pwd?|dsn|salt|credential|authorization))(_?(value|b64|base64|dev|staging|prod|production|old|new|\\d+))?$",
);
const NAMES_MANY = new RegExp(
  `(passwords|tokens|credentials|${KEY}s|secrets?_(data|envs?|values|vars))$|^secrets$|^sensitive_`,
);
const PASSWORD = /passw(or)?d|passphrase/;
/** Such as `existingSecret`, which is the name of a Secret. */
const POINTS_ELSEWHERE = /existing|(pull|tls|name|ref|from)_?secret$|proxy_pass$|^(max|min|num|http)_tokens$/;
const DESCRIBES =
  /(^|_)(names?|namespace|kind|ref|key|file|path|url|arn|id|enabled?|create|type|length|age|days|ttl|mode|method|encryption|region|host|port|endpoint|policy|fields|version|description)$/;

export function secrecyOfName(name: string): Secrecy {
  if (!SECRET_WORD.test(name)) return "none";
  const words = wordsOf(name);
  if (words === "string_data") return "all";
  // An annotation names a Secret, and holds none.
  if (POINTS_ELSEWHERE.test(words) || /\/.*secret$/.test(name)) return "none";
  if (NAMES_ONE.test(words)) return "value";
  if (DESCRIBES.test(words)) return "none";
  return NAMES_MANY.test(words) ? "most" : PASSWORD.test(words) ? "value" : "none";
}

/** Such as `secrets.auto.tfvars`, or `credentials.yaml`. A file of manifests may only be about Secrets. */
export function secrecyOfFile(path: string, text: string): Secrecy {
  const isData = /(^|\/)(secrets|credentials)\.([\w-]+\.)*(tfvars|json|ya?ml)$/.test(path) && !path.includes(".tf.");
  return isData && !text.includes("apiVersion") ? "most" : "none";
}

/** The secrecy of a field or an item, from that of what holds it. */
export function secrecyBelow(outer: Secrecy, key: string | number, beside: Beside = () => undefined): Secrecy {
  if (outer === "all" || (key === "data" && beside("kind") === "Secret")) return "all";
  if (typeof key === "number") {
    const flag = /^--?([\w-]+)$/.exec(beside(key - 1) ?? "")?.[1];
    return flag && secrecyOfName(flag) === "value" ? "value" : outer;
  }
  if (key === "value") return outer === "none" ? secrecyOfName(beside("name") ?? "") : outer;
  // It says under which key a value from elsewhere is kept.
  if (beside("remoteRef") !== undefined) return "none";
  const own = secrecyOfName(key);
  return own === "none" && outer === "most" && !DESCRIBES.test(wordsOf(key)) ? "most" : own;
}

/** A switch or a blank is no secret, wherever it stands. */
export function couldBeSecret(text: string): boolean {
  return !/^\s*(true|false|yes|no|on|off|null|~|\{\}|\[\])?\s*$/i.test(text);
}

function wordsOf(name: string): string {
  return name
    .replace(/([a-z\d])([A-Z])/g, "$1_$2")
    .toLowerCase()
    .replace(/[^a-z\d]+/g, "_");
}
