import { once } from "node:events";
import { readFileSync } from "node:fs";
import { type AddressInfo, connect } from "node:net";
import { pipeline } from "node:stream";
import { createServer } from "node:tls";
import { onTestFinished } from "vitest";
import { serve } from "./http.ts";
import { certificate, scratch } from "./setup.ts";

/** Puts TLS in front of a plain server on loopback, and starts a proxy whose every tunnel leads there. */
export async function proxyTo(plainHost: string) {
  const { key, cert } = await certificate(scratch());
  const front = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, (socket) =>
    pipeline(socket, connect(Number(plainHost.split(":")[1]), "127.0.0.1"), socket, () => undefined),
  );
  await once(front.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void front.close());
  const { port } = front.address() as AddressInfo;

  const proxy = await serve({});
  const tunnels = new Set<string | undefined>();
  proxy.server.on("connect", ({ url }, socket) => {
    tunnels.add(url);
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    pipeline(socket, connect(port, "127.0.0.1"), socket, () => undefined);
  });
  const env = { HTTPS_PROXY: proxy.host, https_proxy: "", NO_PROXY: "", no_proxy: "", NODE_EXTRA_CA_CERTS: cert };
  return { host: `localhost:${port}`, tunnels, env };
}
