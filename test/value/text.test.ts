import fc from "fast-check";
import { expect, it } from "vitest";
import { bool, nullValue, number, string, tuple, withSensitivity, written } from "../../src/value/build.ts";
import { joinTexts, scalarText, sliceText } from "../../src/value/text.ts";
import { unknown } from "../../src/value/unknown.ts";

const origin = written({ file: "a", start: 0, end: 0 });
const typed = (value: string, file: string) => ({
  value,
  pieces: [{ kind: "written", length: value.length, span: { file, start: 0, end: value.length }, syntax: "quoted" }],
});

it("leads every slice of a slice back to the text that was written", () => {
  fc.assert(
    fc.property(fc.array(fc.string()), fc.nat(), fc.nat(), fc.nat(), (files, a, b, c) => {
      const whole = joinTexts(
        files.map((text, file) => typed(text, String(file))),
        origin,
      );
      const [start, middle, end] = [a, b, c].map((n) => n % (whole.value.length + 1)).sort((x, y) => x - y);
      const slice = sliceText(sliceText(whole, start, end), middle - start);
      expect(slice.value).toBe(whole.value.slice(middle, end));
      expect(slice.pieces.map(({ span }) => files[span.file].slice(span.start, span.end)).join("")).toBe(slice.value);
    }),
    { seed: 1 },
  );
});

it("keeps an empty interpolation at the end of a slice, and moves the offset of a cut one", () => {
  const inserted = (value: string) => ({
    value,
    pieces: [{ kind: "inserted", length: value.length, span: origin.span, value: string(value, origin), offset: 0 }],
  });
  const text = joinTexts([inserted("abc"), inserted(""), typed("d", "a")], origin);
  expect(sliceText(text, 1, 3).pieces).toMatchObject([{ offset: 1, length: 2 }, { length: 0 }]);
  expect(sliceText(text, 0, 2).pieces).toHaveLength(1);
});

it("makes a text sensitive if any part is", () => {
  const [open, secret] = [string("a", origin), withSensitivity(string("b", origin), true)];
  expect([joinTexts([open, secret], origin).sensitive, joinTexts([open], origin).sensitive]).toEqual([true, false]);
});

it("writes scalars as a template does", () => {
  const later = unknown("a", origin);
  const values = [
    number("1e21", origin),
    number("1e-7", origin),
    bool(false, origin),
    later,
    nullValue(origin),
    tuple([], origin),
  ];
  expect(values.map(scalarText)).toEqual([
    "1000000000000000000000",
    "0.0000001",
    "false",
    later.marker,
    undefined,
    undefined,
  ]);
});
