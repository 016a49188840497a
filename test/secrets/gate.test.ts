import fc from "fast-check";
import { expect, test } from "vitest";
import { code } from "../../src/report/phrase.ts";
import { Gate } from "../../src/secrets/gate.ts";

const SECRET = 'Zq7x"Kw9v,Rt4p';
const gate = new Gate({ secrets: [SECRET, "80417263", "abc"], isPublic: (word) => word === "password" });

test.each([
  ["whole", SECRET],
  ["escaped", JSON.stringify(SECRET).slice(1, -1)],
  ["cut", "Kw9v"],
  ["in another case", "zq7x-kw9v"],
  ["in a URL", encodeURIComponent(SECRET)],
  ["in base64, after other text", btoa(`ann:${SECRET}`)],
  ["in base64 that was cut", btoa(`a${SECRET}`).slice(1, 14)],
  ["in a registry login", btoa(JSON.stringify({ auth: btoa(`ann:${SECRET}`) }))],
  ["in hex", Buffer.from(SECRET).toString("hex")],
  ["as Go prints a float", "8.0417263e+07"],
  ["short", "abc"],
  ["short, in base64", "YWJj"],
])("hides a secret %s", (_, text) => {
  expect(gate.quote(`got ${text} here`)).toBe("got (sensitive) here");
});

test("a short secret is left alone inside a name, and so is a word that shows anyway", () => {
  const weak = new Gate({ secrets: ["abc", "password"], isPublic: (word) => word === "password" });
  expect(weak.quote("abc.password[0] is `password`")).toBe("abc.password[0] is `(sensitive)`");
});

test("our own words stay, unless they are quoted or are a whole secret", () => {
  const weak = new Gate({ secrets: ["my-value-9", "vault"] });
  expect(weak.sentence("This value is `value` in vault")).toBe("This value is `(sensitive)` in (sensitive)");
  expect(weak.phrase(["The value ", code('"value"')])).toEqual(["The value ", code('"(sensitive)"')]);
});

test("a login in a URL is hidden though nothing is known of it", () => {
  expect(new Gate().sentence("Cannot reach https://ann:letmein@example.com.")).toBe(
    "Cannot reach https://ann:(sensitive)@example.com.",
  );
});

test("no secret stays whole in any text around it", () => {
  const secret = fc
    .string({ unit: "grapheme", minLength: 8 })
    .filter((text) => /\d/.test(text) && text.trim().length > 6);
  const property = fc.property(secret, fc.string(), fc.string(), (text, before, after) => {
    expect(new Gate({ secrets: [text] }).quote(before + text + after)).not.toContain(text.trim());
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
