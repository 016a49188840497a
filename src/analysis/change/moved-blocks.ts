import { posix } from "node:path";
import type { SourceFiles } from "../../edits/source-files.ts";
import { parseFile } from "../../hcl/parse.ts";
import type { Block } from "../../hcl/syntax.ts";
import { attributeOf, constantText } from "../../hcl/walk.ts";
import { LimitError } from "../../limits.ts";
import { oncePer } from "../../once.ts";
import type { Target } from "../../resources/target.ts";
import { sourceFiles } from "../../terraform/modules/source-files.ts";

const MODULE_STEP = /module\.[\w-]+(?:\[(?:"(?:[^"\\]|\\.)*"|\d+)\])?\./gy;
const MOST_ADDRESSES = 20;

interface Move {
  readonly from: string;
  readonly to: string;
}

/** The addresses whose state Terraform gives to this instance: by `moved` blocks, or when `count` comes or goes. */
export function formerAddresses({ resource, files }: Target): string[] {
  const steps = resource.address.match(MODULE_STEP) ?? [];
  const moves = [...resource.calls, resource.block].flatMap(({ span }, depth) => {
    const prefix = steps.slice(0, depth).join("");
    return movesIn(files, posix.dirname(span.file)).map(({ from, to }) => ({ from: prefix + from, to: prefix + to }));
  });
  const addresses = new Set([resource.address]);
  // A set's loop also visits what is added to it, and so follows a chain of moves.
  for (const address of addresses) {
    for (const { from, to } of moves) {
      const isMoved = address.startsWith(to) && /^($|[.[])/.test(address.slice(to.length));
      if (isMoved && addresses.size < MOST_ADDRESSES) addresses.add(from + address.slice(to.length));
    }
  }
  const recounted = resource.address.endsWith("]") ? resource.address.replace(/\[0\]$/, "") : `${resource.address}[0]`;
  return [...addresses.add(recounted)].slice(1);
}

const movesByFolder = oncePer((_: SourceFiles) => new Map<string, readonly Move[]>());

function movesIn(files: SourceFiles, folder: string): readonly Move[] {
  const known = movesByFolder(files);
  const moves =
    known.get(folder) ??
    sourceFiles(folder, files.workspace.list(folder))
      .flatMap((file) => blocksIn(files, file))
      .flatMap((block) => (block.type === "moved" && moveOf(block, files)) || []);
  known.set(folder, moves);
  return moves;
}

/** A file that cannot be read has its notice from the evaluation. */
function blocksIn(files: SourceFiles, file: string): readonly Block[] {
  try {
    return parseFile(file, files.text(file)).node?.blocks ?? [];
  } catch (error) {
    if (error instanceof LimitError) return [];
    throw error;
  }
}

function moveOf({ body }: Block, files: SourceFiles): Move | undefined {
  const [from, to] = ["from", "to"].map((name) => {
    const address = attributeOf(body, name);
    return address && (constantText(address) ?? files.slice(address.span));
  });
  return from && to ? { from, to } : undefined;
}
