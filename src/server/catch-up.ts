import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";
import type { Clients } from "./client/clients.ts";
import { newJob } from "./queue/job.ts";
import type { Marks } from "./queue/marks.ts";
import type { Queue } from "./queue/queue.ts";

/** Catching up is due whenever this mark is absent. So it is also due when the queue has lost its data. */
const MARK = "caught-up";
const POLL_MS = 1000;
const RETRY_MS = 30_000;

export function requestCatchUp(marks: Marks, log: Logger): void {
  marks.clear(MARK).catch((err) => log.error({ err }, "could not ask for a catch-up"));
}

/** Runs in every worker until the signal. Whichever gets the mark asks for a search of each installation. */
export async function keepCatchingUp(
  { queue, clients, log }: { queue: Queue; clients: Clients; log: Logger },
  intervalMs: number,
  signal: AbortSignal,
): Promise<void> {
  const catchUp = async (): Promise<void> => {
    if (!(await queue.marks.claim(MARK, intervalMs))) return;
    const installations = await (await clients.asApp()).paginate("GET /app/installations", { per_page: 100 });
    const active = installations.filter((installation) => !installation.suspended_at);
    for (const { id } of active) await queue.add(newJob(id, "catch-up", { kind: "installation" }));
    log.info({ installations: active.length }, "catching up");
  };

  while (!signal.aborted) {
    await catchUp().catch((err) => {
      log.error({ err }, "could not catch up; `helmproof doctor` checks the settings");
      return queue.marks.set(MARK, RETRY_MS).catch(() => {});
    });
    await sleep(POLL_MS, undefined, { ref: false });
  }
}
