import { LimitError } from "../../limits.ts";
import type { ResourceInstance } from "../../terraform/model.ts";
import { valueAt } from "../../value/tree.ts";
import { hasMarker } from "../../value/unknown.ts";
import type { Value } from "../../value/value.ts";
import { readYaml } from "../../yaml/read.ts";
import { knownText } from "../context.ts";

/** The object that a `kubernetes_manifest` or `kubectl_manifest` holds, if it can be read. */
export function manifestOf(resource: ResourceInstance): Value | undefined {
  if (resource.type === "kubernetes_manifest") return resource.arguments.get("manifest")?.value;
  const body = resource.arguments.get("yaml_body")?.value;
  try {
    const read = body?.kind === "string" ? readYaml(body, "manifest") : undefined;
    return read?.ok ? read.value : undefined;
  } catch (error) {
    // The resource's own check meets the limit too, and reports it.
    if (error instanceof LimitError) return undefined;
    throw error;
  }
}

export interface Head {
  readonly apiVersion?: string;
  readonly kind?: string;
  readonly name: string;
}

export function headOf(manifest: Value): Head {
  const [apiVersion, kind] = ["apiVersion", "kind"].map((key) => {
    const text = knownText(valueAt(manifest, [key]));
    return text === undefined || hasMarker(text) ? undefined : text;
  });
  return { apiVersion, kind, name: knownText(valueAt(manifest, ["metadata", "name"])) ?? "(known after apply)" };
}

/** Reads no more of a YAML body than its two lines, where they are plain to see. */
export function typeOfManifest(resource: ResourceInstance): Omit<Head, "name"> {
  const text = knownText(resource.arguments.get("yaml_body")?.value) ?? "";
  const [apiVersion, kind] = [/^apiVersion: +([\w./-]+)\s*$/m, /^kind: +(\w+)\s*$/m].map(
    (line) => line.exec(text)?.[1],
  );
  if (apiVersion && kind) return { apiVersion, kind };
  const manifest = manifestOf(resource);
  return manifest ? headOf(manifest) : {};
}
