import { once } from "node:events";
import { createServer, type IncomingMessage, type RequestListener, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { onTestFinished } from "vitest";

export type Routes = Record<string, string | Buffer | RequestListener>;

/** A server on loopback that records what it is asked. Routes are by path, and can be changed at any time. */
export async function listen(routes: Routes | RequestListener) {
  const requests: { url: string; authorization?: string }[] = [];
  const server = createServer((request, response) => {
    const { url = "", headers } = request;
    requests.push({ url, authorization: headers.authorization });
    const route = typeof routes === "function" ? routes : routes[url.replace(/\?.*/, "")];
    if (typeof route === "function") route(request, response);
    else response.writeHead(route === undefined ? 404 : 200).end(route);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  return { server, port, host: `127.0.0.1:${port}`, url: `http://127.0.0.1:${port}`, requests, close };
}

/** The same, for the length of one test. */
export async function serve(routes: Routes | RequestListener) {
  const server = await listen(routes);
  onTestFinished(server.close);
  return server;
}

export function redirect(location: string): RequestListener {
  return (_, response) => response.writeHead(302, { location }).end();
}

/** The same routes, for those who bring this Authorization header. */
export function behind(authorization: string, routes: Routes): Routes {
  const guard = (route: Routes[string]) => (request: IncomingMessage, response: ServerResponse) => {
    if (request.headers.authorization !== authorization) response.writeHead(401).end();
    else if (typeof route === "function") route(request, response);
    else response.end(route);
  };
  return Object.fromEntries(Object.entries(routes).map(([path, route]) => [path, guard(route)]));
}
