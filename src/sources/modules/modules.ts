import { posix } from "node:path";
import { sha256 } from "../../digest.ts";
import { Memo } from "../../memo.ts";
import type { FetchedModule } from "../../terraform/model.ts";
import { type MemoryFile, memoryWorkspace } from "../../workspace/memory.ts";
import { childPath, type Workspace } from "../../workspace/workspace.ts";
import { readTarball } from "../archive.ts";
import { SourceError, shown } from "../error.ts";
import { fetchCommit } from "../git/fetch-commit.ts";
import { filesIn, sifted } from "../private-files.ts";
import { ReviewQuota } from "../quota.ts";
import { fetchArchive, type Remote } from "../remote.ts";
import { type ModulePackage, parseAddress } from "./address.ts";
import { resolveInRegistry } from "./registry.ts";

type DirectPackage = Exclude<ModulePackage, { kind: "registry" }>;

/** Registry, git and archive modules. A package is read once, however many of its folders are called. */
export class Modules {
  readonly #remote: Remote;
  readonly #packages = new Memo<Promise<Workspace>>();
  readonly #budget = new ReviewQuota("unpacked modules");

  constructor(remote: Remote) {
    this.#remote = remote;
  }

  async fetch(source: string, constraint = ""): Promise<FetchedModule> {
    const { package: named, folder } = parseAddress(source);
    if (named.kind !== "registry") {
      const label = named.url.host + named.url.pathname.replace(/\.git$/, "");
      return this.#open(named, folder, "ref" in named && named.ref ? `${label}@${named.ref}` : label);
    }
    const found = await resolveInRegistry(named, constraint.trim(), this.#remote);
    const address = parseAddress(found.source);
    if (address.package.kind === "registry") throw new SourceError("its registry points to another registry");
    return this.#open(address.package, posix.join(address.folder, folder), `${named.name}@${found.version}`);
  }

  async #open(direct: DirectPackage, pattern: string, label: string): Promise<FetchedModule> {
    const key = JSON.stringify(direct);
    const files = await this.#packages.get(key, async () => {
      // A review that is past its budget unpacks nothing more.
      this.#budget.spend(0);
      const content = await this.#read(direct);
      for (const file of content.values()) this.#budget.spend(Buffer.isBuffer(file) ? file.length : 0);
      return memoryWorkspace(Object.fromEntries(content));
    });
    // The name becomes a folder's, with its punctuation flattened, so a digest keeps it unique.
    return { ok: true, name: `${shown(label)}-${sha256(key).slice(0, 8)}`, files, folder: findFolder(files, pattern) };
  }

  async #read(direct: DirectPackage): Promise<ReadonlyMap<string, MemoryFile>> {
    if (direct.kind === "git") return fetchCommit(direct.url, direct.ref, this.#remote);
    const unpack = async (archive: Buffer) =>
      direct.kind === "zip" ? (await import("./zip.ts")).readZip(archive) : readTarball(archive);
    const { bytes } = await fetchArchive(direct.url, this.#remote, "module", (archive) => unpack(archive).then(sifted));
    return filesIn(bytes);
  }
}

/** A `*` stands for the only folder there, as in the tarballs of git hosts. */
function findFolder(files: Workspace, pattern: string): string {
  const path = pattern.split("/").reduce((folder, segment) => {
    const folders = segment === "*" ? files.list(folder).filter(({ kind }) => kind === "folder") : [];
    return childPath(folder, (folders.length === 1 && folders[0]?.name) || segment);
  }, ".");
  const real = files.realPath(path);
  if (!real || files.kind(real) !== "folder") throw new SourceError(`its package has no folder ${shown(pattern)}`);
  return real;
}
