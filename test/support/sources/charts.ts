import { gzipSync } from "node:zlib";
import { dump } from "js-yaml";
import { Header } from "tar";
import { sha256 } from "../../../src/digest.ts";
import type { Routes } from "./http.ts";

/** Takes any names, also those that no honest tool would write. */
export function tarball(files: Record<string, string | { link: string }>): Buffer {
  const blocks = Object.entries(files).flatMap(([path, file]) => {
    const content = Buffer.from(typeof file === "string" ? file : "");
    const kind =
      typeof file === "string" ? { type: "File" as const } : { type: "SymbolicLink" as const, linkpath: file.link };
    const header = Buffer.alloc(512);
    new Header({ path, size: content.length, mode: 0o644, ...kind }).encode(header);
    return [header, content, Buffer.alloc(-content.length & 511)];
  });
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(1024)]));
}

export function chartFiles(folder: string, name: string, version = "1.0.0", dependencies?: object[]) {
  return {
    [`${folder}/Chart.yaml`]: dump({ apiVersion: "v2", name, version, dependencies }),
    [`${folder}/templates/map.yaml`]: `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\n`,
  };
}

export function packaged(name: string, version = "1.0.0"): Buffer {
  return tarball(chartFiles(name, name, version));
}

/** A chart repository: its index, and its archives beside it. */
export function repository(charts: Record<string, string[]>, folder = "", urlPrefix = ""): Routes {
  const routes: Routes = {};
  const entries = Object.entries(charts).map(([name, versions]) => [
    name,
    versions.map((version) => {
      const [file, archive] = [`${name}-${version}.tgz`, packaged(name, version)];
      routes[`${folder}/${file}`] = archive;
      return { apiVersion: "v2", name, version, digest: sha256(archive), urls: [urlPrefix + file] };
    }),
  ]);
  routes[`${folder}/index.yaml`] = dump(
    { apiVersion: "v1", entries: Object.fromEntries(entries) },
    { noArrayIndent: true },
  );
  return routes;
}
