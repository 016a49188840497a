import { oncePer } from "../memo.ts";
import type { JsonObject } from "../value/value.ts";
import { CRD } from "./names.ts";
import { type CustomKind, kindsOfCrd } from "./schema/crd.ts";
import { crdOfConstraintTemplate } from "./schema/gatekeeper.ts";
import type { KindSchema } from "./schema/schema.ts";
import { builtInKind, isNewerThanTable } from "./schema/table.ts";

type Layer = ReadonlyMap<string, CustomKind>;

/** The kinds that a cluster is taken to have. Never mutated. */
export class Schemas {
  private constructor(
    /** The cluster may have fields and enum members that the built-in table lacks. */
    readonly isNewerThanTable: boolean,
    private readonly layers: readonly Layer[],
  ) {}

  static builtIn(kubeVersion?: string): Schemas {
    return new Schemas(kubeVersion !== undefined && isNewerThanTable(kubeVersion), []);
  }

  /** Adds CRDs and Gatekeeper ConstraintTemplates, and ignores other objects. The last definition of a kind wins. */
  withCrds(definitions: readonly JsonObject[]): Schemas {
    const kinds = definitions.flatMap(kindsOf);
    const layer = new Map(kinds.map((custom) => [`${custom.apiVersion}/${custom.kind}`, custom]));
    return layer.size === 0 ? this : new Schemas(this.isNewerThanTable, [...this.layers, layer]);
  }

  knows(apiVersion: string, kind: string): boolean {
    return this.find(apiVersion, kind) !== undefined;
  }

  find(apiVersion: string, kind: string): KindSchema | undefined {
    const key = `${apiVersion}/${kind}`;
    const layer = this.layers.findLast((kinds) => kinds.has(key));
    return builtInKind(apiVersion, kind) ?? layer?.get(key)?.read();
  }
}

const kindsOf = oncePer((definition: JsonObject): readonly CustomKind[] => {
  if (definition.kind === "ConstraintTemplate") return kindsOfCrd(crdOfConstraintTemplate(definition));
  return definition.kind === CRD ? kindsOfCrd(definition) : [];
});
