import { readFileSync } from "node:fs";
import { minorOf } from "../../built-in-apis.ts";
import { Memo } from "../../memo.ts";
import { packageFile } from "../../package-root.ts";
import type { JsonObject } from "../../value/value.ts";
import { type KindSchema, readSchema, type Schema } from "./schema.ts";

/** What `npm run generate:kubernetes` writes. */
interface Table {
  readonly version: string;
  readonly kinds: Record<string, { type: string; namespaced: boolean }>;
  readonly types: Record<string, JsonObject>;
}

let loaded: Table | undefined;
const types = new Memo<Schema>();

export function builtInKind(apiVersion: string, kind: string): KindSchema | undefined {
  const entry = table().kinds[`${apiVersion}/${kind}`];
  return entry && { schema: builtInType(entry.type), namespaced: entry.namespaced };
}

export function objectMeta(): Schema {
  return builtInType("meta.v1.ObjectMeta");
}

export function isNewerThanTable(kubeVersion: string): boolean {
  return (minorOf(kubeVersion) ?? 0) > (minorOf(table().version) ?? 0);
}

function builtInType(name: string): Schema {
  return types.get(name, () => Object.assign(readSchema(table().types[name], builtInType), { name }));
}

function table(): Table {
  loaded ??= JSON.parse(readFileSync(packageFile("data/kubernetes.json"), "utf8")) as Table;
  return loaded;
}
