import { sha256 } from "../../digest.ts";
import { SourceError } from "../error.ts";
import { jsonOf } from "../network/reply.ts";
import { itemsAt, textAt } from "../untyped.ts";
import type { RegistryClient } from "./registry-client.ts";

export const DIGEST = /^sha256:[\da-f]{64}$/;

const MANIFEST_TYPES = ["application/vnd.oci.image.manifest.v1+json", "application/vnd.oci.image.index.v1+json"];
const CHART_LAYER_TYPES = ["application/vnd.cncf.helm.chart.content.v1.tar+gzip", "application/tar+gzip"];
const MAX_MANIFESTS = 64;

/** An image's manifest, or an index of such, by tag or by digest. */
export async function fetchManifest(client: RegistryClient, name: string): Promise<unknown> {
  const reply = await client.get(`manifests/${name}`, MANIFEST_TYPES.join(", "));
  if (DIGEST.test(name)) checkDigest(reply.body, name);
  return jsonOf(reply);
}

/** The digest of the chart's archive. Like Helm, it looks through all that an index lists, for whatever platform. */
export async function chartLayer(client: RegistryClient, root: unknown): Promise<string> {
  const charts = new Set(digestsOf(root, "layers", CHART_LAYER_TYPES));
  const listed = new Set(digestsOf(root, "manifests", MANIFEST_TYPES));
  for (const digest of listed) {
    if (listed.size > MAX_MANIFESTS)
      throw new SourceError(`its image index lists more than ${MAX_MANIFESTS} manifests`);
    const manifest = await fetchManifest(client, digest);
    for (const chart of digestsOf(manifest, "layers", CHART_LAYER_TYPES)) charts.add(chart);
    for (const nested of digestsOf(manifest, "manifests", MANIFEST_TYPES)) listed.add(nested);
  }
  const [chart, other] = charts;
  if (!chart) throw new SourceError("what the registry holds under that name is not a Helm chart");
  // Helm downloads them side by side, and keeps whichever it came to last.
  if (other) throw new SourceError("the registry holds several charts under that name, and Helm may take any of them");
  return chart;
}

function digestsOf(manifest: unknown, list: string, mediaTypes: readonly string[]): string[] {
  return itemsAt(manifest, list)
    .filter((descriptor) => mediaTypes.includes(textAt(descriptor, "mediaType")))
    .map((descriptor) => textAt(descriptor, "digest"))
    .filter((digest) => DIGEST.test(digest));
}

/** Takes a digest with or without `sha256:` before it. */
export function checkDigest(content: Buffer, digest: string): void {
  if (sha256(content) !== digest.replace(/^sha256:/, "").toLowerCase()) {
    throw new SourceError("the download does not match the digest that its repository gives");
  }
}
