import { appJson, installationJson, PERMISSIONS, profileJson, repositoryJson } from "../payloads.ts";
import { APP_LOGIN, found, Refusal } from "../records.ts";
import { actorOf, ok, page, type Routes } from "./route.ts";

export const APP_ROUTES: Routes = {
  "GET /app": () => ok(appJson()),

  "GET /app/installations": (request) => page(request, [...request.github.installations.values()], installationJson),

  "POST /app/installations/{installation_id}/access_tokens": ({ github, parameters }) => {
    const installations = [...github.installations.values()];
    const installation = found(installations.find(({ id }) => id === Number(parameters.installation_id)));
    const token = github.issueToken({ login: APP_LOGIN, canWrite: true, installation });
    const expires_at = new Date(Date.now() + 3_600_000).toISOString();
    return ok({ token, expires_at, permissions: PERMISSIONS, repository_selection: "all" }, 201);
  },

  "GET /app/hook/config": ({ github }) =>
    ok({ url: github.webhooks.url || undefined, content_type: "json", secret: "********", insecure_ssl: "0" }),

  "GET /app/hook/deliveries": (request) => page(request, request.github.webhooks.asJson(), (json) => json),

  "POST /app/hook/deliveries/{delivery_id}/attempts": ({ github: { webhooks }, parameters }) => {
    void webhooks.deliver(found(webhooks.deliveries.find(({ id }) => id === Number(parameters.delivery_id))).event);
    return ok({}, 202);
  },

  "GET /installation/repositories": (request) => {
    const { installation } = actorOf(request);
    const own = [...request.github.repositories.values()].filter((one) => one.installation === installation);
    return page(request, own, repositoryJson, (repositories) => ({ repositories }));
  },

  "GET /user": (request) => {
    const { login } = actorOf(request);
    if (login.endsWith("[bot]")) throw new Refusal(403, "Resource not accessible by integration");
    return ok(profileJson(login));
  },
};
