import { fileURLToPath } from "node:url";
import type { Diagnosed } from "../../diagnose/diagnosis.ts";
import { digestOf, stampOf } from "../../digest.ts";
import { packageFile } from "../../package-root.ts";
import type { ReasonCode } from "../../report/report.ts";
import { type OutsideKind, type Subject, sidesOf } from "../../resources/model.ts";
import { holdsSecret } from "../../resources/secrets.ts";
import type { EntryFolder } from "./entry-folder.ts";

/** Another run may get further. */
const PASSING: readonly ReasonCode[] = ["limit", "internal-error", "chart-unavailable", "schema-unknown"];

type Entry = Pick<Diagnosed, "outsideKinds" | "newMarks" | "shippedMarks"> & { readonly stamp: string };

/** What a verdict depends on beyond the release and its base. */
interface Terms {
  /** There is a base revision, so a release with no base of its own is known to be new. */
  readonly isCompared: boolean;
  /** For a branch: stands for its open defaults. Only its findings are reported, so it is clean if it has none. */
  readonly branch?: string;
  /** Stands for what the cluster has of these kinds. Undefined if that may not be remembered. */
  readonly stampOf: (kinds: readonly OutsideKind[]) => Promise<string | undefined>;
  /** False after a mishap in its root module, such as a killed helm, which may have hidden a fault or a CRD. */
  readonly isSettled: () => boolean;
}

/** Remembers on disk that a release was clean. An entry is named by a digest, and holds no value and no rendered text. */
export class VerdictCache {
  hits = 0;
  readonly #entries: EntryFolder;
  readonly #scope: Promise<string | undefined>;

  constructor(entries: EntryFolder, scope: Promise<string | undefined>) {
    this.#entries = entries;
    this.#scope = scope;
  }

  /** Runs the search, unless this very release was found clean before, over this very base. */
  async unlessClean(subject: Subject, terms: Terms, search: () => Promise<Diagnosed>): Promise<Diagnosed> {
    const name = await this.#nameOf(subject, terms);
    if (!name) return search();
    const entry = await this.#read<Entry>(name);
    if (entry && entry.stamp === (await terms.stampOf(entry.outsideKinds ?? []))) {
      this.hits += 1;
      const identity = subject.target.resource.address;
      const { stamp: _, ...kept } = entry;
      return { ...kept, diagnoses: [], identity, method: "rendering the chart", patched: () => subject.read() };
    }
    const diagnosed = await search();
    const { diagnoses, unchecked, outsideKinds, newMarks, shippedMarks } = diagnosed;
    // A digest can be searched for, so a secret gets none on disk.
    const isFinal = !unchecked || (terms.branch !== undefined && !PASSING.includes(unchecked.code));
    const isKept = diagnoses.length === 0 && isFinal && !sidesOf(subject).some(holdsSecret);
    const stamp = isKept && (await terms.stampOf(outsideKinds ?? []));
    if (stamp && terms.isSettled()) await this.#write(name, { outsideKinds, newMarks, shippedMarks, stamp });
    return diagnosed;
  }

  /** Some digests that a chart's files alone decide. */
  async aboutChart(digest: string, compute: () => Promise<string[] | undefined>): Promise<string[] | undefined> {
    const scope = await this.#scope;
    const name = scope && digestOf([scope, digest]);
    const kept = name && (await this.#read<string[]>(name));
    if (kept) return kept;
    const marks = await compute();
    if (name && marks) await this.#write(name, marks);
    return marks;
  }

  async #nameOf(subject: Subject, { isCompared, branch }: Terms): Promise<string | undefined> {
    const digests = await Promise.all(sidesOf(subject).map((each) => each.digest?.()));
    const scope = digests.includes(undefined) ? undefined : await this.#scope;
    return scope && digestOf([scope, digests, isCompared && !subject.base, branch]);
  }

  async #read<Kept>(name: string): Promise<Kept | undefined> {
    const entry = String((await this.#entries.read(name)) ?? "");
    const text = entry.slice(entry.indexOf(" ") + 1);
    return entry === sealed(name, text) ? JSON.parse(text) : undefined;
  }

  #write(name: string, entry: Entry | string[]): Promise<void> {
    return this.#entries.write(name, sealed(name, JSON.stringify(entry)));
  }
}

/** What all that is remembered depends on. Undefined if helm does not say which it is. */
export async function cacheScopeOf(
  helmBinary: string,
  helmVersion: Promise<string>,
  owner: string | undefined,
): Promise<string | undefined> {
  // A bundle's name holds a hash of its code, so another build of helmproof starts afresh.
  const stamps = [fileURLToPath(import.meta.url), packageFile("data"), helmBinary].map(stampOf);
  // The file may be a launcher, which stays the same when the helm behind it is replaced.
  const version = await helmVersion;
  return version ? digestOf([stamps, version, owner]) : undefined;
}

/** Shows an entry that was cut short, edited, or put in another's place. */
function sealed(name: string, text: string): string {
  return `${digestOf([name, text])} ${text}`;
}
