import { Ajv, type Options } from "ajv";
import { Ajv2019 } from "ajv/dist/2019.js";
import { Ajv2020 } from "ajv/dist/2020.js";
import Ajv04 from "ajv-draft-04";
import { fullFormats } from "ajv-formats/dist/formats.js";
import type { Draft } from "./dialect.ts";

const OPTIONS: Options = {
  allErrors: true,
  verbose: true,
  ownProperties: true,
  multipleOfPrecision: 9,
  strict: false,
  logger: false,
  // A schema is used for a few checks only, so the time to compile it is all that counts.
  messages: false,
  meta: false,
  validateSchema: false,
  inlineRefs: true,
};

/** An ajv with no way to load another schema. It loads only the libraries that this schema's text calls for. */
export async function engineFor(draft: Draft, text: string): Promise<Pick<Ajv, "compile">> {
  const regExp = text.includes('"pattern') ? await linearRegExp() : undefined;
  const formats = draft <= 7 && text.includes('"format"') ? goFormats() : {};
  const Engine = engineClass(draft);
  const code = { optimize: false, ...(regExp && { regExp }) };
  return new Engine({ ...OPTIONS, code, formats, ignoreKeywordsWithRef: draft <= 7 });
}

function engineClass(draft: Draft) {
  if (draft === 4) return Ajv04.default;
  if (draft === 2019) return Ajv2019;
  return draft === 2020 ? Ajv2020 : Ajv;
}

/** RE2 is what Go uses, and no pattern can make it hang. */
async function linearRegExp() {
  const { RE2JS } = await import("re2js");
  const compile = (pattern: string) => {
    const compiled = RE2JS.compile(pattern);
    return { test: (text: string) => compiled.matcher(text).find(), toString: () => pattern };
  };
  return Object.assign(compile, { code: "re2js" });
}

/** The formats that both of Helm's validators know. Go's parsers take more than the RFCs do as a URI or an address. */
function goFormats(): Options["formats"] {
  const { date, ipv4, ipv6, hostname, uuid } = fullFormats;
  return { date, ipv4, ipv6, hostname, uuid, uri: /^[a-z][a-z\d+.-]*:/i, email: /@/ };
}
