import { spawnSync } from "node:child_process";

interface GitOptions {
  readonly input?: string;
  readonly settings?: Readonly<Record<string, string>>;
  readonly env?: Readonly<Record<string, string>>;
}

/** Reading a repository must not start the programs that its configuration names. */
const NO_PROGRAMS = { "core.fsmonitor": "", "core.hooksPath": "/dev/null" };

/** git's output. Throws git's own complaint if it fails. */
export function git(root: string, args: readonly string[], options: GitOptions = {}): Buffer {
  const result = run(root, args, options);
  if (result.status === 0) return result.stdout;
  throw failure(args, result.stderr);
}

/** For questions that git answers with "no" by exiting with 1. */
export function askGit(root: string, args: readonly string[]): string | undefined {
  const { status, stdout, stderr } = run(root, args, {});
  if (status === 0) return stdout.toString().trim();
  if (status === 1) return undefined;
  throw failure(args, stderr);
}

/** The fields of output that was asked for with `-z`. */
export function fieldsOf(output: Buffer | string): string[] {
  return output.toString().split("\0").filter(Boolean);
}

function failure([command]: readonly string[], stderr: Buffer): Error {
  const complaint = stderr.toString().trim();
  return new Error(`git ${command} failed: ${/^fatal: (.*)/m.exec(complaint)?.[1] ?? complaint}`);
}

function run(root: string, args: readonly string[], { input, settings, env }: GitOptions) {
  // Unlike `-c`, the environment can carry a setting with "=" in its name.
  const first = Number(process.env.GIT_CONFIG_COUNT ?? 0);
  const pairs = Object.entries({ ...NO_PROGRAMS, ...settings });
  const configuration = pairs.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${first + index}`, key],
    [`GIT_CONFIG_VALUE_${first + index}`, value],
  ]);
  const result = spawnSync("git", args, {
    cwd: root,
    input,
    maxBuffer: Number.POSITIVE_INFINITY,
    env: {
      ...process.env,
      ...Object.fromEntries(configuration),
      GIT_CONFIG_COUNT: String(first + pairs.length),
      // A partial clone would otherwise fetch what it lacks.
      GIT_ALLOW_PROTOCOL: "none",
      ...env,
    },
  });
  if (result.error && result.status === null) throw new Error(`git could not be run: ${result.error.message}`);
  return result;
}
