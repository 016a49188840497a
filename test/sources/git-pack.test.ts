import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { deflateSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { LimitError } from "../../src/limits.ts";
import { SourceError } from "../../src/sources/error.ts";
import { checkOut } from "../../src/sources/git/checkout.ts";
import { readPack } from "../../src/sources/git/pack.ts";
import { gitRepository } from "../support/sources/git.ts";
import { lacks, scratch } from "../support/sources/setup.ts";

const CODES = { commit: 1, tree: 2, blob: 3, delta: 7 };

function sevenBits(number: number): number[] {
  return number < 128 ? [number] : [128 + (number % 128), ...sevenBits(Math.floor(number / 128))];
}

/** One entry of a pack, which may claim any size. */
function entry(type: keyof typeof CODES, content: Buffer, size = content.length, base = Buffer.alloc(0)) {
  const head = Buffer.from([128 + CODES[type] * 16 + (size % 16), ...sevenBits(Math.floor(size / 16))]);
  const id = createHash("sha1").update(`${type} ${content.length}\0`).update(content).digest();
  return { id, bytes: Buffer.concat([head, base, deflateSync(content)]) };
}

function pack(entries: { bytes: Buffer }[]): Buffer {
  return Buffer.concat([
    Buffer.from("PACK"),
    Buffer.from([0, 0, 0, 2, 0, 0, 0, entries.length]),
    ...entries.map(({ bytes }) => bytes),
  ]);
}

/** A commit of folders in folders, each of which has the next under all these names. */
function nested(names: string[], depth: number) {
  let tree = entry("tree", Buffer.alloc(0));
  const entries = [tree];
  while (entries.length <= depth) {
    tree = entry("tree", Buffer.concat(names.flatMap((name) => [Buffer.from(`40000 ${name}\0`), tree.id])));
    entries.push(tree);
  }
  const commit = entry("commit", Buffer.from(`tree ${tree.id.toString("hex")}\n`));
  return () => checkOut(pack([...entries, commit]), commit.id.toString("hex"));
}

test.skipIf(lacks("git")).each([[["--delta-base-offset"]], [[]]])(
  "reads every object that git packs with %j",
  (flags) => {
    const { folder, git, commit } = gitRepository(scratch());
    const lines = Array.from({ length: 20_000 }, (_, index) => `line ${index}`);
    for (let step = 0; step < 6; step++) {
      lines[step * 3000] = `changed ${step}`;
      commit({ "big.tf": lines.join("\n"), "a/é b.tf": lines.slice(step, 99).join("\n"), empty: "" });
    }
    const bytes = execFileSync("git", ["pack-objects", "--all", "--stdout", "-q", ...flags], {
      cwd: folder,
      input: "",
    });
    expect([...readPack(bytes).keys()].sort()).toEqual(
      git("rev-list", "--objects", "--no-object-names", "--all").split("\n").sort(),
    );
    const files = checkOut(bytes, git("rev-parse", "HEAD"));
    expect([...files.keys()].sort()).toEqual(["a/é b.tf", "big.tf", "empty"]);
    expect(String(files.get("big.tf"))).toBe(lines.join("\n"));
  },
);

test("refuses a pack that unpacks past the limit, or past what it claims", () => {
  const base = entry("blob", Buffer.from("a"));
  const delta = Buffer.from([1, ...sevenBits(2 ** 30)]);
  expect(() => readPack(pack([entry("blob", Buffer.alloc(1), 2 ** 30)]))).toThrow("limit of 200 MiB");
  expect(() => readPack(pack([base, entry("delta", delta, delta.length, base.id)]))).toThrow("limit of 200 MiB");
  expect(() => readPack(pack([entry("blob", Buffer.alloc(2 ** 20), 5)]))).toThrow("damaged git pack");
});

test("refuses folders that multiply, and names that lead elsewhere", () => {
  expect(nested(["a", "b"], 40)).toThrow("limit of 50000 files");
  for (const name of ["..", "a/b", ""]) expect(nested([name], 1)).toThrow("unsafe name");
});

test("a damaged pack is refused or read, and never crashes", () => {
  const base = entry("blob", Buffer.from("abc"));
  const whole = pack([base, entry("delta", Buffer.from([3, 4, 0x90, 3, 1, 100]), 6, base.id)]);
  expect([...readPack(whole).values()].map(({ content }) => String(content))).toEqual(["abc", "abcd"]);
  const damage = fc.property(fc.nat(whole.length - 1), fc.nat(255), (at, byte) => {
    try {
      return readPack(Buffer.from(whole).fill(byte, at, at + 1)).size <= 2;
    } catch (error) {
      return error instanceof SourceError || error instanceof LimitError;
    }
  });
  fc.assert(damage, { seed: 1, numRuns: 500 });
});
