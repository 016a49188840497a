import { constants } from "node:os";
import type { Engine } from "../analysis/engine.ts";
import { ensureHelm, helmVersion } from "../helm/binary.ts";
import { Memo } from "../memo.ts";
import type { Report } from "../report/report.ts";
import { type SourceOptions, sourceSettings } from "./options.ts";
import type { PreparedRequest } from "./request.ts";
import { progressLine, tell } from "./terminal.ts";

const ENDING_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

export async function withEngine<T>(options: SourceOptions, work: (engine: Engine) => Promise<T>): Promise<T> {
  const sources = sourceSettings(options);
  const { cacheFolder, offline } = sources;
  const versions = new Memo<Promise<string>>();
  const versionOf = (binary: string) => versions.get(binary, () => helmVersion(binary));
  // Helm takes about as long to tell its version as the engine takes to load.
  const [helm, { Engine }] = await Promise.all([
    ensureHelm({ cacheFolder, offline, announce: tell, versionOf }).then((binary) => ({
      helmBinary: binary,
      helmVersion: versionOf(binary),
    })),
    import("../analysis/engine.ts"),
  ]);
  const engine = new Engine({ ...helm, sources });
  for (const signal of ENDING_SIGNALS) process.on(signal, exitOn);
  try {
    return await work(engine);
  } finally {
    await engine.close();
    for (const signal of ENDING_SIGNALS) process.off(signal, exitOn);
  }
}

/** A signal alone skips the `exit` event, on which the engine removes its copies of the workspace's files. */
function exitOn(signal: NodeJS.Signals): never {
  process.exit(128 + constants.signals[signal]);
}

export async function analyse(engine: Engine, { request, notices }: PreparedRequest): Promise<Report> {
  const progress = progressLine(process.stderr);
  try {
    const report = await engine.analyse({ ...request, onProgress: progress.update });
    return { ...report, notices: [...notices, ...report.notices] };
  } finally {
    progress.clear();
  }
}
