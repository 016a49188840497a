import type { Severity } from "../report/report.ts";
import type { RuleName } from "../report/rule-names.ts";

/** `.github/helmproof.yml`, with defaults filled in. Paths and globs are relative to the repository's root. */
export interface Config {
  /** Globs of paths whose resources are not checked. */
  readonly skip: readonly string[];
  /** A setting can lower a rule's severity or switch it off. It never makes an error of what is not proven. */
  readonly rules: Readonly<Partial<Record<RuleName, Severity | "off">>>;
  /** What fails the check. `unchecked` is a resource that was not checked in full. */
  readonly failOn: readonly ("error" | "warning" | "unchecked")[];
  /** Whether draft pull requests get comments. They always get the check run. */
  readonly drafts: boolean;
  /** Report in the check run alone, and never fail it. */
  readonly advisory: boolean;
  readonly kubernetes: { readonly version?: string; readonly apiVersions: readonly string[] };
  readonly environments: readonly EnvironmentSetting[];
  /** Globs of files with CRDs, beyond those that are found anyway. */
  readonly crds: readonly string[];
  /** Whether a kind whose CRD the repository lacks is checked against the public catalogue. */
  readonly crdCatalogue: boolean;
}

/** Replaces the environments that would be found for the root modules that `roots` matches. */
interface EnvironmentSetting {
  readonly name: string;
  readonly roots: readonly string[];
  /** Relative to each root module's folder, as with `terraform -var-file`. */
  readonly varFiles: readonly string[];
  readonly workspace?: string;
}

export const DEFAULT_CONFIG: Config = {
  skip: [],
  rules: {},
  failOn: ["error"],
  drafts: true,
  advisory: false,
  kubernetes: { apiVersions: [] },
  environments: [],
  crds: [],
  crdCatalogue: true,
};

export function withKubeVersion(config: Config, version: string | undefined): Config {
  return { ...config, kubernetes: { ...config.kubernetes, version } };
}
