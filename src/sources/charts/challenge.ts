/** A registry's WWW-Authenticate header. */
export interface Challenge {
  /** In lower case. */
  readonly scheme: string;
  readonly realm: string;
  readonly service: string;
  readonly scopes: readonly string[];
}

const PARAMETER = /[ ,]([\w-]+) *= *(?:"((?:[^"\\]|\\.)*)"|([^\s,"]*))/g;

/** A quoted value may hold commas, as `scope="repository:app:pull,push"` does. */
export function parseChallenge(header: string): Challenge {
  const parameters = [...header.matchAll(PARAMETER)];
  const parameter = (wanted: string): string => {
    const [, , quoted, plain = ""] = parameters.find(([, name]) => name?.toLowerCase() === wanted) ?? [];
    return quoted?.replace(/\\(.)/g, "$1") ?? plain;
  };
  return {
    scheme: header.split(" ", 1).join("").toLowerCase(),
    realm: parameter("realm"),
    service: parameter("service"),
    scopes: parameter("scope").split(" ").filter(Boolean),
  };
}
