import { Refusal } from "./records.ts";

/** `error` answers 502 and does nothing. `lost` does the work and answers 502. `dropped` does it and hangs up. */
export type Failure = "error" | "lost" | "dropped" | Refusal;

interface Trap {
  readonly call: RegExp;
  readonly spring: () => Failure | undefined | Promise<Failure | undefined>;
  times: number;
}

interface Limit {
  readonly kind: "primary" | "secondary";
  readonly until: number;
}

const HOURLY_BUDGET = 5000;

/** What goes wrong between an App and GitHub. Patterns are matched against "POST /repos/acme/infra/check-runs". */
export class Faults {
  /** The share of calls that fail at random. Half of the failing writes are made all the same. */
  errorShare = 0;
  latencyMs = 0;
  /** Calls that came although their installation had been told to wait. */
  callsDuringLimits = 0;
  readonly #traps: Trap[] = [];
  readonly #limits = new Map<number, Limit & { told: boolean }>();
  readonly #used = new Map<number, number>();
  #seed = 1;

  fail(call: RegExp, failure: Failure = "error", times = 1): void {
    this.#traps.push({ call, spring: () => failure, times });
  }

  /** Holds the next such call until the action has ended: the moment to push, or to kill a worker. */
  before(call: RegExp, action: () => unknown): void {
    const spring = async (): Promise<undefined> => {
      await action();
    };
    this.#traps.push({ call, spring, times: 1 });
  }

  limit(installationId: number, kind: Limit["kind"], seconds: number): void {
    this.#limits.set(installationId, { kind, until: Date.now() + seconds * 1000, told: false });
  }

  clear(): void {
    this.errorShare = 0;
    this.#traps.length = 0;
    this.#limits.clear();
  }

  async failureOf(call: string): Promise<Failure | undefined> {
    const trap = this.#traps.find(({ call: pattern, times }) => times > 0 && pattern.test(call));
    if (trap) {
      trap.times--;
      return trap.spring();
    }
    if (this.#random() >= this.errorShare) return undefined;
    return call.startsWith("GET") || this.#random() < 0.5 ? "error" : "lost";
  }

  /** Counts a call against its installation, and returns the rate limit's headers. Throws while a limit holds. */
  charge(installationId: number): Record<string, string> {
    const used = (this.#used.get(installationId) ?? 0) + 1;
    this.#used.set(installationId, used);
    const limit = this.#limits.get(installationId);
    const headers = (remaining: number, resetAt: number) => ({
      "x-ratelimit-limit": String(HOURLY_BUDGET),
      "x-ratelimit-remaining": String(remaining),
      "x-ratelimit-reset": String(Math.ceil(resetAt / 1000)),
      "x-ratelimit-resource": "core",
    });
    const usual = headers(Math.max(1, HOURLY_BUDGET - used), Date.now() + 3_600_000);
    if (!limit || limit.until <= Date.now()) return usual;
    if (limit.told) this.callsDuringLimits++;
    limit.told = true;
    if (limit.kind === "primary") throw new Refusal(403, "API rate limit exceeded", headers(0, limit.until));
    const wait = String(Math.ceil((limit.until - Date.now()) / 1000));
    throw new Refusal(403, "You have exceeded a secondary rate limit", { ...usual, "retry-after": wait });
  }

  /** Seeded, so that a run can be repeated. */
  #random(): number {
    this.#seed = (this.#seed * 48_271) % 2_147_483_647;
    return this.#seed / 2_147_483_647;
  }
}
