import type { Engine } from "../analysis/engine.ts";
import { ensureHelm } from "../helm/binary.ts";
import type { Report } from "../report/report.ts";
import type { SourceOptions } from "./options.ts";
import { progressLine } from "./progress.ts";
import type { PreparedRequest } from "./request.ts";
import { sourceSettings } from "./source-settings.ts";
import { tell } from "./terminal.ts";

export async function withEngine<T>(options: SourceOptions, work: (engine: Engine) => Promise<T>): Promise<T> {
  const sources = sourceSettings(options);
  const { cacheFolder, offline } = sources;
  // Asking helm for its version takes about as long as loading the engine.
  const [helmBinary, { Engine }] = await Promise.all([
    ensureHelm({ cacheFolder, offline, announce: tell }),
    import("../analysis/engine.ts"),
  ]);
  const engine = new Engine({ helmBinary, sources });
  try {
    return await work(engine);
  } finally {
    await engine.close();
  }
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
