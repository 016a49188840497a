import { digestOf } from "../../digest.ts";
import { Memo } from "../../memo.ts";
import { secretsInText } from "../../secrets/in-text.ts";
import type { Look, Watch } from "../../workspace/watch.ts";
import type { Question, Trace } from "./trace.ts";
import type { Vault } from "./vault.ts";

/** Some work whose result is plain data. */
export interface Work<Result> {
  /** Tells it from all other work, together with whatever it is given that no trace shows. */
  readonly name: readonly unknown[];
  readonly trace: Trace;
  run(): Promise<Result>;
  holdsSecret?(result: Result): boolean;
  onHit?(result: Result): void;
}

/** Where results are kept between runs, and how to tell that one still holds. */
export interface Keeping {
  readonly vault: Promise<Vault | undefined>;
  readonly watch: Watch;
  isSettled(trace: Trace): boolean;
  answerTo(question: Question): Promise<unknown>;
}

interface Entry<Result> {
  readonly answers: readonly (readonly [question: string, digest: string])[];
  readonly result: Result;
}

/** Does each work once in a run. With a place to keep results, not even once if its files and answers are as before. */
export class ResultCache {
  readonly #keeping: Keeping | undefined;
  readonly #results = new Memo<Promise<unknown>>();
  readonly #answers = new Memo<Promise<string | undefined>>();
  readonly #fresh: { readonly name: string; readonly trace: Trace; readonly result: unknown }[] = [];

  constructor(keeping?: Keeping) {
    this.#keeping = keeping;
  }

  of<Result>(work: Work<Result>): Promise<Result> {
    const name = digestOf(work.name);
    return this.#results.get(name, async () => {
      const kept = await this.#read<Result>(name);
      if (kept) {
        // Fresh work may build on this result, and so depends on all that it was made from.
        for (const look of kept.inputs) work.trace.looks.add(look);
        for (const [question] of kept.answers) work.trace.questions.add(question);
        work.onHit?.(kept.result);
        return kept.result;
      }
      const result = await work.run();
      if (!work.holdsSecret?.(result)) this.#fresh.push({ name, trace: work.trace, result });
      return result;
    }) as Promise<Result>;
  }

  /** Last in a run, when every trace is whole. */
  async save(): Promise<void> {
    const keeping = this.#keeping;
    const vault = await keeping?.vault;
    if (!keeping || !vault) return;
    // An answer may be a result of its own, which this loop then also visits.
    for (const { name, trace, result } of this.#fresh) {
      const traces = trace.all();
      const questions = [...new Set(traces.flatMap(({ questions }) => [...questions]))];
      if (!keeping.isSettled(trace) || questions.some(holdsLogin)) continue;
      const answers = await Promise.all(questions.map(async (each) => [each, await this.#answerTo(each)]));
      const looks = [...new Set(traces.flatMap(({ looks }) => [...looks]))];
      const stamp = this.#stampOf(looks);
      if (keeping.watch.isDisturbed || answers.some(([, digest]) => digest === undefined)) continue;
      await vault.write(name, looks, stamp, { answers, result });
    }
  }

  async #read<Result>(name: string): Promise<(Entry<Result> & { inputs: readonly Look[] }) | undefined> {
    const entry = await (await this.#keeping?.vault)?.read<Entry<Result>>(name, (looks) => this.#stampOf(looks));
    if (!entry) return undefined;
    // Hosts are asked all at once. The rest is asked in its order, and so only as far as the work itself would get.
    const ofHosts = entry.answers.filter(([question]) => /^\{"about":"(chart|module)"/.test(question));
    await Promise.all(ofHosts.map(([question]) => this.#answerTo(question)));
    for (const [question, digest] of entry.answers) if ((await this.#answerTo(question)) !== digest) return undefined;
    return entry;
  }

  #stampOf(looks: readonly Look[]): string {
    return digestOf(looks.map((look) => this.#keeping?.watch.shownBy(look)));
  }

  /** Undefined if helmproof fails on it. The work then runs, and reports that. */
  #answerTo(question: string): Promise<string | undefined> {
    return this.#answers.get(question, async () =>
      this.#keeping?.answerTo(JSON.parse(question)).then(
        (answer) => digestOf([answer]),
        () => undefined,
      ),
    );
  }
}

function holdsLogin(question: string): boolean {
  return secretsInText(question).length > 0;
}
