import type { Json, JsonObject, Path } from "./value.ts";

/** Such as `spec.containers[0].env` or `metadata.annotations["prometheus.io/scrape"]`. */
export function formatPath(path: Path): string {
  return path
    .map((step, index) => {
      if (typeof step === "number") return `[${step}]`;
      if (!/^[A-Za-z_][\w-]*$/.test(step)) return `[${JSON.stringify(step)}]`;
      return index === 0 ? step : `.${step}`;
    })
    .join("");
}

/** The keys of a path, without its indexes. */
export function keysOf(path: Path): string[] {
  return path.filter((step) => typeof step === "string");
}

export function startsWith(path: Path, prefix: Path): boolean {
  return prefix.length <= path.length && prefix.every((step, index) => step === path[index]);
}

export function samePath(a: Path, b: Path): boolean {
  return a.length === b.length && startsWith(a, b);
}

export function isJsonObject(json: Json | undefined): json is JsonObject {
  return typeof json === "object" && json !== null && !Array.isArray(json);
}

export function jsonAt(json: Json | undefined, path: Path): Json | undefined {
  let current = json;
  for (const step of path) {
    if (typeof current !== "object" || current === null || !Object.hasOwn(current, step)) return undefined;
    current = (current as JsonObject)[step];
  }
  return current;
}

export function jsonText(json: Json | undefined): string | undefined {
  return typeof json === "string" ? json : undefined;
}

export function jsonList(json: Json | undefined): readonly Json[] {
  return Array.isArray(json) ? json : [];
}

export function jsonMap(json: Json | undefined): JsonObject {
  return isJsonObject(json) ? json : {};
}
