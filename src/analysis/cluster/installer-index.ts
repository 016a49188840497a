import { availableParallelism } from "node:os";
import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import { digestOf } from "../../digest.ts";
import type { ObjectType } from "../../kubernetes/names.ts";
import { Memo } from "../../memo.ts";
import { inputDigestOf } from "../../resources/inputs.ts";
import type { Subject } from "../../resources/model.ts";
import { holdsSecret } from "../../resources/secrets.ts";
import type { Installed } from "../../resources/stages/definitions.ts";
import type { Context, Target } from "../../resources/target.ts";
import type { VerdictCache } from "../cache/verdicts.ts";
import { installedBy, kindsOfChart, kindsOfManifest, markOfKind, openAlone } from "./installers.ts";

export type Found = Installed & { readonly installer: Target };

/** Tells which resources install a kind. What a chart may define is kept on disk, so that few charts are opened. */
export class InstallerIndex {
  /** Each keeps its render, which serves all the kinds that it is asked for. */
  readonly #subjects = new Memo<Subject>(new LRUCache({ max: 2 }));
  readonly #installed = new Memo<Promise<Installed | undefined>>();
  readonly #kindsByChart = new Memo<Promise<readonly string[]>>();
  readonly #kindsByTarget = new Memo<Promise<readonly string[]>, Target>();
  readonly #slot = pLimit(2 * availableParallelism());

  constructor(readonly repository: { readonly context: Context; readonly verdicts: VerdictCache }) {}

  async among(targets: readonly Target[], type: ObjectType): Promise<Found[]> {
    const found = (await this.#candidates(targets, type)).map(async (installer) => {
      const installed = await this.#installedBy(installer, type);
      return installed ? [{ ...installed, installer }] : [];
    });
    return (await Promise.all(found)).flat();
  }

  async firstAmong(targets: readonly Target[], type: ObjectType): Promise<Found | undefined> {
    for (const installer of await this.#candidates(targets, type)) {
      const installed = await this.#installedBy(installer, type);
      if (installed) return { ...installed, installer };
    }
    return undefined;
  }

  /** Those that may install it, each with a digest that stays as long as what it installs does. */
  async stampsAmong(targets: readonly Target[], type: ObjectType): Promise<{ installer: Target; stamp: string }[]> {
    const stamps = (await this.#candidates(targets, type)).map(async (installer) => {
      const subject = openAlone(installer, this.repository.context);
      const inputs = subject.digest && !holdsSecret(subject) ? await subject.digest() : undefined;
      const installed = inputs ?? (await this.#installedBy(installer, type));
      return installed ? [{ installer, stamp: digestOf(installed) }] : [];
    });
    return (await Promise.all(stamps)).flat();
  }

  #installedBy(installer: Target, type: ObjectType): Promise<Installed | undefined> {
    const key = JSON.stringify([installer.resource.rootFolder, inputDigestOf(installer)]);
    return this.#installed.get(JSON.stringify([type, key]), () => {
      const subject = this.#subjects.get(key, () => openAlone(installer, this.repository.context));
      return installedBy(subject, type);
    });
  }

  /** The marks of all kinds that these may define. */
  async kindsAmong(targets: readonly Target[]): Promise<string[]> {
    return [...new Set((await this.#kindsOfEach(targets)).flat())];
  }

  async #candidates(targets: readonly Target[], { kind }: ObjectType): Promise<Target[]> {
    const [mark, kinds] = [markOfKind(kind), await this.#kindsOfEach(targets)];
    return targets.filter((_, at) => kinds[at]?.includes(mark));
  }

  #kindsOfEach(targets: readonly Target[]): Promise<(readonly string[])[]> {
    return Promise.all(targets.map((each) => this.#kindsByTarget.get(each, () => this.#kindsOf(each))));
  }

  async #kindsOf(target: Target): Promise<readonly string[]> {
    const { context, verdicts } = this.repository;
    const subject = openAlone(target, context);
    if (!subject.chartDigest) return kindsOfManifest(subject);
    const digest = subject.owner && (await subject.chartDigest());
    if (!digest) return [];
    const read = async (): Promise<string[] | undefined> => {
      const chart = await subject.chart?.();
      return chart && kindsOfChart(chart);
    };
    return this.#kindsByChart.get(
      digest,
      async () => (await verdicts.aboutChart(digest, () => this.#slot(read))) ?? [],
    );
  }
}
