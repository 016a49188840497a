import { digestOf } from "../../digest.ts";
import type { ObjectType } from "../../kubernetes/names.ts";
import { Memo, once } from "../../memo.ts";
import type { Target } from "../../resources/target.ts";
import { type CatalogueAnswer, SWITCHED_OFF } from "../../sources/catalogue/catalogue.ts";
import type { Root } from "../../terraform/model.ts";
import { type Question, Trace } from "../cache/trace.ts";
import { addressOf } from "../reporting/gate.ts";
import type { Revision } from "../revision.ts";
import type { CrdFile } from "./crd-files.ts";
import type { Found, InstallerIndex } from "./installer-index.ts";
import { markOfKind } from "./installers.ts";

export type CrdQuestion = Extract<Question, { type: ObjectType }>;

/** Where a resource finds CRDs outside its own root module. Each question goes into the trace of that root. */
export class OutsideCrds {
  readonly #revision: Revision;
  readonly #index: InstallerIndex;
  readonly #installers = new Memo<Promise<Found[]>>();

  constructor(revision: Revision, index: InstallerIndex) {
    this.#revision = revision;
    this.#index = index;
  }

  inFile(type: ObjectType, asker: Target): Promise<CrdFile | undefined> {
    const { rootFolder } = asker.resource;
    this.#note(asker, { about: "crd file", type, rootFolder });
    return this.#revision.crdFiles.find(type, rootFolder);
  }

  /** In every root module, also those that were not asked about. */
  async inRoots(type: ObjectType, asker: Target): Promise<Found[]> {
    const { tracer } = this.#revision;
    this.#note(asker, { about: "installers", type });
    for (const { folder } of await this.#rootsThatMayDefine(type))
      tracer.ofCheck(asker.root).informants.add(tracer.ofCode(folder));
    return this.#installersOf(type);
  }

  inCatalogue(type: ObjectType, asker: Target): Promise<CatalogueAnswer> {
    this.#note(asker, { about: "catalogue", type });
    return this.#catalogued(type);
  }

  /** Asks again for an earlier run. A root module that has not changed is not evaluated for that. */
  async answerTo(question: CrdQuestion): Promise<unknown> {
    const { crdFiles, results, tracer } = this.#revision;
    const { type } = question;
    if (question.about === "crd file") return crdFiles.find(type, question.rootFolder);
    if (question.about === "catalogue") return this.#catalogued(type);
    const roots = await this.#rootsThatMayDefine(type);
    return results.of({
      name: ["installers", type, roots],
      trace: new Trace(...roots.map(({ folder }) => tracer.ofCode(folder))),
      run: async () => digestOf((await this.#installersOf(type)).map(factsOf)),
    });
  }

  #note({ root }: Target, question: CrdQuestion): void {
    const { apiVersion, kind } = question.type;
    this.#revision.tracer.ofCheck(root).ask({ ...question, type: { apiVersion, kind } });
  }

  async #catalogued({ apiVersion, kind }: ObjectType): Promise<CatalogueAnswer> {
    const { crdFiles, context } = this.#revision;
    crdFiles.noteMiss();
    return context.config.crdCatalogue ? context.sources.cataloguedCrd(apiVersion, kind) : SWITCHED_OFF;
  }

  #installersOf(type: ObjectType): Promise<Found[]> {
    return this.#installers.get(JSON.stringify([type.apiVersion, type.kind]), async () =>
      this.#index.among(await this.#targetsOf(await this.#rootsThatMayDefine(type)), type),
    );
  }

  async #rootsThatMayDefine({ kind }: ObjectType): Promise<Root[]> {
    const mark = markOfKind(kind);
    return (await this.#kindsByRoot()).filter(({ kinds }) => kinds.includes(mark)).map(({ root }) => root);
  }

  readonly #kindsByRoot = once(async () => {
    const { results, tracer } = this.#revision;
    const withKinds = async (root: Root) => ({
      root,
      kinds: await results.of({
        name: ["kinds", root],
        trace: tracer.ofCode(root.folder),
        run: async () => this.#index.kindsAmong(await this.#targetsOf([root])),
      }),
    });
    return Promise.all((await this.#revision.rootsOfAnyPath()).map(withKinds));
  });

  async #targetsOf(roots: readonly Root[]): Promise<Target[]> {
    return (await this.#revision.deployments(roots)).flatMap(({ targets }) => targets);
  }
}

/** All that a resource of another root module learns of an installer. */
function factsOf({ installer, ...installed }: Found): unknown {
  const { root, environment, resource } = installer;
  return [installed, root, environment, resource.rootFolder, resource.enabled, addressOf(installer)];
}
