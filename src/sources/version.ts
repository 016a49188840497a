import SemVer from "semver/classes/semver.js";

export type Version = SemVer;

/** As Helm and Terraform read a version: the `v`, the minor and the patch number are optional. */
export function parseVersion(text: string): Version | undefined {
  const match = /^v?(\d{1,15})(?:\.(\d{1,15}))?(?:\.(\d{1,15}))?(-[\w.-]{1,200})?(?:\+[\w.-]+)?$/.exec(text);
  if (!match) return undefined;
  const [, major, minor = "0", patch = "0", prerelease = ""] = match;
  try {
    return new SemVer(`${major}.${minor}.${patch}${prerelease}`, { loose: true });
  } catch {
    return undefined;
  }
}

export function isPrerelease(version: Version): boolean {
  return version.prerelease.length > 0;
}

/** The highest of the versions that fit, as it was written. */
export function highest(versions: readonly string[], fits: (version: Version) => boolean): string | undefined {
  let best: { text: string; version: Version } | undefined;
  for (const text of versions) {
    const version = parseVersion(text);
    if (version && fits(version) && (!best || version.compare(best.version) > 0)) best = { text, version };
  }
  return best?.text;
}
