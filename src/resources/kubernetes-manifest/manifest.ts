import { yamlStep } from "../../edits/journey.ts";
import type { StoredObject } from "../../kubernetes/api-server/custom-resource.ts";
import { checkManifest, DEFAULT_COMPUTED_FIELDS } from "../../kubernetes/manifest/check.ts";
import type { Problem } from "../../kubernetes/problem.ts";
import type { Schemas } from "../../kubernetes/schemas.ts";
import type { Value } from "../../value/value.ts";
import { ManifestSubject, type ReadManifest } from "../manifest.ts";
import type { Failure, KubeObject, ResourceKind } from "../model.ts";
import { type Patch, patchedText } from "../patch.ts";
import { readYamlText } from "../stages/unreadable.ts";
import { knownText } from "../target.ts";
import { planFailures } from "./plan.ts";

export const kubernetesManifest: ResourceKind = {
  type: "kubernetes_manifest",
  open: (target, context, base) => new KubernetesManifest(target, context, base),
};

class KubernetesManifest extends ManifestSubject {
  readonly traits = { isRendered: false, convertsScalars: true, needsKindAtPlan: true };
  readonly owner = { namespace: "default", adopts: false };

  read(): Value | undefined {
    return this.target.resource.arguments.get("manifest")?.value;
  }

  /** Terraform has decoded the text already, so it is read again only where a patch changes it. */
  protected readPatched(patches: readonly Patch[]): ReadManifest {
    const manifest = this.read();
    const written = manifest && "entries" in manifest ? yamlStep(manifest)?.document : undefined;
    const text = written && patchedText(written, patches);
    const reread =
      text !== written && text?.kind === "string" && readYamlText("read", "read", text, "yamldecode").value;
    return { manifest: reread || manifest, text };
  }

  protected plan(object?: KubeObject): Failure[] {
    return planFailures(this.target, object?.kind);
  }

  protected admit(manifest: Value, schemas: Schemas, patches: readonly Patch[], stored?: StoredObject): Problem[] {
    const listed = this.target.resource.arguments.get("computed_fields")?.value;
    const own = listed && "items" in listed ? listed.items.flatMap((item) => knownText(item) ?? []) : undefined;
    const added = patches.flatMap((patch) => (patch.kind === "computed-field" ? patch.field : []));
    const kept = (own ?? DEFAULT_COMPUTED_FIELDS).filter(
      (field) => !added.some((whole) => field.startsWith(`${whole}[`)),
    );
    const previous = this.base?.target.resource.enabled === "off" ? undefined : this.base?.read();
    const problems = checkManifest(manifest, schemas, { computedFields: [...kept, ...added], previous, stored });
    const mayBeExempt = ({ code }: Problem): boolean =>
      listed?.kind === "unknown" && /^(rewritten|zero-dropped|write-only)$/.test(code);
    return problems.filter((problem) => !mayBeExempt(problem));
  }
}
