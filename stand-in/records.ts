import type { Commit } from "./git.ts";

export const APP = { id: 1, slug: "helmproof" } as const;
export const APP_LOGIN = `${APP.slug}[bot]`;

let lastId = 100;

export function nextId(): number {
  return ++lastId;
}

/** An answer other than success. */
export class Refusal extends Error {
  readonly status: number;
  readonly headers: Readonly<Record<string, string>>;

  constructor(status: number, message: string, headers: Readonly<Record<string, string>> = {}) {
    super(message);
    this.status = status;
    this.headers = headers;
  }
}

export function found<T>(value: T | undefined): T {
  if (value === undefined) throw new Refusal(404, "Not Found");
  return value;
}

/** Whoever a token stands for. */
export interface Actor {
  readonly login: string;
  readonly canWrite: boolean;
  /** An installation's token reaches only its owner's repositories, and only it can write check runs. */
  readonly installation?: Installation;
}

export interface Installation {
  readonly id: number;
  readonly owner: string;
}

export interface Review {
  readonly id: number;
  readonly login: string;
  readonly body: string;
  readonly commit: Commit;
}

export interface ReviewComment {
  readonly id: number;
  readonly reviewId: number;
  readonly login: string;
  readonly commit: Commit;
  readonly path: string;
  /** The lines in `commit`. `Pull.placeOf` says where they are now. */
  readonly firstLine: number;
  readonly lastLine: number;
  body: string;
  isResolved: boolean;
  isMinimized: boolean;
}

export interface Annotation {
  readonly path: string;
  readonly start_line: number;
  readonly end_line: number;
  readonly annotation_level: string;
  readonly title?: string;
  readonly message: string;
}

export interface CheckRun {
  readonly id: number;
  readonly name: string;
  readonly headSha: string;
  readonly annotations: Annotation[];
  externalId: string;
  status: string;
  conclusion: string | null;
  title: string | null;
  summary: string | null;
  text: string | null;
}

export interface MergeGroup {
  readonly ref: string;
  readonly head: Commit;
  readonly base: Commit;
}
