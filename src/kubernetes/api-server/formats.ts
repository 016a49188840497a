import { isIP } from "node:net";

/** A rule for the content of a string. */
export interface Format {
  /** Completes "Kubernetes needs ...". */
  readonly needs: string;
  accepts(text: string): boolean;
}

export function matching(pattern: RegExp, maxLength: number, needs: string): Format {
  return { needs, accepts: (text) => text.length <= maxLength && pattern.test(text) };
}

const LABEL = "[a-z0-9](?:[-a-z0-9]*[a-z0-9])?";
const NAME_PART = /^[a-z0-9](?:[-\w.]{0,61}[a-z0-9])?$/i;

export const DNS_LABEL = matching(new RegExp(`^${LABEL}$`), 63, "at most 63 lower-case letters, digits and dashes");

export const DNS_NAME = matching(
  new RegExp(`^${LABEL}(?:\\.${LABEL})*$`),
  253,
  "a DNS name: lower-case letters, digits, dashes and dots",
);

export const SERVICE_NAME = matching(
  /^[a-z](?:[-a-z0-9]*[a-z0-9])?$/,
  63,
  "at most 63 lower-case letters, digits and dashes, with a letter first",
);

export const PATH_SEGMENT = matching(/^(?!\.\.?$)[^/%]*$/, Infinity, "a name without / or %");

export const HOST: Format = {
  needs: "a lower-case host name, which may start with *.",
  accepts: (text) => DNS_NAME.accepts(text.replace(/^\*\./, "")),
};

export const LABEL_VALUE: Format = {
  needs: "a label value: at most 63 letters, digits, dashes, underscores and dots, with a letter or digit at each end",
  accepts: (text) => text === "" || NAME_PART.test(text),
};

export const QUALIFIED_NAME: Format = {
  needs: "a key such as name or example.com/name, of letters, digits, dashes, underscores and dots",
  accepts(text) {
    const slash = text.indexOf("/");
    return NAME_PART.test(text.slice(slash + 1)) && (slash < 0 || DNS_NAME.accepts(text.slice(0, slash)));
  },
};

export const ANNOTATION_KEY: Format = {
  needs: QUALIFIED_NAME.needs,
  accepts: (text) => QUALIFIED_NAME.accepts(text.toLowerCase()),
};

export const DATA_KEY = matching(
  /^(?!\.\.|\.$)[-\w.]+$/,
  253,
  "a key of letters, digits, dashes, underscores and dots",
);

export const ENV_NAME = matching(/^[ -<>-~]+$/, Infinity, "a name of printable ASCII characters, without =");

export const PORT_NAME = matching(
  /^(?=.*[a-z])[a-z0-9]+(?:-[a-z0-9]+)*$/,
  15,
  "a port name: at most 15 lower-case letters, digits and dashes, with at least one letter",
);

export const ABSOLUTE_PATH = matching(/^\//, Infinity, "a path that starts with /");

export const RELATIVE_PATH: Format = {
  needs: "a relative path without ..",
  accepts: (text) => !text.startsWith("/") && !text.split("/").includes(".."),
};

export const IP: Format = {
  needs: "an IP address",
  // The server still takes leading zeros.
  accepts: (text) => !text.includes("%") && isIP(text.replace(/\b0+(?=[\da-f])/gi, "")) !== 0,
};

export const CIDR: Format = {
  needs: "a CIDR, such as 10.0.0.0/16",
  accepts(text) {
    const [, address = "", bits] = /^([^/]+)\/(\d+)$/.exec(text) ?? [];
    return IP.accepts(address) && Number(bits) <= (address.includes(":") ? 128 : 32);
  },
};

export const BASE64: Format = {
  needs: "base64 text",
  accepts(text) {
    const joined = text.replace(/[\r\n]/g, "");
    return joined.length % 4 === 0 && /^[A-Za-z0-9+/]*={0,2}$/.test(joined);
  },
};

export const TIME = matching(
  /^\d{4}-\d\d-\d\dT\d\d?:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:\d\d)$/,
  Infinity,
  "a time such as 2024-01-15T00:00:00Z",
);
