import { expect, test } from "vitest";
import { errorOf, safeErrorOf } from "../../src/server/analysis/messages.ts";
import { createLog } from "../../src/server/log.ts";

process.env.LOG_TEST_SECRET = "Zq7xKw9vRt";

function lineFor(fields: object) {
  let line = "";
  const write = (text: string) => {
    line += text;
  };
  createLog("info", { write }).info(fields, "message");
  return line;
}

test("an error's request and payload stay out of the log", () => {
  const err = Object.assign(new Error("Bad gateway"), { status: 502, request: { body: "hunter2" }, event: "hunter2" });
  const line = lineFor({ err });
  expect(JSON.parse(line)).toMatchObject({ level: "info", err: { message: "Bad gateway", status: 502 } });
  expect(line).not.toContain("hunter2");
});

test("tokens and passwords in URLs are masked wherever they stand", () => {
  const line = lineFor({ text: "token ghs_12_ab.c-d at redis://user:hunter2@queue:6379/0" });
  expect(JSON.parse(line).text).toBe("token (sensitive) at redis://user:(sensitive)@queue:6379/0");
});

test("a repository's text stays one line of inert text", () => {
  const text = 'a\n{"level":"error"}\u001b[2J\u009b2J\u202e\u2028';
  const line = lineFor({ text });
  expect(line).toMatch(/^[ -~]+\n$/);
  expect(JSON.parse(line).text).toBe(text);
});

test("a crash of the analysis is logged with its place, and without its message", () => {
  const line = lineFor({ err: errorOf(safeErrorOf(new TypeError("cannot read hunter2\n    at hunter2"))) });
  expect(line).toContain("The analysis crashed (TypeError).");
  expect(line).toContain("log.test.ts");
  expect(line).not.toContain("hunter2");
});

test("a secret of the server's own environment is masked, whatever its shape", () => {
  expect(JSON.parse(lineFor({ text: `it was ${process.env.LOG_TEST_SECRET}.` })).text).toBe("it was (sensitive).");
});
