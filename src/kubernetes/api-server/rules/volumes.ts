import {
  all,
  atMostOne,
  between,
  type Check,
  each,
  exactlyOne,
  fields,
  oneOf,
  type Rules,
  required,
  text,
} from "../checks.ts";
import type { Field } from "../field.ts";
import { ABSOLUTE_PATH, DNS_LABEL, DNS_NAME, RELATIVE_PATH } from "../formats.ts";
import { invalidValue } from "../shape.ts";
import { amountOf } from "./containers.ts";

const fileMode = between(0, 0o777, "a file mode from 0 to 511, which is 0777 in octal");

const oneSource: Check = (volume) => {
  // The server drops `image` where that feature is off.
  const sources = volume.entries.map((entry) => entry.key).filter((key) => key !== "name" && key !== "image");
  atMostOne(...sources)(volume);
};

const positiveQuantity: Check = (field) => {
  required(field);
  if (amountOf(field)?.lte(0)) field.invalid("a quantity above zero");
};

/** Each mount must name one of the volumes, unless one of those has an unknown name. */
export function mountsHaveVolumes(pod: Field, otherNames: readonly Field[]): void {
  const volumes = pod.get("volumes");
  const names = [...volumes.items.map((volume) => volume.get("name")), ...otherNames];
  if (volumes.isUnknown || names.some((name) => name.text === undefined)) return;
  const known = new Set(names.map((name) => name.text));
  for (const container of [...pod.get("containers").items, ...pod.get("initContainers").items]) {
    for (const name of container.get("volumeMounts").items.map((mount) => mount.get("name"))) {
      if (name.text === undefined || known.has(name.text)) continue;
      const problem = invalidValue(name.path, name.schema, "the name of one of the pod's volumes");
      name.report({ ...problem, lacks: `volume ${name.text}` });
    }
  }
}

export const VOLUME_RULES: Rules = {
  "core.v1.Volume": all(oneSource, fields({ name: text(DNS_LABEL) })),
  "core.v1.SecretVolumeSource": fields({ secretName: required, defaultMode: fileMode }),
  "core.v1.ConfigMapVolumeSource": fields({ name: required, defaultMode: fileMode }),
  "core.v1.DownwardAPIVolumeSource": fields({ defaultMode: fileMode }),
  "core.v1.DownwardAPIVolumeFile": all(
    exactlyOne("fieldRef", "resourceFieldRef"),
    fields({ mode: fileMode, path: text(RELATIVE_PATH) }),
  ),
  "core.v1.ProjectedVolumeSource": fields({ defaultMode: fileMode }),
  "core.v1.VolumeProjection": atMostOne("secret", "configMap", "downwardAPI", "serviceAccountToken"),
  "core.v1.SecretProjection": fields({ name: required }),
  "core.v1.ConfigMapProjection": fields({ name: required }),
  "core.v1.ServiceAccountTokenProjection": fields({
    path: text(RELATIVE_PATH),
    expirationSeconds: between(600, 2 ** 32),
  }),
  "core.v1.KeyToPath": fields({ mode: fileMode, path: text(RELATIVE_PATH) }),
  "core.v1.NFSVolumeSource": fields({ path: text(ABSOLUTE_PATH) }),
  "core.v1.EphemeralVolumeSource": fields({ volumeClaimTemplate: required }),
  "core.v1.HostPathVolumeSource": fields({
    type: oneOf("BlockDevice", "CharDevice", "Directory", "DirectoryOrCreate", "File", "FileOrCreate", "Socket"),
  }),
  "core.v1.PersistentVolumeClaim": fields({ spec: required }),
  "core.v1.PersistentVolumeClaimSpec": fields({
    accessModes: required,
    resources: fields({ requests: fields({ storage: positiveQuantity }) }),
    storageClassName: (name) => name.text && text(DNS_NAME)(name),
  }),
  "core.v1.PersistentVolume": fields({
    spec: fields({
      persistentVolumeReclaimPolicy: oneOf("Delete", "Recycle", "Retain"),
      accessModes: required,
      capacity: all(required, each(positiveQuantity)),
    }),
  }),
};
