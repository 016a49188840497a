import { expect, it } from "vitest";
import { tuple, written } from "../../src/value/build.ts";
import { fromJson } from "../../src/value/tree.ts";
import { hasMarker, isKnown, isMarker, markerFor, replaceMarkers, unknown } from "../../src/value/unknown.ts";

const origin = written({ file: "a", start: 0, end: 0 });
const marker = markerFor("aws_iam_role.this.arn");

it("gives each unknown its own marker, which is a DNS label and valid base64", () => {
  expect(unknown("aws_iam_role.this.arn", origin).marker).toBe(marker);
  expect(markerFor("aws_iam_role.this.id")).not.toBe(marker);
  expect(marker).toMatch(/^[a-z]+$/);
  expect(Buffer.from(marker, "base64").toString("base64")).toBe(marker);
});

it("finds markers inside text, also after a chart upper-cased them", () => {
  const text = `${marker}/${marker.toUpperCase()}`;
  expect([hasMarker(text), hasMarker(text), isMarker(text), isMarker(marker)]).toEqual([true, true, false, true]);
  expect(replaceMarkers(text, () => "?")).toBe("?/?");
});

it("knows a value only if no part or key is unknown", () => {
  const values = [{ a: ["text", 1, null] }, { a: [`x-${marker}`] }, { [marker]: 1 }].map((json) =>
    fromJson(json, origin),
  );
  expect([...values, tuple([unknown("a", origin)], origin)].map(isKnown)).toEqual([true, false, false, false]);
});
