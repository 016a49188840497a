import type { StoredObject } from "../../kubernetes/api-server/custom-resource.ts";
import { missingField } from "../../kubernetes/api-server/shape.ts";
import { repeatedKeys } from "../../kubernetes/apply-modes.ts";
import { checkObject } from "../../kubernetes/check-object.ts";
import type { ObjectType } from "../../kubernetes/names.ts";
import { doesHarm, type Problem } from "../../kubernetes/problem.ts";
import type { KindSchema } from "../../kubernetes/schema/schema.ts";
import type { Schemas } from "../../kubernetes/schemas.ts";
import { unlessPastLimit } from "../../limits.ts";
import { isJsonObject, jsonAt, samePath } from "../../value/path.ts";
import { isEmpty } from "../../value/shape.ts";
import { toJson } from "../../value/tree.ts";
import type { Path, Value } from "../../value/value.ts";
import { ManifestSubject, type ReadManifest } from "../manifest.ts";
import type { Failure, KubeObject, ResourceKind } from "../model.ts";
import { type Patch, patchedText } from "../patch.ts";
import { destinationOf, type Owner } from "../stages/owners.ts";
import { readYamlText } from "../stages/unreadable.ts";
import { isSet, knownText } from "../target.ts";
import { documentFailures, withoutEmptyStart } from "./documents.ts";
import { planFailures } from "./plan.ts";

export const kubectlManifest: ResourceKind = {
  type: "kubectl_manifest",
  open: (target, context, base) => new KubectlManifest(target, context, base),
};

class KubectlManifest extends ManifestSubject {
  readonly traits = { isRendered: false, convertsScalars: false };

  get #body(): Value | undefined {
    return this.target.resource.arguments.get("yaml_body")?.value;
  }

  get owner(): Owner {
    return { ...destinationOf(this.target), adopts: true };
  }

  get secretPaths(): Path[] {
    const fields = this.target.resource.arguments.get("sensitive_fields")?.value;
    return (fields && "items" in fields ? fields.items : [])
      .flatMap((field) => knownText(field) ?? [])
      .map((text) => text.split("."));
  }

  read(): Value | undefined {
    // The resource's own simulation meets the limit too, and reports it.
    return unlessPastLimit(() => this.readPatched([]).manifest);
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
    const { value: manifest, ...rest } = readYamlText("read", "read", withoutEmptyStart(text), "manifest");
    return { ...rest, manifest, text };
  }

  protected plan(object?: KubeObject, schema?: KindSchema): Failure[] {
    return [...planFailures(this.target, object, schema?.namespaced === true), ...documentFailures(this.#body)];
  }

  protected admit(manifest: Value, schemas: Schemas, _: readonly Patch[], held?: StoredObject): Problem[] {
    const { resource } = this.target;
    const object = toJson(manifest);
    if (!isJsonObject(object)) return [];
    // It is refused as a kind that is not served, whatever it holds.
    if (object.apiVersion === "v1" && object.kind === "List") return [];
    const override = resource.arguments.get("override_namespace")?.value;
    const isOverridden = ({ path }: Problem): boolean =>
      override !== undefined && !isEmpty(override) && samePath(path, ["metadata", "namespace"]);
    const was = this.base?.target.resource.arguments.get("override_namespace")?.value;
    // Another version or namespace replaces the object.
    const isKept = held?.body.apiVersion === object.apiVersion && knownText(was) === knownText(override);
    const isServerSide = isSet(resource, "server_side_apply");
    const problems = checkObject(object, schemas, { sender: "kubectl", stored: isKept ? held : undefined })
      .map((each): Problem => (isServerSide && each.code === "unknown-field" ? { ...each, outcome: "fails" } : each))
      .filter((each) => doesHarm(each, object) && !isOverridden(each));
    // An apply needs the name, and cannot have the server make one up.
    if (jsonAt(object, ["metadata", "generateName"]) && !jsonAt(object, ["metadata", "name"]))
      problems.push(missingField(["metadata", "name"], { type: "string" }));
    const schema = isServerSide ? schemas.find(String(object.apiVersion), String(object.kind)) : undefined;
    return [...problems, ...(schema && !schema.custom ? repeatedKeys(object) : [])];
  }
}
