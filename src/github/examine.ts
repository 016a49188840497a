import type { FileChange } from "../analysis/request.ts";
import { type Config, DEFAULT_CONFIG } from "../config/config.ts";
import { CONFIG_FILE, parseConfig } from "../config/parse.ts";
import { LIMITS, LimitError } from "../limits.ts";
import type { Notice, Report } from "../report/report.ts";
import { BlobStore } from "./blobs.ts";
import { type Change, isPull, type PullChange, pullParameters } from "./change.ts";
import type { Session } from "./context.ts";
import { Diff, type DiffEntry } from "./diff.ts";
import type { AnalysisJob, TreeFile } from "./job.ts";
import { type ChangedFile, isNearTerraform } from "./nearness.ts";
import { readSettings } from "./settings.ts";
import { changedFiles, listTree } from "./trees.ts";

const COMPARE_FILE_CAP = 300;

/** What came of reading and analysing a change. */
export interface Examination {
  readonly status: "reviewed" | "no-terraform";
  readonly report: Report;
  readonly config: Config;
  readonly diff: Diff;
  /** Changed files beyond what GitHub lists. They were analysed, but cannot take a comment. */
  readonly unlistedFiles: number;
}

/** The analysis could not end, and trying again would not help. Any other error is GitHub's, and may pass. */
class ReviewCrash extends Error {
  override readonly name = "ReviewCrash";
}

export function isFinal(error: unknown): error is Error {
  return error instanceof ReviewCrash || error instanceof LimitError;
}

export async function examine(change: Change, session: Session): Promise<Examination> {
  const { octokit } = session;
  const { repository, headSha } = change;
  const [{ mergeBase, compared }, head] = await Promise.all([
    compare(change, session),
    listTree(octokit, repository, headSha),
  ]);
  const blobs = new BlobStore(session, repository);
  blobs.addCommit(headSha, head);

  let baseListing: Promise<readonly TreeFile[]> | undefined;
  const listBase = () => (baseListing ??= listTree(octokit, repository, mergeBase));
  const changed = compared.length < COMPARE_FILE_CAP ? compared.flatMap(pathsOf) : changedFiles(await listBase(), head);
  const proposed = await mistakesInProposedSettings(changed, head, blobs);
  if (!(await isNearTerraform(changed, head, (shas) => blobs.load(shas)))) {
    const report = withNotices(NOTHING_FOUND, proposed);
    return { status: "no-terraform", report, config: DEFAULT_CONFIG, diff: new Diff([]), unlistedFiles: 0 };
  }

  const [base, entries, settings] = await Promise.all([
    listBase(),
    isPull(change) ? listFiles(change, session) : compared,
    readSettings(octokit, repository),
  ]);
  blobs.addCommit(mergeBase, base);
  const config = { ...settings.config, advisory: settings.config.advisory || session.advisory === true };
  const diff = new Diff(entries);
  const changes = describeChanges(changedFiles(base, head), entries, diff);
  const job = { ...repository, isPrivate: change.isPrivate, head, base, changes, config };
  const report = withNotices(await analyse(job, blobs, session), [...settings.notices, ...proposed]);
  const listed = new Set(entries.map(({ filename }) => filename));
  const unlistedFiles = isPull(change) ? changes.filter(({ path }) => !listed.has(path)).length : 0;
  return { status: "reviewed", report, config, diff, unlistedFiles };
}

const NOTHING_FOUND: Report = {
  findings: [],
  resources: [],
  notices: [],
  oldFindings: 0,
  oldErrors: 0,
  ignoredFindings: 0,
  counts: { renders: 0, cacheHits: 0 },
};

async function compare({ repository, baseSha, headSha }: Change, { octokit }: Session) {
  const route = "GET /repos/{owner}/{repo}/compare/{basehead}";
  // The page size counts commits, which are not needed. The files come with the first page.
  const { data } = await octokit.request(route, { ...repository, basehead: `${baseSha}...${headSha}`, per_page: 1 });
  return { mergeBase: data.merge_base_commit.sha, compared: data.files ?? [] };
}

function listFiles(change: PullChange, { octokit }: Session): Promise<DiffEntry[]> {
  const route = "GET /repos/{owner}/{repo}/pulls/{pull_number}/files";
  return octokit.paginate(route, { ...pullParameters(change), per_page: 100 });
}

function pathsOf({ filename, previous_filename, patch }: DiffEntry): ChangedFile[] {
  return [{ path: filename, patch }, ...(previous_filename ? [{ path: previous_filename }] : [])];
}

/** The trees say what changed. GitHub's list adds which files were renamed, and which lines the diff shows. */
function describeChanges(changes: readonly FileChange[], entries: readonly DiffEntry[], diff: Diff): FileChange[] {
  const previousPaths = new Map(entries.map((entry) => [entry.filename, entry.previous_filename]));
  const renamedAway = new Set(previousPaths.values());
  return changes
    .filter(({ path }) => previousPaths.has(path) || !renamedAway.has(path))
    .map(({ path }) => {
      const previousPath = previousPaths.get(path);
      const hunks = diff.hunks(path).map(({ line, endLine }) => ({ line, endLine }));
      return { path, hunks, ...(previousPath && { previousPath }) };
    });
}

/** New settings count only once they are merged, but a mistake in them is best known before. */
async function mistakesInProposedSettings(
  changed: readonly ChangedFile[],
  head: readonly TreeFile[],
  blobs: BlobStore,
): Promise<Notice[]> {
  const file = changed.some(({ path }) => path === CONFIG_FILE) && head.find(({ path }) => path === CONFIG_FILE);
  if (!file || file.isLink || file.size > LIMITS.fileBytes) return [];
  const text = new TextDecoder().decode((await blobs.load([file.sha])).get(file.sha));
  const { notices } = await parseConfig(text, CONFIG_FILE);
  return notices.map((notice) => ({ ...notice, message: `Once this is merged: ${notice.message}` }));
}

function withNotices(report: Report, notices: readonly Notice[]): Report {
  return { ...report, notices: [...notices, ...report.notices] };
}

/** The analysis takes a file that GitHub failed to serve for an unreadable one. Such a report must not be posted. */
async function analyse(job: AnalysisJob, blobs: BlobStore, session: Session): Promise<Report> {
  const failures: unknown[] = [];
  const loadBlobs = async (shas: readonly string[]) => {
    try {
      if (failures.length > 0) throw failures[0];
      return await blobs.load(shas);
    } catch (error) {
      failures.push(error);
      throw error;
    }
  };
  session.signal?.throwIfAborted();
  const [result] = await Promise.allSettled([session.analyse(job, loadBlobs)]);
  session.signal?.throwIfAborted();
  if (failures.length > 0) throw failures[0];
  if (result.status === "fulfilled") return result.value;
  const cause: unknown = result.reason;
  throw new ReviewCrash(cause instanceof Error ? cause.message : String(cause), { cause });
}
