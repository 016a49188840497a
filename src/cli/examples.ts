/** What `--help` prints last, for the program and for each command. */
export const EXAMPLES = {
  helmproof: `
Examples:
  helmproof check                      check everything below this folder
  helmproof check --fix                and write the fixes
  helmproof diff --base origin/main    what this branch does to the cluster
  helmproof check --help               more about one command`,
  check: `
Examples:
  helmproof check envs/prod --var-file envs/prod/eu.tfvars
  helmproof check --base origin/main --fix
  terraform show -json tfplan > plan.json && helmproof check --plan plan.json
  helmproof check --format sarif > helmproof.sarif

Exits with 0 if there is no error, 1 if there is one, and 2 if it could not run.
Settings are read from .github/helmproof.yml.`,
  diff: `
Examples:
  helmproof diff                       the changes that are not committed yet
  helmproof diff --base origin/main    the whole branch`,
  values: `
Examples:
  helmproof values helm_release.ingress
  helmproof values 'module.addons.helm_release.this["dns"]' envs/prod`,
  render: `
Example:
  helmproof render helm_release.ingress > ingress.yaml`,
  explain: `
Example:
  helmproof explain set-type-coercion`,
  review: `
Example:
  GITHUB_TOKEN=$(gh auth token) helmproof review 'acme/infra#42' --dry-run`,
  serve: `
Settings come from the environment and from .env: APP_ID, PRIVATE_KEY and WEBHOOK_SECRET at least.

Example:
  PORT=8080 helmproof serve`,
  setup: `
Example:
  HELMPROOF_PUBLIC_URL=https://helmproof.example.com PORT=8080 helmproof setup`,
  doctor: `
Reads the same settings as serve, and exits with 1 if there is a problem.

Example:
  helmproof doctor && helmproof serve`,
} as const;
