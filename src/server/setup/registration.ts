import { randomUUID } from "node:crypto";
import { createServer, type IncomingMessage, type Server } from "node:http";
import { Octokit } from "@octokit/rest";
import { messageOf } from "../../errors.ts";
import { type Fetch, type GitHubAddress, SILENT_LOG } from "../../github/api/connection.ts";

export interface Keys {
  readonly id: number;
  readonly pem: string;
  readonly webhook_secret: string | null;
}

interface Registration extends GitHubAddress {
  readonly manifest: object;
  readonly webhookUrl: string;
  readonly organisation: string | undefined;
  readonly fetch: Fetch;
  save(keys: Keys): void;
}

/** GitHub's manifest flow: a form posts the manifest, and the browser returns with a code for the keys. Then it closes. */
export function registrationServer(registration: Registration): Server {
  // Another site cannot know this path, and so cannot send the browser here with the code of its own App.
  const returnPath = `/registered/${randomUUID()}`;
  const server = createServer(async (request, response) => {
    const [path, query] = (request.url ?? "").split("?");
    const code = new URLSearchParams(query).get("code");
    if (path !== returnPath || !code) {
      const page = formPage(registration, originOf(request) + returnPath);
      response.writeHead(200, { "content-type": "text/html; charset=utf-8" }).end(page);
      return;
    }
    try {
      const app = await redeem(code, registration);
      registration.save(app);
      response
        .writeHead(302, { location: `${app.html_url}/installations/new` })
        .end(() => server.close().closeAllConnections());
    } catch (error) {
      response
        .writeHead(500, { "content-type": "text/plain; charset=utf-8" })
        .end(`The App's keys were not saved: ${messageOf(error)}\nLoad this page again to retry.\n`);
    }
  });
  return server;
}

async function redeem(code: string, { apiUrl, fetch }: Registration): Promise<Keys & { readonly html_url: string }> {
  // The default logger would print a failed request's URL, and the code in it is as good as the keys.
  const octokit = new Octokit({ baseUrl: apiUrl, userAgent: "helmproof", request: { fetch }, log: SILENT_LOG });
  return (await octokit.request("POST /app-manifests/{code}/conversions", { code })).data;
}

/** Where the browser finds this server, also through a forwarded port. */
function originOf({ headers }: IncomingMessage): string {
  const first = (name: string): string | undefined => headers[name]?.toString().split(",")[0];
  return `${first("x-forwarded-proto") ?? "http"}://${first("x-forwarded-host") ?? headers.host}`;
}

function formPage({ webUrl, organisation, manifest, webhookUrl }: Registration, returnUrl: string): string {
  const action = `${webUrl}${organisation ? `/organizations/${encodeURIComponent(organisation)}` : ""}/settings/apps/new`;
  const whole = JSON.stringify({ hook_attributes: { url: webhookUrl }, ...manifest, redirect_url: returnUrl });
  return `<!doctype html>
<html lang="en">
<title>Register helmproof</title>
<h1>Register helmproof</h1>
<p>GitHub will send the App's webhooks to ${escaped(new URL(webhookUrl).host)}.</p>
<form action="${escaped(action)}" method="post">
  <button name="manifest" value="${escaped(whole)}">Register the App at ${escaped(webUrl)}</button>
</form>
</html>
`;
}

function escaped(text: string): string {
  return text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}
