import { oneOf, required } from "./checks.ts";
import type { Field } from "./field.ts";
import { AUTOSCALING_RULES } from "./rules/autoscaling.ts";
import { CONFIGURATION_RULES } from "./rules/configuration.ts";
import { CONTAINER_RULES } from "./rules/containers.ts";
import { METADATA_RULES } from "./rules/metadata.ts";
import { NETWORK_RULES } from "./rules/network.ts";
import { POD_RULES } from "./rules/pods.ts";
import { VOLUME_RULES } from "./rules/volumes.ts";
import { WORKLOAD_RULES } from "./rules/workloads.ts";

const RULES = {
  ...METADATA_RULES,
  ...CONTAINER_RULES,
  ...VOLUME_RULES,
  ...POD_RULES,
  ...WORKLOAD_RULES,
  ...AUTOSCALING_RULES,
  ...NETWORK_RULES,
  ...CONFIGURATION_RULES,
};

/** Fields that the server does not look into, although it checks their type elsewhere. */
const UNCHECKED = new Set(["autoscaling.v2.MetricIdentifier.selector"]);

/** What the server checks in a built-in object once it has decoded it. A status is thrown away unchecked. */
export function validate(field: Field): void {
  if (!field.isSet) return;
  const { schema } = field;
  for (const name of schema.required ?? []) required(field.get(name));
  if (schema.enum) oneOf(...schema.enum.map(String))(field);
  if (schema.name) RULES[schema.name]?.(field);
  if (typeof field.json !== "object") return;
  for (const item of field.items) validate(item);
  if (!schema.properties) return;
  for (const entry of field.entries) {
    if (entry.key !== "status" && !UNCHECKED.has(`${schema.name}.${entry.key}`)) validate(entry);
  }
}
