import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { progressLine } from "../../src/cli/terminal.ts";

beforeEach(() => vi.useFakeTimers().stubEnv("TERM", "xterm"));
afterEach(() => vi.useRealTimers().unstubAllEnvs());

it.each([
  ["a long run on a terminal", true, 1500, "\r\x1b[KChecked 3 of 9\r\x1b[K"],
  ["a short run", true, 200, ""],
  ["a pipe", false, 1500, ""],
])("writes what suits %s", (_name, isTTY, elapsed, expected) => {
  const written = [];
  const progress = progressLine({ isTTY, write: (text) => written.push(text) });
  vi.advanceTimersByTime(elapsed);
  progress.update(3, 9);
  progress.clear();
  expect(written.join("")).toBe(expected);
});
