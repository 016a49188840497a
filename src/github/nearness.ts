import { posix } from "node:path";
import { LIMITS } from "../limits.ts";
import { couldBeInput, isNeverDeployed, isTerraform } from "./file-kinds.ts";
import type { LoadBlobs, TreeFile } from "./job.ts";

const DEFINES_A_KIND = /\b(CustomResourceDefinition|ConstraintTemplate)\b/;

export interface ChangedFile {
  readonly path: string;
  readonly patch?: string | undefined;
}

/**
 * Whether a change could reach a release or manifest, so that it is worth an analysis. Names settle most changes.
 * A data file far from any Terraform counts only if it defines a kind, or if Terraform or a link names a way to it.
 */
export async function isNearTerraform(
  changed: readonly ChangedFile[],
  head: readonly TreeFile[],
  loadBlobs: LoadBlobs,
): Promise<boolean> {
  if (changed.some(({ path }) => isTerraform(path))) return true;
  const terraform = head.filter(({ path }) => isTerraform(path));
  if (terraform.length === 0) return false;

  const charts = head.filter(({ path }) => posix.basename(path) === "Chart.yaml");
  const homes = new Set([...terraform, ...charts].map(({ path }) => posix.dirname(path)));
  const deployable = changed.filter(({ path }) => !isNeverDeployed(path));
  if (deployable.some(({ path }) => foldersAbove(path).some((folder) => homes.has(folder)))) return true;

  const far = deployable.filter(({ path }) => couldBeInput(path));
  if (far.length === 0) return false;
  const farPaths = new Set(far.map(({ path }) => path));
  const farFiles = head.filter(({ path }) => farPaths.has(path));
  const pointers = [...terraform, ...head.filter(({ isLink }) => isLink)];
  const readable = [...pointers, ...farFiles].filter(({ size }) => size <= LIMITS.fileBytes);
  const blobs = await loadBlobs(readable.map(({ sha }) => sha));
  const textOf = ({ sha }: TreeFile): string => new TextDecoder().decode(blobs.get(sha));

  if ([...farFiles.map(textOf), ...far.map(({ patch }) => patch ?? "")].some((text) => DEFINES_A_KIND.test(text))) {
    return true;
  }
  const names = new Set([...farPaths].flatMap((path) => path.split("/")));
  return pointers.some((file) => namesAWay(`${file.isLink ? "/" : ""}${textOf(file)}`, names));
}

/** Whether a path in the text has one of the names as a step, or goes up and then wherever a variable says. */
function namesAWay(text: string, names: ReadonlySet<string>): boolean {
  if (/\.\.\/[\w.-]*(\$\{|%s|\*)|\.\.\/?"/.test(text)) return true;
  return [...text.matchAll(/(?<=\/)[^/"\n]+/g)].some(([step]) => names.has(step));
}

function foldersAbove(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === "." ? [folder] : [folder, ...foldersAbove(folder)];
}
