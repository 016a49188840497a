import { commentJson, fileJson, pullJson, reviewJson } from "../payloads.ts";
import { checkedBody, LISTED_FILES } from "../pull.ts";
import { found, Refusal } from "../records.ts";
import { ok, page, pullOf, type Routes, repositoryOf, writerOf } from "./route.ts";

export const PULL_ROUTES: Routes = {
  "GET /repos/{owner}/{repo}/pulls": (request) => {
    const open = repositoryOf(request).pulls.filter(({ isOpen }) => isOpen);
    const query = request.url.searchParams;
    if (query.get("sort") === "updated") open.sort((a, b) => a.updatedAt.getTime() - b.updatedAt.getTime());
    const direction = query.get("direction") ?? (query.get("sort") === "updated" ? "asc" : "desc");
    return page(request, direction === "desc" ? open.reverse() : open, pullJson);
  },

  "GET /repos/{owner}/{repo}/pulls/{pull_number}": (request) => ok(pullJson(pullOf(request))),

  "GET /repos/{owner}/{repo}/pulls/{pull_number}/files": (request) =>
    page(request, pullOf(request).diff.slice(0, LISTED_FILES), fileJson),

  "GET /repos/{owner}/{repo}/pulls/{pull_number}/reviews": (request) =>
    page(request, pullOf(request).reviews, reviewJson),

  "POST /repos/{owner}/{repo}/pulls/{pull_number}/reviews": (request) =>
    ok(reviewJson(pullOf(request).review(writerOf(request).login, request.body))),

  "GET /repos/{owner}/{repo}/pulls/{pull_number}/comments": (request) => {
    const pull = pullOf(request);
    return page(request, pull.comments, (comment) => commentJson(comment, pull));
  },

  "PATCH /repos/{owner}/{repo}/pulls/comments/{comment_id}": (request) => {
    const isMeant = ({ id }: { id: number }): boolean => id === Number(request.parameters.comment_id);
    const pull = found(repositoryOf(request).pulls.find(({ comments }) => comments.some(isMeant)));
    const comment = found(pull.comments.find(isMeant));
    const { body }: { body?: string } = request.body;
    if (comment.login !== writerOf(request).login) throw new Refusal(403, "Resource not accessible by integration");
    if (!body) throw new Refusal(422, "Body is missing");
    comment.body = checkedBody(body);
    return ok(commentJson(comment, pull));
  },
};
