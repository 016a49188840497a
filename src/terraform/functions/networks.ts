import ipaddr from "ipaddr.js";
import { STRING } from "../../value/type.ts";
import type { Value } from "../../value/value.ts";
import { numberText } from "../types/number.ts";
import { type Builtins, type Call, define, defineVariadic, type Parameter } from "./builtin.ts";
import { integer, knownText, STRINGS, wholeDecimal } from "./parameters.ts";

interface Network {
  readonly first: bigint;
  readonly prefix: number;
  /** 32 or 128. */
  readonly bits: number;
}

const network: Parameter<Network> = {
  type: STRING,
  read(value, call) {
    // Terraform reads 010 as ten, where others see an octal number.
    const text = knownText.read(value, call)?.replace(/\b0+(?=\d)/g, "");
    if (text === undefined) return undefined;
    if (!ipaddr.IPv4.isValidCIDRFourPartDecimal(text) && !ipaddr.IPv6.isValidCIDR(text)) {
      throw call.error("needs a network in CIDR notation");
    }
    const [address, prefix] = ipaddr.parseCIDR(text);
    const bytes = Buffer.from(address.toByteArray());
    const bits = bytes.length * 8;
    const host = BigInt(`0x${bytes.toString("hex")}`);
    return { first: host - (host % sizeOf({ prefix, bits })), prefix, bits };
  },
};

export const NETWORK_FUNCTIONS: Builtins = {
  cidrhost: define([network, wholeDecimal], STRING, (call, net, host) => {
    const given = BigInt(numberText(host));
    const offset = given < 0n ? sizeOf(net) + given : given;
    if (offset < 0n || offset >= sizeOf(net))
      throw call.error("was given a host number that the network has no room for");
    return addressText(net.first + offset, net.bits);
  }),
  cidrnetmask: define([network], STRING, (call, net) => {
    if (net.bits !== 32) throw call.error("needs an IPv4 network");
    return addressText(2n ** 32n - sizeOf(net), net.bits);
  }),
  cidrsubnet: define([network, integer, wholeDecimal], STRING, (call, net, newBits, index) =>
    subnetText(call, net, newBits, BigInt(numberText(index)) * subnetSize(call, net, newBits)),
  ),
  cidrsubnets: defineVariadic([network], integer, STRINGS, cidrsubnets),
};

function sizeOf({ prefix, bits }: Omit<Network, "first">): bigint {
  return 1n << BigInt(bits - prefix);
}

function addressText(address: bigint, bits: number): string {
  return ipaddr.fromByteArray([...Buffer.from(address.toString(16).padStart(bits / 4, "0"), "hex")]).toString();
}

function subnetSize(call: Call, { prefix, bits }: Network, newBits: number): bigint {
  if (newBits < 0 || prefix + newBits > bits) throw call.error("cannot extend the prefix by that many bits");
  return sizeOf({ prefix: prefix + newBits, bits });
}

function subnetText(call: Call, net: Network, newBits: number, offset: bigint): string {
  if (offset < 0n || offset >= sizeOf(net)) throw call.error("was asked for a subnet that the network has no room for");
  return `${addressText(net.first + offset, net.bits)}/${net.prefix + newBits}`;
}

function cidrsubnets(call: Call, net: Network, extensions: number[]): Value {
  let free = 0n;
  const items = extensions.map((newBits) => {
    if (newBits < 1) throw call.error("must extend the prefix by at least one bit");
    const size = subnetSize(call, net, newBits);
    const offset = ((free + size - 1n) / size) * size;
    free = offset + size;
    return call.string(subnetText(call, net, newBits, offset));
  });
  return call.list(items, STRING);
}
