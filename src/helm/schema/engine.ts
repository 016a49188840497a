import { Ajv, type Options } from "ajv";
import { Ajv2019 } from "ajv/dist/2019.js";
import { Ajv2020 } from "ajv/dist/2020.js";
import Ajv04 from "ajv-draft-04";
import { fullFormats } from "ajv-formats/dist/formats.js";
import { goPattern } from "../../go-pattern.ts";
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

/** An ajv with no way to load another schema. */
export function engineFor(draft: Draft): Pick<Ajv, "compile"> {
  const Engine = engineClass(draft);
  const code = { optimize: false, regExp: Object.assign(linearRegExp, { code: "re2js" }) };
  return new Engine({ ...OPTIONS, code, formats: draft <= 7 ? goFormats() : {}, ignoreKeywordsWithRef: draft <= 7 });
}

function engineClass(draft: Draft) {
  if (draft === 4) return Ajv04.default;
  if (draft === 2019) return Ajv2019;
  return draft === 2020 ? Ajv2020 : Ajv;
}

function linearRegExp(pattern: string) {
  const compiled = goPattern(pattern);
  if (!compiled) throw new SyntaxError("Go refuses a pattern of the schema.");
  return { test: (text: string) => compiled.matcher(text).find(), toString: () => pattern };
}

/** The formats that both of Helm's validators know. Go's parsers take more than the RFCs do as a URI or an address. */
function goFormats(): Options["formats"] {
  const { date, ipv4, ipv6, hostname, uuid } = fullFormats;
  return { date, ipv4, ipv6, hostname, uuid, uri: /^[a-z][a-z\d+.-]*:/i, email: /@/ };
}
