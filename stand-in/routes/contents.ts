import { archive } from "../archive.ts";
import { diffCommits } from "../diff.ts";
import { history, mergeBase } from "../git.ts";
import { blobJson, commitJson, comparisonJson, contentJson, refJson, repositoryJson } from "../payloads.ts";
import { found } from "../records.ts";
import { DEFAULT_BRANCH } from "../repository.ts";
import { ok, page, type Routes, repositoryOf } from "./route.ts";

const COMPARED_FILES = 300;

export const CONTENT_ROUTES: Routes = {
  "GET /repos/{owner}/{repo}": (request) => ok(repositoryJson(repositoryOf(request))),

  "GET /repos/{owner}/{repo}/commits": (request) => {
    const tip = repositoryOf(request).resolve(request.url.searchParams.get("sha") ?? DEFAULT_BRANCH);
    return page(request, history(tip), commitJson);
  },

  "GET /repos/{owner}/{repo}/commits/{ref}": (request) =>
    ok(commitJson(repositoryOf(request).resolve(request.parameters.ref ?? ""))),

  "GET /repos/{owner}/{repo}/compare/{basehead}": (request) => {
    const repository = repositoryOf(request);
    const [from = "", to = ""] = request.parameters.basehead?.split("...") ?? [];
    const [base, head] = [repository.resolve(from), repository.resolve(to)];
    const common = mergeBase(base, head);
    return ok(comparisonJson(base, common, diffCommits(repository.git, common, head).slice(0, COMPARED_FILES)));
  },

  "GET /repos/{owner}/{repo}/git/trees/{tree_sha}": (request) => {
    const { git, treeLimit } = repositoryOf(request);
    const { tree_sha = "" } = request.parameters;
    const entries = git.list(found(git.tree(tree_sha)), request.url.searchParams.has("recursive"));
    const tree = entries.slice(0, treeLimit).map(([path, entry]) => {
      if (entry.mode === "160000") return { path, ...entry, type: "commit" };
      const kind = entry.mode === "040000" ? { type: "tree" } : { type: "blob", size: git.bytes(entry).length };
      return { path, ...entry, ...kind };
    });
    return ok({ sha: tree_sha, truncated: entries.length > treeLimit, tree });
  },

  "GET /repos/{owner}/{repo}/git/blobs/{file_sha}": (request) => {
    const { file_sha = "" } = request.parameters;
    return ok(blobJson(file_sha, found(repositoryOf(request).git.blobs.get(file_sha))));
  },

  "GET /repos/{owner}/{repo}/git/matching-refs/{ref}": (request) => {
    const branches = [...repositoryOf(request).branches];
    const matching = branches.filter(([name]) => `heads/${name}`.startsWith(request.parameters.ref ?? ""));
    return ok(matching.map(([name, commit]) => refJson(name, commit)));
  },

  "GET /repos/{owner}/{repo}/contents/{path}": (request) => {
    const repository = repositoryOf(request);
    const { path = "" } = request.parameters;
    const entry = found(repository.resolve(request.url.searchParams.get("ref") ?? DEFAULT_BRANCH).files.get(path));
    return ok(contentJson(path, entry.sha, repository.git.bytes(entry)));
  },

  "GET /repos/{owner}/{repo}/tarball/{ref}": (request) => {
    const repository = repositoryOf(request);
    const { sha } = repository.resolve(request.parameters.ref ?? "");
    return { status: 302, headers: { location: `${request.url.origin}/codeload/${repository.fullName}/${sha}` } };
  },

  "GET /codeload/{owner}/{repo}/{ref}": ({ github, parameters: { owner, repo, ref = "" } }) => {
    const repository = found(github.repositories.get(`${owner}/${repo}`));
    return ok(archive(repository.git, repository.resolve(ref), `${owner}-${repo}-${ref.slice(0, 7)}`));
  },
};
