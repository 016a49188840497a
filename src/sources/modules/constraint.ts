import { SourceError, shown } from "../error.ts";
import { highest, isPrerelease, parseVersion, type Version } from "../version.ts";

interface Term {
  readonly operator: string;
  readonly bound: Version;
  /** How many of the three numbers were given. */
  readonly given: number;
}

/** The version that Terraform installs: the highest that fits, and a prerelease only if it is asked for exactly. */
export function chooseModuleVersion(offered: readonly string[], constraint: string): string | undefined {
  const terms = constraint.trim() ? constraint.split(",").map((text) => parseTerm(text, constraint)) : [];
  const isExact = terms.some(({ operator }) => operator === "=");
  return highest(
    offered,
    (version) => (isExact || !isPrerelease(version)) && terms.every((term) => meets(version, term)),
  );
}

function parseTerm(text: string, constraint: string): Term {
  const [, operator = "=", rest = ""] = /^(!=|>=|<=|~>|[=<>])?(.*)$/s.exec(text.trim()) ?? [];
  const bound = parseVersion(rest.trim());
  if (!bound) throw new SourceError(`"${shown(constraint)}" is not a version constraint`);
  return { operator, bound, given: rest.replace(/[-+].*/s, "").split(".").length };
}

function meets(version: Version, { operator, bound, given }: Term): boolean {
  const order = version.compare(bound);
  switch (operator) {
    case "!=":
      return order !== 0;
    case ">":
      return order > 0;
    case "<":
      return order < 0;
    case ">=":
      return order >= 0;
    case "<=":
      return order <= 0;
    case "~>": {
      const fixed = (["major", "minor"] as const).slice(0, given - 1);
      const isAlike = isPrerelease(version) === isPrerelease(bound);
      return order >= 0 && isAlike && fixed.every((part) => version[part] === bound[part]);
    }
    default:
      return order === 0;
  }
}
