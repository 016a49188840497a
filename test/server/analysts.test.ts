import { expect, onTestFinished, test } from "vitest";
import { DEFAULT_CONFIG } from "../../src/config/config.ts";
import { Analysts, defaultAnalystLimits } from "../../src/server/analysis/analysts.ts";
import { scratchFolder } from "../support/scratch-folder.ts";
import { helmBinary } from "../support/server-process.ts";

/** One thread. `read` notes whose file was asked for, which is the order in which the analyses ran. */
async function pool() {
  const analysts = new Analysts(await helmBinary(), { ...defaultAnalystLimits(), threads: 1 });
  onTestFinished(() => analysts.close());
  const sources = { cacheFolder: scratchFolder(), offline: true, publicOnly: true };
  const text = Buffer.from('resource "kubernetes_manifest" "empty" {}\n');
  const read: string[] = [];
  const analyse = (owner: string, signal?: AbortSignal) => {
    const head = [{ path: "main.tf", sha: "1", size: text.length, isLink: false }];
    const change = { head, base: [], changes: [{ path: "main.tf" }], config: DEFAULT_CONFIG };
    const loadBlobs = async () => {
      read.push(owner);
      return new Map([["1", text]]);
    };
    return analysts.analyse({ owner, repo: "infra", isPrivate: true, ...change }, loadBlobs, { sources, signal });
  };
  return { analyse, read };
}

test("an owner's first analysis passes another's backlog", async () => {
  const { analyse, read } = await pool();
  await Promise.all(["busy", "busy", "busy", "quiet"].map((owner) => analyse(owner)));
  expect(read).toEqual(["busy", "quiet", "busy", "busy"]);
});

test("an analysis that is stopped while it waits never starts", async () => {
  const { analyse, read } = await pool();
  const controller = new AbortController();
  const [first, stopped, last] = [analyse("first"), analyse("stopped", controller.signal), analyse("last")];
  controller.abort("superseded");
  await expect(stopped).rejects.toBe("superseded");
  await Promise.all([first, last]);
  expect(read).toEqual(["first", "last"]);
});
