import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { HELM_RELEASE } from "../../src/helm/binary/release.ts";

const read = (file: string) => readFileSync(file, "utf8");

test("the image holds the helm that helmproof would install", () => {
  const { url, version, checksums } = HELM_RELEASE;
  expect(read("Dockerfile")).toContain(`ADD ${url}/helm-v${version}-linux-`);
  expect(read("Dockerfile").match(/\b[0-9a-f]{64}\b/g)).toEqual([checksums["linux-amd64"], checksums["linux-arm64"]]);
});

test("the image is built from every file that the package ships", () => {
  const shipped = JSON.parse(read("package.json")).files.filter((file: string) => file !== "dist");
  expect(read(".dockerignore").split("\n")).toEqual(expect.arrayContaining(shipped.map((file: string) => `!${file}`)));
});
