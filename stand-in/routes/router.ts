import { APP_ROUTES } from "./app.ts";
import { CHECK_ROUTES } from "./checks.ts";
import { CONTENT_ROUTES } from "./contents.ts";
import { GRAPHQL_ROUTES } from "./graphql.ts";
import { PULL_ROUTES } from "./pulls.ts";
import type { Routes } from "./route.ts";

const ROUTES = Object.entries({
  ...APP_ROUTES,
  ...CHECK_ROUTES,
  ...CONTENT_ROUTES,
  ...GRAPHQL_ROUTES,
  ...PULL_ROUTES,
}).map(([name, handle]) => {
  // A file's path and a ref's prefix may hold slashes.
  const spansSlashes = /(contents|matching-refs)\/\{\w+\}$/.test(name);
  const pattern = name.replace(/\{(\w+)\}/g, "(?<$1>[^/]+)");
  return { name, handle, pattern: new RegExp(`^${spansSlashes ? pattern.replace(/\[\^\/\]\+\)$/, ".+)") : pattern}$`) };
});

export interface Match {
  readonly name: string;
  readonly handle: Routes[string];
  readonly parameters: Readonly<Record<string, string>>;
}

/** Takes a call such as "GET /app". */
export function findRoute(call: string): Match | undefined {
  const route = ROUTES.find(({ pattern }) => pattern.test(call));
  const groups = Object.entries(route?.pattern.exec(call)?.groups ?? {});
  const parameters = Object.fromEntries(groups.map(([name, value]) => [name, decodeURIComponent(value)]));
  return route && { name: route.name, handle: route.handle, parameters };
}
