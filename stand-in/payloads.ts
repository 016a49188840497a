import { type FileDiff, patchText } from "./diff.ts";
import type { Commit } from "./git.ts";
import type { Pull } from "./pull.ts";
import { APP, type CheckRun, type Installation, type Review, type ReviewComment } from "./records.ts";
import { DEFAULT_BRANCH, type Repository } from "./repository.ts";

// The shapes of GitHub's answers. Fields that a review never reads are there because the API's description demands them.

const WEB = "https://github.example";
const TIMES = { created_at: "2025-01-01T00:00:00Z", updated_at: "2025-01-01T00:00:00Z" };

export const PERMISSIONS = {
  metadata: "read",
  contents: "read",
  pull_requests: "write",
  checks: "write",
  merge_queues: "read",
};
const EVENTS = ["pull_request", "check_run", "check_suite", "merge_group"];

function all<T>(names: string, value: T): Record<string, T> {
  return Object.fromEntries(names.split(/\s+/).map((name) => [name, value]));
}

function urls(names: string): Record<string, string> {
  return all(`url ${names.replace(/\S+/g, "$&_url")}`, WEB);
}

function links(names: string) {
  return { _links: all(names, { href: WEB }) };
}

const USER = {
  ...urls("avatar html followers following gists starred subscriptions organizations repos events received_events"),
  gravatar_id: "",
  site_admin: false,
};

const REPOSITORY = {
  ...urls(`archive assignees blobs branches collaborators comments commits compare contents contributors deployments
    downloads events forks git_commits git_refs git_tags hooks issue_comment issue_events issues keys labels languages
    merges milestones notifications pulls releases stargazers statuses subscribers subscription tags teams trees clone
    git ssh svn`),
  ...all("description homepage language license mirror_url", null),
  ...all("fork archived disabled has_downloads has_issues has_projects has_wiki has_pages has_discussions", false),
  ...all("forks forks_count size stargazers_count watchers watchers_count network_count subscribers_count", 0),
  ...TIMES,
  pushed_at: TIMES.updated_at,
  default_branch: DEFAULT_BRANCH,
};

export function userJson(login: string, type = login.endsWith("[bot]") ? "Bot" : "User") {
  return { ...USER, login, type, id: login.length, node_id: `U_${login}` };
}

export function profileJson(login: string) {
  const counts = all("public_repos public_gists followers following", 0);
  return { ...userJson(login), ...all("name company blog location email hireable bio", null), ...counts, ...TIMES };
}

export function appJson() {
  const identity = { ...APP, node_id: "A_1", name: APP.slug, description: null, owner: userJson("operator") };
  return { ...identity, ...TIMES, external_url: WEB, html_url: WEB, permissions: PERMISSIONS, events: EVENTS };
}

export function installationJson({ id, owner }: Installation) {
  return {
    ...all("access_tokens_url repositories_url html_url", WEB),
    ...all("single_file_name suspended_by suspended_at", null),
    ...TIMES,
    id,
    account: { ...userJson(owner, "Organization"), ...TIMES, name: owner, slug: owner },
    app_id: APP.id,
    app_slug: APP.slug,
    target_id: id,
    target_type: "Organization",
    repository_selection: "all",
    permissions: PERMISSIONS,
    events: EVENTS,
  };
}

export function repositoryJson(repository: Repository, owner = repository.owner) {
  const { id, name, isPrivate } = repository;
  const names = { id, node_id: `R_${id}`, name, full_name: `${owner}/${name}`, html_url: `${WEB}/${owner}/${name}` };
  // GitHub counts pull requests as issues.
  const counts = all("open_issues open_issues_count", repository.pulls.filter(({ isOpen }) => isOpen).length);
  return { ...REPOSITORY, ...names, ...counts, owner: userJson(owner, "Organization"), private: isPrivate };
}

export function pullJson(pull: Pull) {
  const { repository, number } = pull;
  const side = (owner: string, ref: string, { sha }: Commit) => {
    return { label: `${owner}:${ref}`, ref, sha, user: userJson(owner), repo: repositoryJson(repository, owner) };
  };
  return {
    ...urls("html diff patch issue commits review_comments review_comment comments statuses"),
    ...links("self html issue comments review_comments review_comment commits statuses"),
    ...all("body milestone closed_at merged_at merge_commit_sha assignee auto_merge mergeable merged_by", null),
    ...all("locked merged maintainer_can_modify", false),
    ...all("comments commits additions deletions", 0),
    id: pull.id,
    node_id: `PR_${pull.id}`,
    number,
    state: pull.isOpen ? "open" : "closed",
    draft: pull.isDraft,
    title: "Change the platform",
    user: userJson("author"),
    labels: [],
    author_association: "MEMBER",
    mergeable_state: "unknown",
    created_at: TIMES.created_at,
    updated_at: pull.updatedAt.toISOString(),
    head: side(pull.isFork ? "contributor" : repository.owner, `change-${number}`, pull.head),
    base: side(repository.owner, pull.baseRef, pull.base),
    review_comments: pull.comments.length,
    changed_files: pull.diff.length,
  };
}

export function fileJson(file: FileDiff) {
  const rows = file.hunks.flatMap(({ lines }) => lines);
  const count = (sign: string): number => rows.filter((row) => row.startsWith(sign)).length;
  return {
    ...all("blob_url raw_url contents_url", WEB),
    filename: file.path,
    previous_filename: file.previousPath,
    status: file.status,
    sha: file.sha,
    patch: patchText(file),
    additions: count("+"),
    deletions: count("-"),
    changes: count("+") + count("-"),
  };
}

export function commitJson({ sha, parent }: Commit) {
  const details = {
    url: WEB,
    author: null,
    committer: null,
    message: "Change",
    comment_count: 0,
    tree: { sha, url: WEB },
  };
  const parents = parent ? [{ sha: parent.sha, url: WEB }] : [];
  return {
    ...urls("html comments"),
    sha,
    node_id: `C_${sha}`,
    commit: details,
    author: null,
    committer: null,
    parents,
  };
}

export function comparisonJson(base: Commit, mergeBase: Commit, files: readonly FileDiff[]) {
  return {
    ...urls("html permalink diff patch"),
    ...all("ahead_by behind_by total_commits", 0),
    status: base === mergeBase ? "ahead" : "diverged",
    base_commit: commitJson(base),
    merge_base_commit: commitJson(mergeBase),
    commits: [],
    files: files.map(fileJson),
  };
}

export function blobJson(sha: string, bytes: Buffer) {
  return {
    sha,
    node_id: `B_${sha}`,
    url: WEB,
    size: bytes.length,
    encoding: "base64",
    content: bytes.toString("base64"),
  };
}

export function contentJson(path: string, sha: string, bytes: Buffer) {
  const { url, size, ...blob } = blobJson(sha, bytes);
  const { encoding, content } = size > 2 ** 20 ? { encoding: "none", content: "" } : blob;
  const addresses = { url, ...all("git_url html_url download_url", WEB), _links: all("git html self", WEB) };
  return { ...addresses, type: "file", path, name: path.split("/").at(-1), sha, size, encoding, content };
}

export function refJson(branch: string, { sha }: Commit) {
  return { ref: `refs/heads/${branch}`, node_id: `REF_${sha}`, url: WEB, object: { type: "commit", sha, url: WEB } };
}

export function reviewJson({ id, login, body, commit }: Review) {
  return {
    ...all("html_url pull_request_url", WEB),
    ...links("html pull_request"),
    id,
    node_id: `PRR_${id}`,
    user: userJson(login),
    body,
    state: "COMMENTED",
    commit_id: commit.sha,
    author_association: "NONE",
  };
}

export function commentNodeId({ id }: ReviewComment): string {
  return `PRRC_${id}`;
}

export function commentJson(comment: ReviewComment, pull: Pull) {
  const { id, login, body, path, commit, reviewId, lastLine } = comment;
  const place = pull.placeOf(comment);
  return {
    ...urls("html pull_request"),
    ...links("self html pull_request"),
    ...TIMES,
    id,
    node_id: commentNodeId(comment),
    pull_request_review_id: reviewId,
    user: userJson(login),
    author_association: "NONE",
    body,
    path,
    diff_hunk: "",
    commit_id: place ? pull.head.sha : commit.sha,
    original_commit_id: commit.sha,
    side: "RIGHT",
    original_line: lastLine,
    line: place?.last,
    start_line: place && place.first < place.last ? place.first : null,
  };
}

export function checkRunJson(run: CheckRun) {
  const { id, name, status, conclusion, title, summary, text } = run;
  return {
    ...urls("html details"),
    id,
    node_id: `CR_${id}`,
    name,
    status,
    conclusion,
    head_sha: run.headSha,
    external_id: run.externalId,
    started_at: TIMES.created_at,
    completed_at: status === "completed" ? TIMES.updated_at : null,
    output: { title, summary, text, annotations_count: run.annotations.length, annotations_url: WEB },
    check_suite: { id },
    app: appJson(),
    pull_requests: [],
  };
}
