import { posix } from "node:path";
import { ANY, BOOL, STRING, type Type } from "../../value/type.ts";
import { hasMarker, markerFor } from "../../value/unknown.ts";
import type { Mapping, StringValue, Value } from "../../value/value.ts";
import { namesFetchedFolder } from "../files.ts";
import { inSetOrder } from "../types/order.ts";
import { type Builtin, type Builtins, type Call, define, keepingMarks, type Parameter } from "./builtin.ts";
import { DIGESTS } from "./encodings.ts";
import { knownText, mapping, tracedText, whollyKnown } from "./parameters.ts";
import { compilePattern } from "./re2.ts";
import { stringOf } from "./text.ts";

const STRING_SET: Type = { kind: "set", element: STRING };

/** Where Terraform runs is unknown, but a path that starts there still names a file of the repository. */
const WORKING_FOLDER = markerFor("path.cwd");

const filePath: Parameter<string> = {
  type: STRING,
  read(value) {
    const path =
      value.kind === "string" ? value.value.replace(new RegExp(`^${WORKING_FOLDER}(?=/|$)`), ".") : undefined;
    return path === undefined || hasMarker(path) ? undefined : path;
  },
};

export const FILE_FUNCTIONS: Builtins = {
  ...Object.fromEntries(Object.entries(DIGESTS).map(([name, hash]) => [`file${name}`, readingBytes(hash)])),
  ...keepingMarks({
    templatefile: define([filePath, mapping], ANY, (call, path, variables) =>
      render(call, readingText(call, path), variables),
    ),
    templatestring: define([whollyKnown(tracedText), mapping], STRING, (call, template, variables) => {
      const result = render(call, template, variables);
      return result?.kind === "unknown" ? undefined : result && stringOf(call, result);
    }),
  }),
  abspath: define([filePath], STRING, (_, path) =>
    posix.isAbsolute(path) ? clean(path) : `${WORKING_FOLDER}/${clean(path)}`.replace(/\/\.$/, ""),
  ),
  basename: define([tracedText], STRING, (_, { value }) => {
    const name = posix.basename(value) || (value === "" ? "." : "/");
    if (namesFetchedFolder(`${posix.basename(posix.dirname(value))}/${name}`)) return undefined;
    return hasMarker(name) || (hasMarker(value) && name === "..") ? undefined : name;
  }),
  dirname: define([knownText], STRING, (_, path) => clean(path.slice(0, path.lastIndexOf("/") + 1))),
  file: define([filePath], STRING, (call, path) => {
    const text = readingText(call, path);
    return text && call.handOn(text);
  }),
  filebase64: readingBytes((bytes) => bytes.toString("base64")),
  fileexists: define([filePath], BOOL, (call, path) => call.site.fileExists(path)),
  fileset: define([filePath, knownText], STRING_SET, fileset),
  pathexpand: define([knownText], STRING, (_, path) => (path.startsWith("~") ? undefined : path)),
};

/** Go's filepath.Clean. */
function clean(path: string): string {
  return posix.normalize(path).replace(/(?<=.)\/$/, "");
}

function found<Content>(call: Call, content: Content | undefined): Content | undefined {
  if (content === undefined) call.site.noteMissingFile?.(call);
  return content;
}

function readingText(call: Call, path: string): StringValue | undefined {
  return found(call, call.site.readFile(path, call.origin.arguments[0]?.sensitive === true));
}

function readingBytes(describe: (bytes: Buffer) => string): Builtin {
  return define([filePath], STRING, (call, path) => {
    const bytes = found(call, call.site.readBytes?.(path));
    return bytes && describe(bytes);
  });
}

function render(call: Call, template: StringValue | undefined, variables: Mapping): Value | undefined {
  return template && call.handOn(call.site.renderTemplate(template, variables));
}

function fileset(call: Call, folder: string, glob: string): Value | undefined {
  const segments = clean(`./${glob}`).split("/");
  const fixed = segments.splice(
    0,
    segments.findIndex((name, at) => /[*?[{\\]/.test(name) || at === segments.length - 1),
  );
  const pattern = compilePattern(call, globToPattern(segments.join("/")));
  const files = call.site.listFiles(posix.join(folder, ...fixed))?.filter((file) => pattern.matches(file));
  const items = files?.map((file) => call.string(posix.join(...fixed, file)));
  return items && { kind: "set", items: inSetOrder(items), element: STRING, origin: call.origin };
}

/** Glob libraries compile to backtracking expressions, which a pull request could make run for ever. */
function globToPattern(glob: string): string {
  let depth = 0;
  return glob.replace(/(?<=^|\/)\*\*(?:\/|$)|\[[^\]]+\]|\\.|[^\w/]/gu, (token) => {
    if (token === "{") depth += 1;
    if (token === "," && depth > 0) return "|";
    if (token === "}" && depth-- > 0) return ")";
    if (token.length > 2 && token.startsWith("[")) return token.replace("[!", "[^");
    return WILDCARDS.get(token) ?? `\\Q${token.replace(/^\\/, "")}\\E`;
  });
}

const WILDCARDS = new Map(Object.entries({ "**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]", "{": "(?:" }));
