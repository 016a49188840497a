import { expect, test } from "vitest";
import { pullEvent } from "../../stand-in/events.ts";
import { completedCheck } from "../support/releases.ts";
import { scene } from "../support/running-app.ts";

test.each([
  { allowed: true, isPrivate: true, moduleOwner: "acme", sendsToken: true },
  { allowed: true, isPrivate: true, moduleOwner: "other", sendsToken: false },
  { allowed: true, isPrivate: false, moduleOwner: "acme", sendsToken: false },
  { allowed: false, isPrivate: true, moduleOwner: "acme", sendsToken: false },
])("%o", async ({ allowed, isPrivate, moduleOwner, sendsToken }) => {
  const { github, startServer, deliver, inFront } = await scene();
  const readOnlyTokens: string[] = [];
  github.onExchange = ({ requestBody, responseBody }) => {
    const isReadOnly = JSON.stringify(requestBody) === '{"permissions":{"contents":"read"}}';
    if (isReadOnly) readOnlyTokens.push((responseBody as { token: string }).token);
  };
  // The stand-in speaks no git, so this lies in front of it, and notes with what login git is asked.
  const logins = new Set<string>();
  const host = await inFront(({ url, headers }, response) => {
    if (!url?.includes(".git/")) return false;
    logins.add(atob(headers.authorization?.replace("Basic ", "") ?? ""));
    return response.writeHead(404).end();
  });
  const online = { GHE_HOST: host, HELMPROOF_OFFLINE: "false", HELMPROOF_ALLOWED_HOSTS: host };
  await startServer({ ...online, HELMPROOF_PRIVATE_MODULES: String(allowed) });

  const repository = github.createRepository("acme/infra");
  repository.isPrivate = isPrivate;
  const source = `git::http://${host}/${moduleOwner}/modules.git`;
  const pull = repository.openPull({ "main.tf": `module "shared" {\n  source = "${source}"\n}\n` });
  await deliver(pullEvent(pull, "opened"));
  await completedCheck(pull);
  expect([...logins]).toEqual([sendsToken ? `x-access-token:${readOnlyTokens[0]}` : ""]);
});
