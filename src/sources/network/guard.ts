import type { LookupAddress } from "node:dns";
import { lookup } from "node:dns/promises";
import type { LookupFunction } from "node:net";
import ipaddr from "ipaddr.js";
import { SourceError, shown } from "../error.ts";
import type { SourceSettings } from "../settings.ts";

type Resolver = (hostname: string) => Promise<LookupAddress[]>;

const systemResolver: Resolver = (hostname) => lookup(hostname, { all: true });

const GLOBAL_IPV6 = ipaddr.parseCIDR("2000::/3");
/** Azure serves a machine's own configuration at this address, though it lies in a public range. */
const AZURE_WIRE_SERVER = "168.63.129.16";

export function isPublicAddress(text: string): boolean {
  if (!ipaddr.isValid(text)) return false;
  const address = ipaddr.process(text);
  if (address.range() !== "unicast") return false;
  return address.kind() === "ipv6" ? address.match(GLOBAL_IPV6) : address.toString() !== AZURE_WIRE_SERVER;
}

/** Whether the operator named this host: as an allowed one, as a mirror, or as the GitHub that holds modules. */
export function isAllowedHost(url: URL, { allowedHosts = [], mirrors = [], github }: SourceSettings): boolean {
  const port = url.port || (url.protocol === "https:" ? "443" : "80");
  const mirrorHosts = mirrors.map(([, to]) => new URL(to.replace(/^oci:/, "https:")).host);
  if ([...mirrorHosts, github?.host].includes(url.host)) return true;
  return allowedHosts
    .map((pattern) => pattern.toLowerCase())
    .some((pattern) =>
      [url.hostname, `${url.hostname}:${port}`].some((host) =>
        pattern.startsWith("*.") ? host.endsWith(pattern.slice(1)) : host === pattern,
      ),
    );
}

/** A host's addresses, if every one of them is public. */
export async function publicAddresses(hostname: string, resolve = systemResolver): Promise<LookupAddress[]> {
  const addresses = await resolve(hostname.replace(/^\[|\]$/g, ""));
  if (addresses.length > 0 && addresses.every(({ address }) => isPublicAddress(address))) return addresses;
  throw new SourceError(`${shown(hostname)} is not a public address, and the operator has not allowed it`);
}

/** Hands a socket the very addresses that were checked, so that a second answer from DNS cannot differ. */
export function guardedLookup(resolve = systemResolver): LookupFunction {
  return (hostname, { all }, callback) => {
    publicAddresses(hostname, resolve).then(
      (addresses) => callback(null, all ? addresses : (addresses[0]?.address ?? ""), addresses[0]?.family),
      (error) => callback(error, []),
    );
  };
}
