import { isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import { ANY, STRING } from "../../value/type.ts";
import { type Builtins, type Call, define, keepingMarks } from "./builtin.ts";
import { decodeJson } from "./json-decode.ts";
import { encodeJson } from "./json-encode.ts";
import { anything, knownText, tracedText } from "./parameters.ts";

type Digest = (bytes: Buffer) => string;

function digest(algorithm: string, encoding: "hex" | "base64"): Digest {
  return (bytes) => createHash(algorithm).update(bytes).digest(encoding);
}

/** Each has a twin for files, whose name starts with `file`. */
export const DIGESTS: Readonly<Record<string, Digest>> = {
  base64sha256: digest("sha256", "base64"),
  base64sha512: digest("sha512", "base64"),
  md5: digest("md5", "hex"),
  sha1: digest("sha1", "hex"),
  sha256: digest("sha256", "hex"),
  sha512: digest("sha512", "hex"),
};

/** Terraform knows every IANA character set. Any but these gives an unknown. */
const CHARACTER_SETS = new Map<string, BufferEncoding>([
  ["utf-8", "utf8"],
  ["utf-16le", "utf16le"],
  ["iso-8859-1", "latin1"],
]);

/** The namespaces of RFC 4122 differ in one digit. */
const NAMESPACES = new Map(
  Object.entries({ dns: 0, url: 1, oid: 2, x500: 4 }).map(([name, digit]) => [
    name,
    `6ba7b81${digit}9dad11d180b400c04fd430c8`,
  ]),
);

export const ENCODING_FUNCTIONS: Builtins = {
  ...Object.fromEntries(
    Object.entries(DIGESTS).map(([name, hash]) => [
      name,
      define([knownText], STRING, (_, text) => hash(Buffer.from(text))),
    ]),
  ),
  base64decode: define([knownText], STRING, (call, text) => textdecodebase64(call, text, "utf-8")),
  base64encode: define([knownText], STRING, (call, text) => textencodebase64(call, text, "utf-8")),
  textdecodebase64: define([knownText, knownText], STRING, textdecodebase64),
  textencodebase64: define([knownText, knownText], STRING, textencodebase64),
  urlencode: define([knownText], STRING, (_, text) =>
    new URLSearchParams({ "": text }).toString().slice(1).replaceAll("*", "%2A").replaceAll("%7E", "~"),
  ),
  uuidv5: define([knownText, knownText], STRING, uuidv5),
};

function textencodebase64(call: Call, text: string, characterSet: string): string | undefined {
  const encoding = CHARACTER_SETS.get(characterSet.toLowerCase());
  if (!encoding) return undefined;
  const bytes = Buffer.from(text, encoding);
  if (bytes.toString(encoding) !== text) throw call.error("was given a character that the encoding lacks");
  return bytes.toString("base64");
}

function textdecodebase64(call: Call, text: string, characterSet: string): string | undefined {
  const digits = text.replace(/[\r\n]/g, "");
  if (digits.length % 4 !== 0 || !/^[A-Za-z\d+/]*={0,2}$/.test(digits))
    throw call.error("was given text that is not base64");
  const bytes = Buffer.from(digits, "base64");
  const encoding = CHARACTER_SETS.get(characterSet.toLowerCase());
  if (encoding === "utf8" && !isUtf8(bytes)) throw call.error("decoded bytes that are not UTF-8");
  return encoding && bytes.toString(encoding);
}

function uuidv5(call: Call, namespace: string, name: string): string {
  const digits = NAMESPACES.get(namespace) ?? namespace.replace(/^urn:uuid:|[-{}]/gi, "");
  if (!/^[\da-f]{32}$/i.test(digits)) throw call.error("needs dns, url, oid, x500 or a UUID as its namespace");
  const bytes = createHash("sha1").update(digits, "hex").update(name).digest();
  bytes.writeUInt8((bytes.readUInt8(6) & 0x0f) | 0x50, 6);
  bytes.writeUInt8((bytes.readUInt8(8) & 0x3f) | 0x80, 8);
  return bytes.toString("hex", 0, 16).replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

export const JSON_FUNCTIONS: Builtins = keepingMarks({
  jsondecode: define([tracedText], ANY, decodeJson),
  jsonencode: define([anything], STRING, encodeJson),
});
