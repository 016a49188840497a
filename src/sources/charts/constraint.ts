import { SourceError, shown } from "../error.ts";
import { highest, isPrerelease, parseVersion, type Version } from "../version.ts";

// Helm's constraints are those of Masterminds/semver. npm's differ: no commas, no `!=`, other rules for prereleases.

interface Term {
  readonly operator: string;
  readonly bound: Version;
  /** How many of the three numbers were given, before any wildcard. */
  readonly given: number;
}

const TERM =
  /(!=|>=|=>|<=|=<|~>|[=<>~^]|)\s*v?([\dxX*]+(?:\.[\dxX*]+){0,2})(-[\w.-]+)?(?:\+[\w.-]+)?(?:[\s,]+(?!$)|$)/gy;

/** The version that Helm picks: the very text if it is offered, else the highest that meets it as a constraint. */
export function chooseChartVersion(offered: readonly string[], constraint: string): string | undefined {
  if (offered.includes(constraint)) return constraint;
  const alternatives = (constraint || "*").split("||").map((text) => {
    const terms = parseTerms(text);
    if (!terms) throw new SourceError(`"${shown(constraint)}" is neither a version nor a version constraint`);
    return terms;
  });
  return highest(offered, (version) => alternatives.some((terms) => meetsAll(version, terms)));
}

function parseTerms(source: string): Term[] | undefined {
  if (source.length > 512) return undefined;
  const text = source.replace(/([^\s,]+)\s+-\s+([^\s,]+)/g, ">=$1 <=$2").trim();
  const terms: Term[] = [];
  let length = 0;
  for (const [whole, operator = "", numbers = "", prerelease = ""] of text.matchAll(TERM)) {
    const given = numbers.replace(/(^|\.)[xX*](\..*)?$/, "");
    const bound = parseVersion((given || "0") + prerelease);
    if (!bound) return undefined;
    terms.push({ operator, bound, given: given ? given.split(".").length : 0 });
    length += whole.length;
  }
  return length > 0 && length === text.length ? terms : undefined;
}

function meetsAll(version: Version, terms: readonly Term[]): boolean {
  if (isPrerelease(version) && !terms.some((term) => isPrerelease(term.bound))) return false;
  return terms.every((term) => meets(version, term));
}

function meets(version: Version, { operator, bound, given }: Term): boolean {
  const order = version.compare(bound);
  const shares = (count: number): boolean =>
    (["major", "minor", "patch"] as const).slice(0, count).every((part) => version[part] === bound[part]);
  const isWithin = given === 3 ? order === 0 : shares(given);
  switch (operator) {
    case "!=":
      return !isWithin;
    case ">":
      return order > 0 && (given === 0 || !isWithin);
    case "<":
      return order < 0;
    case ">=":
    case "=>":
      return order >= 0;
    case "<=":
    case "=<":
      return order <= 0 || (given === 0 ? shares(2) : isWithin);
    case "~":
    case "~>":
      return order >= 0 && ((given === 3 && bound.compareMain("0.0.0") === 0) || shares(Math.min(given, 2)));
    case "^":
      return order >= 0 && shares(bound.major > 0 || given === 1 ? 1 : bound.minor > 0 || given === 2 ? 2 : 3);
    default:
      return order >= 0 && isWithin;
  }
}
