import { type Dirent, existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { LIMITS, LimitError } from "../limits.ts";
import { TarError, unpack } from "../tar.ts";
import { decodeText, EncodingError } from "../workspace/workspace.ts";
import { HELMIGNORE, readHelmignore } from "./helmignore.ts";

const SMALL_FILE_BYTES = 16 * 1024;
const DECODER = new TextDecoder();

/** A chart that cannot be loaded. The message is a sentence. */
export class ChartError extends Error {}

/** A chart's files by their path below its top folder. A file on disk is read when it is asked for. */
export type ChartTree = ReadonlyMap<string, () => Buffer>;

/** Opens a chart and the archives inside it, all within one allowance. */
export class ChartOpener {
  /** The bytes unpacked so far, which stay in memory. */
  bytes = 0;
  #files = 0;

  async open(path: string): Promise<ChartTree> {
    if (!statSync(path).isDirectory()) return this.unpack(readFileSync(path));
    const entries = entriesOf(path);
    this.#count(entries.length);
    if (entries.some(([, entry]) => entry.isSymbolicLink())) {
      throw new ChartError("The chart holds a symbolic link, which helm would follow out of it.");
    }
    const names = entries.filter(([, entry]) => entry.isFile()).map(([name]) => name);
    return new Map(
      names.sort().map((name) => {
        const read = () => readFileSync(`${path}/${name}`);
        return [name, keptIfSmall(read)];
      }),
    );
  }

  async unpack(archive: Buffer): Promise<ChartTree> {
    const unpacked = await unpack(archive, LIMITS.chartBytes - this.bytes).catch((cause: unknown) => {
      throw cause instanceof TarError ? new ChartError(`The chart's archive ${cause.message}.`, { cause }) : cause;
    });
    this.bytes += unpacked?.bytes ?? 0;
    if (!unpacked || this.bytes > LIMITS.chartBytes)
      throw new LimitError(`The chart unpacks to more than ${LIMITS.chartBytes} bytes.`);
    const files = unpacked.entries.filter(({ type }) => type !== "Directory");
    const tree = new Map(files.map(({ path, content }) => [path.replace(/^[^/]*\//, ""), () => content]));
    this.#count(tree.size);
    return tree;
  }

  #count(files: number): void {
    this.#files += files;
    if (this.#files > LIMITS.chartFiles) throw new LimitError(`The chart has more than ${LIMITS.chartFiles} files.`);
  }
}

/** A file is searched for several things. The few large ones hold most of the bytes, and are read anew. */
function keptIfSmall(read: () => Buffer): () => Buffer {
  let kept: Buffer | undefined;
  return () => {
    const bytes = kept ?? read();
    if (bytes.length <= SMALL_FILE_BYTES) kept = bytes;
    return bytes;
  };
}

/** What helm loads from a folder. If it refuses the folder's .helmignore, a render says so. */
function entriesOf(folder: string): [name: string, entry: Dirent][] {
  const file = join(folder, HELMIGNORE);
  const rules = readHelmignore(existsSync(file) ? readFileSync(file) : undefined);
  const isIgnored = rules?.("Chart.yaml", "file") ? undefined : rules;
  const below = (prefix: string): [string, Dirent][] =>
    readdirSync(`${folder}/${prefix}`, { withFileTypes: true }).flatMap((entry) => {
      const name = prefix + entry.name;
      if (isIgnored?.(name, entry.isDirectory() ? "folder" : "file")) return [];
      return [[name, entry], ...(entry.isDirectory() ? below(`${name}/`) : [])];
    });
  return below("");
}

/** The files below a folder, by their path in it. */
export function subtree(tree: ChartTree, folder: string): ChartTree {
  const prefix = `${folder}/`;
  return new Map(
    [...tree].filter(([path]) => path.startsWith(prefix)).map(([path, read]) => [path.slice(prefix.length), read]),
  );
}

/** Lenient, as Helm takes Latin-1 in much of a chart. */
export function textOf(read: () => Buffer): string {
  return DECODER.decode(read());
}

/** For a file that made no sense as text: says that it is not UTF-8, if that is so. The full stop is left out. */
export function encodingFault(tree: ChartTree, file: string): string | undefined {
  const bytes = tree.get(file)?.();
  try {
    if (bytes) decodeText(bytes, file);
    return undefined;
  } catch (error) {
    if (error instanceof EncodingError) return error.message;
    throw error;
  }
}
