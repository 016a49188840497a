import { execFileSync, spawn } from "node:child_process";
import { mkdirSync } from "node:fs";
import type { RequestListener } from "node:http";
import { buffer } from "node:stream/consumers";
import { writeFiles } from "./setup.ts";

const ENV = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1" };

export function gitRepository(folder: string) {
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
  const git = (...args: string[]) =>
    execFileSync("git", [...identity, ...args], { cwd: folder, env: ENV, encoding: "utf8", stdio: "pipe" }).trim();
  mkdirSync(folder, { recursive: true });
  git("init", "--initial-branch=main");
  const commit = (files: Record<string, string>) => {
    writeFiles(folder, files);
    git("add", "--all");
    git("commit", "--message=change");
    return git("rev-parse", "HEAD");
  };
  return { folder, git, commit };
}

/** Git's own HTTP server, for the repositories below a folder. */
export function gitBackend(root: string): RequestListener {
  return async (request, response) => {
    const [path, query = ""] = (request.url ?? "").split("?");
    const place = { GIT_PROJECT_ROOT: root, GIT_HTTP_EXPORT_ALL: "1", PATH_INFO: path, QUERY_STRING: query };
    const env = { ...ENV, ...place, REQUEST_METHOD: request.method, CONTENT_TYPE: request.headers["content-type"] };
    const backend = spawn("git", ["http-backend"], { env, stdio: ["pipe", "pipe", "ignore"] });
    request.pipe(backend.stdin).on("error", () => undefined);
    const output = await buffer(backend.stdout);
    const split = output.indexOf("\r\n\r\n");
    const status = /^Status: (\d+)/m.exec(output.toString("latin1", 0, split))?.[1] ?? 200;
    response.writeHead(Number(status)).end(output.subarray(split + 4));
  };
}
