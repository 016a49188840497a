import { readFileSync } from "node:fs";
import { Memo, once } from "../memo.ts";
import { packageFile } from "../package-root.ts";
import { ANY, type Type } from "../value/type.ts";

export type ProviderName = `helm ${2 | 3}${"" | " template"}` | "kubernetes 2" | "kubernetes 3" | "kubectl";

/** A release of Helm, which stands for all those that treat values as it does. */
export type EmbeddedHelm = "3.15" | "3.17" | "3.18" | "3.20";

/** The Helm in the helm provider's releases from `since` on, newest first. */
export const EMBEDDED_HELMS: readonly { readonly since: string; readonly helm: EmbeddedHelm }[] = [
  { since: "3.3.0", helm: "3.20" },
  { since: "3.1.2", helm: "3.18" },
  { since: "3.0.0", helm: "3.17" },
  { since: "0.0.0", helm: "3.15" },
];

/** The schema of one release of a provider. Other releases of its major version can have more or fewer arguments. */
export interface ProviderSchema {
  readonly source: string;
  readonly version: string;
  readonly resourceType: string;
  /** Without Terraform's own arguments and blocks, such as `count` and `lifecycle`. */
  readonly resource: BodySchema;
  /** The `provider` block. It is kept only with `helm_release`. */
  readonly settings: BodySchema;
}

export interface BodySchema {
  readonly arguments: ReadonlyMap<string, ArgumentSchema>;
  readonly blocks: ReadonlyMap<string, BlockSchema>;
}

export interface ArgumentSchema {
  /** Only the provider can set one that is `computed`. */
  readonly use: "required" | "optional" | "computed";
  readonly type: Type;
  /** For nested attributes. `type` has them all, and only this says which may be left out. */
  readonly nested?: { readonly nesting: Nesting; readonly arguments: ReadonlyMap<string, ArgumentSchema> };
}

interface BlockSchema extends BodySchema {
  readonly nesting: Nesting;
  readonly min: number;
  /** `Infinity` when there is no limit. */
  readonly max: number;
}

export type Nesting = "single" | "list" | "set" | "map";

/** What `npm run generate:providers` writes for each provider. */
export interface StoredProvider extends Pick<ProviderSchema, "source" | "version" | "resourceType"> {
  readonly resource: StoredBody;
  readonly settings: StoredBody;
}

export interface StoredBody {
  readonly arguments?: Record<string, StoredArgument>;
  readonly blocks?: Record<string, StoredBlock>;
}

export type StoredArgument = Pick<ArgumentSchema, "use"> &
  ({ readonly type: StoredType } | { readonly nesting: Nesting; readonly arguments: Record<string, StoredArgument> });

export interface StoredBlock extends StoredBody {
  readonly nesting: Nesting;
  readonly min?: number;
  readonly max?: number;
}

/** A type as Terraform writes it in JSON. */
export type StoredType =
  | "string"
  | "number"
  | "bool"
  | "dynamic"
  | readonly ["list" | "set" | "map", StoredType]
  | readonly ["object", { readonly [name: string]: StoredType }];

const table = once(
  (): Record<ProviderName, StoredProvider> => JSON.parse(readFileSync(packageFile("data/providers.json"), "utf8")),
);
const schemas = new Memo<ProviderSchema, ProviderName>();

export function providerSchema(name: ProviderName): ProviderSchema {
  return schemas.get(name, () => readProvider(table()[name]));
}

function readProvider(stored: StoredProvider): ProviderSchema {
  return { ...stored, resource: readBody(stored.resource), settings: readBody(stored.settings) };
}

function readBody(stored: StoredBody): BodySchema {
  return { arguments: readEach(stored.arguments, readArgument), blocks: readEach(stored.blocks, readBlock) };
}

function readBlock(stored: StoredBlock): BlockSchema {
  const { nesting, min = 0, max = nesting === "single" ? 1 : Infinity } = stored;
  return { nesting, min, max, ...readBody(stored) };
}

function readArgument(stored: StoredArgument): ArgumentSchema {
  if ("type" in stored) return { use: stored.use, type: readType(stored.type) };
  const { use, nesting } = stored;
  const inner = readEach(stored.arguments, readArgument);
  const element: Type = { kind: "object", attributes: new Map([...inner].map(([name, { type }]) => [name, type])) };
  const type: Type = nesting === "single" ? element : { kind: nesting, element };
  return { use, type, nested: { nesting, arguments: inner } };
}

function readType(stored: StoredType): Type {
  if (typeof stored === "string") return stored === "dynamic" ? ANY : { kind: stored };
  if (stored[0] === "object") return { kind: "object", attributes: readEach(stored[1], readType) };
  return { kind: stored[0], element: readType(stored[1]) };
}

function readEach<From, To>(stored: Record<string, From> | undefined, read: (each: From) => To): Map<string, To> {
  return new Map(Object.entries(stored ?? {}).map(([name, each]) => [name, read(each)]));
}
