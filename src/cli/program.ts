import { Command, Option } from "commander";
import { FORMATS } from "../output/formats.ts";
import { packageVersion } from "../package-root.ts";
import { EXAMPLES } from "./examples.ts";
import type { ExitCode } from "./exit-code.ts";
import { tell } from "./terminal.ts";

/** Every command's code is imported only when it runs, so that start-up stays short. */
export function buildProgram(): Command {
  const program = new Command("helmproof")
    .description("Finds the Helm value or Kubernetes field that will break `terraform apply`, and a fix for it.")
    .version(packageVersion())
    .addHelpText("after", EXAMPLES.helmproof)
    .configureOutput({ outputError: (message) => tell(message.replace(/^error: /, "").replace("\n(", " (")) })
    .exitOverride();
  addLocalCommands(program);
  addGitHubCommands(program);
  return program;
}

function addLocalCommands(program: Command): void {
  const paths = ["[path...]", "folders or files to look in (default: the current folder)"] as const;
  const address = ["<address>", "a resource's address, such as module.dns.helm_release.this"] as const;

  withInputOptions(command(program, "check", "check every release and manifest, and suggest fixes"))
    .argument(...paths)
    .addOption(formatOption(Object.keys(FORMATS)))
    .option("--base <ref>", "report only what is new since this git revision")
    .option("--fix", "write the verified fixes")
    .action(async (paths, options) => exit((await import("./commands/check.ts")).check(paths, options)));

  withInputOptions(command(program, "diff", "show what a change does to the objects in the cluster"))
    .argument(...paths)
    .addOption(formatOption(["text", "json"]))
    .option("--base <ref>", "the git revision to compare the working tree with", "HEAD")
    .action(async (paths, options) => exit((await import("./commands/diff.ts")).diff(paths, options)));

  withInputOptions(command(program, "values", "print the values that Helm will get, each with its type and source"))
    .argument(...address)
    .argument(...paths)
    .addOption(formatOption(["text", "json"]))
    .action(async (name, paths, options) => exit((await import("./commands/inspect.ts")).values(name, paths, options)));

  withInputOptions(command(program, "render", "print the Kubernetes objects of a release or manifest"))
    .argument(...address)
    .argument(...paths)
    .action(async (name, paths, options) => exit((await import("./commands/inspect.ts")).render(name, paths, options)));

  command(program, "explain", "print a rule's page, or list the rules")
    .argument("[rule]", "a rule's name, as a finding gives it")
    .action(async (rule) => exit((await import("./commands/explain.ts")).explain(rule)));
}

function addGitHubCommands(program: Command): void {
  withSourceOptions(command(program, "review", "review a pull request on GitHub, with the token in GITHUB_TOKEN"))
    .argument("<pull-request>", "OWNER/REPO#NUMBER")
    .option("--dry-run", "print the review, and post nothing")
    .action(async (name, options) => exit((await import("./commands/review.ts")).review(name, options)));

  command(program, "serve", "run the GitHub App").action(async () => {
    await (await import("../server/serve.ts")).serve();
    // All work is done or handed back, but a library may still hold a timer.
    process.exit();
  });

  command(program, "setup", "register a GitHub App, and write its settings to .env").action(async () =>
    (await import("../server/setup.ts")).setup(),
  );

  command(program, "doctor", "check the App's settings and permissions, helm and Redis").action(async () =>
    exit((await import("./commands/doctor.ts")).doctor()),
  );
}

function command(program: Command, name: keyof typeof EXAMPLES, description: string): Command {
  return program.command(name).description(description).addHelpText("after", EXAMPLES[name]);
}

function withInputOptions(target: Command): Command {
  const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];
  return withSourceOptions(target)
    .option("--var-file <file>", "a tfvars file, as in Terraform; may be repeated", collect)
    .option("--var <name=value>", "a variable's value, as in Terraform; may be repeated", collect)
    .addOption(
      new Option(
        "--plan <file>",
        "take unknown values and the deployed state from the output of `terraform show -json`",
      )
        .conflicts("var")
        .implies({ base: undefined }),
    );
}

function withSourceOptions(target: Command): Command {
  return target
    .option("--charts <dir>", "look for charts in <dir>/<chart>-<version>/ first")
    .option("--offline", "fetch no chart, module or helm");
}

function formatOption(names: readonly string[]): Option {
  return new Option("--format <name>", "how to print the result").choices(names).default("text");
}

async function exit(code: ExitCode | Promise<ExitCode>): Promise<void> {
  process.exitCode = await code;
}
