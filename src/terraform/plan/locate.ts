import { isRemote } from "../../workspace/mount.ts";
import { positionAt } from "../../workspace/span.ts";
import { isWithin, listWithDeadLinks } from "../../workspace/workspace.ts";
import { Files } from "../files.ts";
import { survey, textWithinLimit } from "../layout/survey.ts";
import { startFolder } from "../layout/units.ts";
import { automaticVarFiles } from "../layout/var-files.ts";
import type { Environment, Root } from "../model.ts";
import { readModule } from "../modules/module.ts";
import { findRoots, type RootOptions } from "../roots.ts";
import { sharedBlocks } from "./configuration.ts";
import { type Fit, fitOf, type Terms } from "./fit.ts";

const MOST_NAMED = 3;

export interface Search extends Terms {
  /** The folder in which the plan's file lies, if that is in the workspace. */
  readonly home?: string;
  /** A workspace path as the user would type it. */
  readonly display: (path: string) => string;
}

/** The one root module and environment, among those asked about, that a plan was made of. Throws a sentence otherwise. */
export async function locatePlan(search: Search, options: RootOptions): Promise<Root> {
  const { home, display } = search;
  const { paths = ["."] } = options;
  const fits: Fit[] = [];
  const candidates = await candidatesOf(search, options);
  const isNamed = (root: Root): boolean => String(paths) === homeOf(root);
  for (const root of candidates.toSorted((a, b) => Number(isNamed(b)) - Number(isNamed(a)))) {
    const fit = await fitOf(root, search);
    if (fit.differences.length === 0 && isNamed(root)) return rootOf(fit);
    if (!fit.isBlind) fits.push(fit);
  }
  const fitting = fits.filter(({ differences }) => differences.length === 0);
  const beside = fitting.filter((fit) => homeOf(rootOf(fit)) === home);
  const fewest = Math.min(...fitting.map(({ strangers }) => strangers));
  const [best, ...rivals] = (beside.length > 0 ? beside : fitting.filter(({ strangers }) => strangers === fewest)).map(
    rootOf,
  );
  if (!best) throw new Error(`The plan was made of other code: ${differenceInWords(fits, search)}.`);
  if (rivals.length === 0) return best;
  const names = [best, ...rivals].slice(0, MOST_NAMED).map((root) => `"${display(homeOf(root))}"`);
  throw new Error(`The plan fits several root modules, such as ${names.join(" and ")}; name its folder.`);
}

function rootOf({ folder, environment }: Fit): Root {
  return { folder, environments: [environment] };
}

function homeOf({ folder, environments: [first] }: Root): string {
  return startFolder(folder, first);
}

/** Those that have the most of the plan's blocks. Terraform can also be run in a module that others call. */
async function candidatesOf({ workspace, file }: Search, options: RootOptions): Promise<Root[]> {
  const { paths = ["."], varFiles = [] } = options;
  const asked = { ...options, withoutResources: true };
  const found = await findRoots(workspace, { ...asked, varFiles: undefined });
  const called = [...survey(workspace).modules.keys()].filter(
    (folder) => paths.some((path) => isWithin(path, folder)) && !found.some((root) => root.folder === folder),
  );
  const plain = (folder: string): Environment => ({
    name: "",
    varFiles: automaticVarFiles(folder, listWithDeadLinks(workspace, folder)),
  });
  const roots = [...found, ...called.map((folder) => ({ folder, environments: [plain(folder)] }))].flatMap(
    ({ folder, environments }): Root[] => {
      const units = environments.filter(({ terragrunt }) => terragrunt);
      if (units.length > 0) return units.map((unit) => ({ folder, environments: [unit] }));
      if (varFiles.length === 0) return [{ folder, environments }];
      const given = { name: "", varFiles: [...plain(folder).varFiles, ...varFiles], variables: {} };
      return [{ folder, environments: [given] }];
    },
  );
  const files = new Files(workspace);
  const ranked = roots.map((root) => ({
    root,
    shared: sharedBlocks(readModule(files, root.folder), file.configuration),
  }));
  const most = ranked.reduce((top, { shared }) => Math.max(top, shared), 0);
  // A unit whose module is fetched has no code in its folder.
  const isFetched = ({ folder, environments }: Root) =>
    environments[0]?.terragrunt && !readModule(files, folder).blocks.size;
  return ranked.flatMap(({ root, shared }) =>
    (shared === most && most > 0) || paths.includes(homeOf(root)) || roots.length === 1 || isFetched(root) ? root : [],
  );
}

/** It names only what the code has. */
function differenceInWords(fits: readonly Fit[], { workspace, display }: Search): string {
  const [nearest] = fits.toSorted((a, b) => a.differences.length - b.differences.length);
  const { span, folder = "" } = nearest?.differences[0] ?? {};
  if (!nearest) return "no root module here has its blocks, so name the folder in which it was made";
  const again = "so plan again, or name the folder in which it was made";
  if (isRemote(span?.file ?? folder))
    return `a module that "${display(nearest.folder)}" fetches is another in it, ${again}`;
  if (!span) return `it has a block that "${display(folder)}" lacks, ${again}`;
  const { line } = positionAt(textWithinLimit(workspace, span.file) ?? "", span.start);
  return `it does not agree with ${display(span.file)}:${line}, ${again}`;
}
