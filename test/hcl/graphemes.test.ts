import { expect, test } from "vitest";
import { graphemes } from "../../src/hcl/graphemes.ts";

test("a long text is split as if it were read in one go", () => {
  const characters = Array.from({ length: 300 }, () => ["a", "🤷‍♂️", "e\u0301", "🇫🇷", "\r\n", "👍🏽"]).flat();
  expect(graphemes(characters.join(""))).toEqual(characters);
});
