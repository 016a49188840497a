import { distance } from "fastest-levenshtein";
import { isPrerelease, parseVersion, type Version } from "../version.ts";

const MOST = 3;

/** The versions on offer that are closest to the first one in a constraint, or else the latest. Closest first. */
export function nearestVersions(offered: readonly string[], constraint: string): string[] {
  const wanted = parseVersion(/\d+(\.\d+){0,2}(-[\w.-]+)?/.exec(constraint)?.[0] ?? "");
  const all = offered.flatMap((text) => {
    const version = parseVersion(text);
    return version ? { text, version } : [];
  });
  const stable = all.filter(({ version }) => !isPrerelease(version));
  const pool = stable.length === 0 || (wanted && isPrerelease(wanted)) ? all : stable;
  pool.sort((a, b) => b.version.compare(a.version));
  // Where the wanted one would stand among them.
  const gap = (wanted ? pool.filter(({ version }) => version.compare(wanted) > 0).length : 0) - 0.25;
  return pool
    .map(({ text, version }, at) => ({
      text,
      shared: wanted ? sharedParts(version, wanted) : 0,
      away: Math.abs(at - gap),
    }))
    .sort((a, b) => b.shared - a.shared || a.away - b.away)
    .slice(0, MOST)
    .map(({ text }) => text);
}

function sharedParts(a: Version, b: Version): number {
  return [a.major === b.major, a.minor === b.minor, a.patch === b.patch, false].indexOf(false);
}

/** The charts that a name may have meant: within two edits of it, or with it as a part. Closest first. */
export function nearestCharts(offered: readonly string[], chart: string): string[] {
  const wanted = chart.slice(chart.lastIndexOf("/") + 1).toLowerCase();
  return offered
    .filter((name) => /^[\w.-]{1,100}$/.test(name))
    .map((name) => ({ name, edits: distance(wanted, name.toLowerCase()) }))
    .filter(({ name, edits }) => edits <= 2 || name.includes(wanted) || wanted.includes(name))
    .sort((a, b) => a.edits - b.edits)
    .slice(0, MOST)
    .map(({ name }) => name);
}
