import { plainText } from "../../report/phrase.ts";
import { type KubeObject, type Unchecked, uncheckedAfter } from "../../resources/model.ts";
import { replaceWith } from "../../resources/patch.ts";
import { openResource } from "../../resources/registry.ts";
import { maskedValuesOf } from "../../resources/secrets.ts";
import { dependsOnBase } from "../../resources/stages/update.ts";
import type { Context, Target } from "../../resources/target.ts";
import type { JsonObject } from "../../value/value.ts";

export type Deployed =
  | {
      readonly objects: JsonObject[];
      readonly again: () => Promise<JsonObject[] | undefined>;
      readonly reason?: undefined;
      readonly code?: undefined;
    }
  | (Unchecked & { readonly objects?: undefined });

/** The objects of a resource, made with a marker for each secret, so that none can show in any encoding. */
export function deployedBy(target: Target | undefined, context: Context, base?: Target["base"]): Promise<Deployed> {
  return deploy(target, context, base).catch(uncheckedAfter);
}

async function deploy(target: Target | undefined, context: Context, base: Target["base"]): Promise<Deployed> {
  if (!target || target.resource.enabled === "off") return { objects: [], again: async () => undefined };
  const alone = openResource(target, context);
  const subject = base && (await dependsOnBase(alone)) ? openResource({ ...target, base }, context) : alone;
  const values = maskedValuesOf(subject);
  const { objects, again, unchecked, failures } = await subject.simulate(values ? replaceWith([], values) : []);
  if (objects) {
    const bodies = (some: readonly KubeObject[] | undefined) => some?.map(({ body }) => body);
    return {
      objects: objects.map(({ body }) => body),
      again: async () => bodies(await again?.().catch(() => undefined)),
    };
  }
  const refusal = failures.findLast((failure) => failure.refusal)?.refusal;
  return unchecked ?? { code: "render-failed", reason: `${refusal?.label} ${plainText(refusal?.text ?? [])}.` };
}
