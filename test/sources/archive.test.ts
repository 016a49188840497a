import { readFileSync, symlinkSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { readTarball } from "../../src/sources/archive.ts";
import { readZip } from "../../src/sources/modules/zip.ts";
import { tarball } from "../support/sources/charts.ts";
import { serve } from "../support/sources/http.ts";
import { lacks, review, run, scratch } from "../support/sources/setup.ts";

test.each([
  ["a name that leads up", tarball({ "a/../../x": "" }), "has a file outside itself"],
  ["an absolute name", tarball({ "/x": "" }), "has a file outside itself"],
  ["a name with backslashes", tarball({ "a\\..\\..\\x": "" }), "has a file outside itself"],
  ["a second layer", gzipSync(tarball({ a: "" })), "compressed twice"],
  ["a missing end", tarball({ a: "text" }).subarray(0, 40), "damaged"],
  ["no tar inside", gzipSync("text"), "damaged"],
  ["nothing inside", gzipSync(""), "damaged"],
  ["too many bytes", Buffer.concat(Array(201).fill(gzipSync(Buffer.alloc(2 ** 20)))), "limit of 200 MiB"],
])("a tarball with %s is refused", async (_, archive, reason) => {
  await expect(readTarball(archive)).rejects.toThrow(reason);
});

test("a tarball with too many files is refused", async () => {
  const files = Object.fromEntries(Array.from({ length: 50_001 }, (_, index) => [`f${index}`, ""]));
  await expect(readTarball(tarball(files))).rejects.toThrow("limit of 50000 files");
});

test("a module's links work inside its archive, and lead nowhere else", async () => {
  const archive = tarball({
    "./real/main.tf": "inside",
    "in/main.tf": { link: "../real/main.tf" },
    "out/main.tf": { link: `${scratch({ "main.tf": "outside" })}/main.tf` },
  });
  const { url } = await serve({ "/m.tar.gz": archive });
  const { module } = review();
  expect(await module(`${url}/m.tar.gz//in`)).toBe("inside");
  expect(await module(`${url}/m.tar.gz//out`)).toBeUndefined();
});

describe.skipIf(lacks("zip"))("a zip archive", () => {
  async function zipped() {
    const folder = scratch({ "aa/main.tf": "text ".repeat(100) });
    symlinkSync("aa", `${folder}/link`);
    await run("zip", ["-ryD", "m.zip", "aa", "link"], { cwd: folder });
    return readFileSync(`${folder}/m.zip`);
  }

  test("is a module", async () => {
    const { url } = await serve({ "/get": await zipped() });
    expect(await review().module(`${url}/get//link?archive=zip`)).toBe("text ".repeat(100));
  });

  test("cannot lead outside, or lie about its size", async () => {
    const archive = await zipped();
    const escaping = Buffer.from(archive.toString("latin1").replaceAll("aa/main", "../main"), "latin1");
    await expect(readZip(escaping)).rejects.toThrow("invalid relative path");
    const sizeAt = archive.indexOf("PK\x01\x02") + 24;
    archive.writeUInt32LE(10, sizeAt);
    await expect(readZip(archive)).rejects.toThrow("too many bytes");
    archive.writeUInt32LE(2 ** 30, sizeAt);
    await expect(readZip(archive)).rejects.toThrow("limit of 200 MiB");
  });
});
