import { object } from "../../value/build.ts";
import { ANY, STRING } from "../../value/type.ts";
import type { Value } from "../../value/value.ts";
import { type Builtins, type Call, define } from "./builtin.ts";
import { knownText } from "./parameters.ts";

const FIELD = /(?:"([^"]*(?:""[^"]*)*)"|([^",\n]*))(,|\n+)/gy;

export const CSV_FUNCTIONS: Builtins = { csvdecode: define([knownText], ANY, csvdecode) };

function csvdecode(call: Call, text: string): Value {
  const [header, ...rows] = readRows(call, `${text.replaceAll("\r\n", "\n")}\n`.replace(/^\n+/, ""));
  if (!header || new Set(header).size < header.length) throw call.error("needs a header line of distinct names");
  const items = rows.map((row) => {
    if (row.length !== header.length) throw call.error("needs the same number of fields on every line");
    return object(
      header.map((name, at) => ({ key: call.string(name), value: call.string(row[at] ?? "") })),
      call.origin,
    );
  });
  return call.list(items, { kind: "object", attributes: new Map(header.map((name) => [name, STRING])) });
}

function readRows(call: Call, text: string): string[][] {
  call.site.charge(text.length);
  const rows: string[][] = [[]];
  let done = 0;
  for (const [whole, quoted, bare = "", end] of text.matchAll(FIELD)) {
    rows.at(-1)?.push(quoted?.replaceAll('""', '"') ?? bare);
    if (end !== ",") rows.push([]);
    done += whole.length;
  }
  if (done < text.length) throw call.error("found a stray quote");
  return rows.slice(0, -1);
}
