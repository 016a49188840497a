import { checkObject } from "../../kubernetes/check-object.ts";
import { doesHarm, type Problem } from "../../kubernetes/problem.ts";
import type { Schemas } from "../../kubernetes/schemas.ts";
import { LimitError } from "../../limits.ts";
import { isJsonObject } from "../../value/path.ts";
import { toJson } from "../../value/tree.ts";
import type { Value } from "../../value/value.ts";
import { ManifestSubject, type ReadManifest } from "../manifest.ts";
import type { ObjectType, ResourceKind } from "../model.ts";
import { type Patch, patchedText } from "../patch.ts";
import { knownText } from "../target.ts";
import { readText } from "../unreadable.ts";

export const kubectlManifest: ResourceKind = {
  type: "kubectl_manifest",
  open: (target, context, base) => new KubectlManifest(target, context, base),
};

class KubectlManifest extends ManifestSubject {
  readonly traits = { isRendered: false, convertsScalars: false };

  get #body(): Value | undefined {
    return this.target.resource.arguments.get("yaml_body")?.value;
  }

  read(): Value | undefined {
    try {
      return this.readPatched([]).manifest;
    } catch (error) {
      // The resource's own simulation meets the limit too, and reports it.
      if (error instanceof LimitError) return undefined;
      throw error;
    }
  }

  /** Reads no more of the body than its two lines, where they are plain to see. */
  override objectType(): ObjectType | undefined {
    const [apiVersion, kind] = [/^apiVersion: +([\w./-]+)\s*$/m, /^kind: +(\w+)\s*$/m].map(
      (line) => line.exec(knownText(this.#body) ?? "")?.[1],
    );
    return apiVersion && kind ? { apiVersion, kind } : super.objectType();
  }

  protected readPatched(patches: readonly Patch[]): ReadManifest {
    const text = this.#body && patchedText(this.#body, patches);
    if (text?.kind !== "string") return {};
    const { value: manifest, ...rest } = readText("read", "read", text, "manifest");
    return { ...rest, manifest, text };
  }

  protected admit(manifest: Value, schemas: Schemas): Problem[] {
    const object = toJson(manifest);
    return isJsonObject(object) ? checkObject(object, schemas, { sender: "kubectl" }).filter(doesHarm) : [];
  }
}
