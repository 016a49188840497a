import { diffCommits, type FileDiff, rowsBetween, shiftOf } from "./diff.ts";
import { type Commit, type Files, history, mergeBase } from "./git.ts";
import { type CheckRun, nextId, Refusal, type Review, type ReviewComment } from "./records.ts";
import type { Repository } from "./repository.ts";

export const LISTED_FILES = 3000;
const BODY_CHARACTERS = 65_536;
const SUGGESTION = /^(`{3,})suggestion\n(.*?)^\1$/ms;

export interface PullOptions {
  readonly base?: string;
  readonly draft?: boolean;
  /** The head lies in a repository that the App cannot read. */
  readonly fork?: boolean;
}

export interface ReviewInput {
  readonly commit_id?: string;
  readonly event?: string;
  readonly body?: string;
  readonly comments?: readonly CommentInput[];
}

interface CommentInput {
  readonly path: string;
  readonly body: string;
  readonly line?: number;
  readonly side?: string;
  readonly start_line?: number;
}

export class Pull {
  readonly id = nextId();
  readonly repository: Repository;
  readonly number: number;
  readonly isFork: boolean;
  readonly reviews: Review[] = [];
  readonly comments: ReviewComment[] = [];
  baseRef: string;
  isDraft: boolean;
  isOpen = true;
  updatedAt = new Date();
  head: Commit;
  /** The head before the last push. */
  previousHead: Commit;
  #diff: { key: string; files: FileDiff[] } | undefined;

  constructor(repository: Repository, number: number, files: Files, options: PullOptions) {
    this.repository = repository;
    this.number = number;
    this.isFork = options.fork ?? false;
    this.isDraft = options.draft ?? false;
    this.baseRef = options.base ?? "main";
    this.previousHead = this.base;
    this.head = repository.git.commit(this.base, files);
  }

  get base(): Commit {
    return this.repository.resolve(this.baseRef);
  }

  /** Against the merge base. */
  get diff(): FileDiff[] {
    const key = `${this.base.sha}...${this.head.sha}`;
    if (this.#diff?.key !== key) this.#diff = { key, files: this.#diffUpTo(this.head) };
    return this.#diff.files;
  }

  /** The runs on the current head, oldest first. */
  get checks(): CheckRun[] {
    return this.repository.checksOf(this.head);
  }

  push(files: Files): Commit {
    return this.#moveHead(this.head, files);
  }

  /** Replaces the branch with one commit on the tip of its base. */
  forcePush(files: Files): Commit {
    return this.#moveHead(this.base, files);
  }

  read(path: string): string | undefined {
    return this.repository.git.read(this.head, path)?.toString();
  }

  /** One bad comment fails the whole review. */
  review(login: string, input: ReviewInput): Review {
    const commit = history(this.head).find(({ sha }) => sha === (input.commit_id ?? this.head.sha));
    if (!commit) throw new Refusal(422, "The commit is not part of the pull request");
    if (!input.event || !input.body) throw new Refusal(422, "A review needs an event and a body, or nobody sees it");
    const review = { id: nextId(), login, body: checkedBody(input.body), commit };
    const diff = (commit === this.head ? this.diff : this.#diffUpTo(commit)).slice(0, LISTED_FILES);
    const comments = (input.comments ?? []).map((comment) => placed(comment, review, diff));
    this.reviews.push(review);
    this.comments.push(...comments);
    return review;
  }

  /** The comment's lines in the current head, or undefined if it is outdated. */
  placeOf({ commit, path, firstLine, lastLine }: ReviewComment): { first: number; last: number } | undefined {
    const [before, now] = [this.repository.git.read(commit, path)?.toString() ?? "", this.read(path) ?? ""];
    const shift = before === now ? 0 : shiftOf(before, now, firstLine, lastLine);
    return shift === undefined ? undefined : { first: firstLine + shift, last: lastLine + shift };
  }

  /** Commits every open suggestion as one batch, and resolves its thread. Throws where GitHub's page would refuse. */
  commitSuggestions(): number {
    const offers = this.comments.flatMap((comment) => {
      const [place, text] = [this.placeOf(comment), suggestionIn(comment.body)];
      return place && text !== undefined && !comment.isResolved ? [{ comment, text, ...place }] : [];
    });
    const files = new Map<string, string>();
    const taken = new Map<string, number>();
    for (const { comment, text, first, last } of offers.sort((a, b) => b.last - a.last)) {
      const { path } = comment;
      const file = this.diff.find((one) => one.path === path);
      if (last >= (taken.get(path) ?? Number.POSITIVE_INFINITY)) throw new Error(`Suggestions overlap in ${path}`);
      if (file && rowsBetween(file, first, last)?.some((row) => row.startsWith("-"))) {
        throw new Error(`The suggestion at ${path}:${first} spans a deleted line`);
      }
      const before = files.get(path) ?? this.read(path) ?? "";
      const lines = before.split(/(?<=\n)/);
      lines.splice(first - 1, last - first + 1, before.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text);
      if (lines.join("") === before) throw new Error(`The suggestion at ${path}:${first} changes nothing`);
      files.set(path, lines.join(""));
      taken.set(path, first);
      comment.isResolved = true;
    }
    if (offers.length > 0) this.push(Object.fromEntries(files));
    return offers.length;
  }

  #moveHead(parent: Commit, files: Files): Commit {
    this.previousHead = this.head;
    this.head = this.repository.git.commit(parent, files);
    this.updatedAt = new Date();
    return this.head;
  }

  #diffUpTo(commit: Commit): FileDiff[] {
    return diffCommits(this.repository.git, mergeBase(this.base, commit), commit);
  }
}

/** The text that a comment suggests, with a line break after each line. */
export function suggestionIn(body: string): string | undefined {
  return SUGGESTION.exec(body)?.[2];
}

export function checkedBody(body: string): string {
  if (body.length > BODY_CHARACTERS) throw new Refusal(422, "Body is too long (maximum is 65536 characters)");
  return body;
}

function placed(input: CommentInput, { id, login, commit }: Review, diff: readonly FileDiff[]): ReviewComment {
  const { path, body, line: lastLine = 0, side = "RIGHT", start_line } = input;
  const firstLine = start_line ?? lastLine;
  const file = diff.find((one) => one.path === path);
  if (!file || side !== "RIGHT" || (start_line ?? 0) >= lastLine || !rowsBetween(file, firstLine, lastLine)) {
    throw new Refusal(422, "Line could not be resolved");
  }
  const state = { isResolved: false, isMinimized: false };
  return { id: nextId(), reviewId: id, login, commit, path, firstLine, lastLine, body: checkedBody(body), ...state };
}
