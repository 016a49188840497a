import { readFileSync } from "node:fs";
import { once } from "./memo.ts";
import { packageFile } from "./package-root.ts";

/** The releases that serve a built-in kind in one version, by their minor numbers. */
export interface Lifetime {
  /** Absent if it is as old as the table. */
  readonly since?: number;
  /** The first release without it. */
  readonly removed?: number;
  /** An alpha, or a beta that is served only where it is switched on. */
  readonly isOptional?: boolean;
}

export interface BuiltInApi extends Lifetime {
  readonly apiVersion: string;
  readonly kind: string;
}

/** What `npm run generate:apis` writes. */
interface Table {
  readonly newest: number;
  readonly kinds: Record<string, Lifetime>;
}

export const builtInApis = once((): { newest: number; all: readonly BuiltInApi[] } => {
  const { newest, kinds }: Table = JSON.parse(readFileSync(packageFile("data/api-versions.json"), "utf8"));
  const all = Object.entries(kinds).map(([name, lifetime]) => {
    const at = name.lastIndexOf("/");
    return { apiVersion: name.slice(0, at), kind: name.slice(at + 1), ...lifetime };
  });
  return { newest, all };
});

/** The 31 of `1.31` or `v1.31.2-eks`. */
export function minorOf(kubeVersion: string | undefined): number | undefined {
  const minor = /^v?1\.(\d+)/.exec(kubeVersion ?? "")?.[1];
  return minor === undefined ? undefined : Number(minor);
}

export function isAliveIn({ since = 0, removed = Number.POSITIVE_INFINITY }: Lifetime, minor: number): boolean {
  return since <= minor && minor < removed;
}

/** What a bare server of the version tells Helm, such as `apps/v1` and `apps/v1/Deployment`. */
export function apisServedBy(kubeVersion: string): string[] {
  const { newest, all } = builtInApis();
  const minor = minorOf(kubeVersion) ?? newest;
  const served = all.filter((api) => !api.isOptional && isAliveIn(api, minor));
  return [...new Set(served.flatMap(({ apiVersion, kind }) => [apiVersion, `${apiVersion}/${kind}`]))];
}
