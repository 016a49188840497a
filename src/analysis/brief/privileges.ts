import { code, type Phrase, say } from "../../report/phrase.ts";
import { jsonAt, jsonText } from "../../value/path.ts";
import type { Json } from "../../value/value.ts";
import { type Counterparts, factsAbout, type Item, listAt, nameIn, podsOf, textsAt } from "./objects.ts";

const HOST_NAMESPACES = ["hostNetwork", "hostPID", "hostIPC"];

interface Container {
  readonly name: string;
  readonly ports: readonly Json[];
  /** A field of its security context, or else of its pod's. */
  readonly security: (...path: string[]) => Json | undefined;
}

/** By the words for a container that loses it. */
const GUARDS: Record<string, (container: Container) => boolean> = {
  "may run as root": ({ security }) => security("runAsNonRoot") === true || Boolean(security("runAsUser")),
  "may escalate privileges": ({ security }) => security("allowPrivilegeEscalation") === false,
  "no longer drops all capabilities": ({ security }) => capabilities(security, "drop").includes("ALL"),
};

/** What a pod may do that it could not before, and the admission webhooks that are new. */
export function newPrivileges(objects: readonly Counterparts[]): Phrase[] {
  const staying = new Set(objects.flatMap(({ is }) => webhooksOf(is).map((webhook) => marksOf(webhook)[0])));
  const old = objects.flatMap(({ was }) => webhooksOf(was).map(marksOf));
  const known = new Set(old.flatMap(([name, rules]) => (staying.has(name) ? [name] : [rules])));
  return objects.flatMap(({ was, is }) => {
    if (!is) return [];
    const added = webhooksOf(is).filter((webhook) => !marksOf(webhook).some((mark) => known.has(mark)));
    return factsAbout(is, [...gained(was, is), ...named("new webhook", added.map(nameIn))]);
  });
}

function gained(was: Item | undefined, is: Item): Phrase[] {
  const [old, now] = [containersOf(was), containersOf(is)];
  const added = (namesIn: (item: Item | undefined) => string[]): string[] => {
    const had = new Set(namesIn(was));
    return [...new Set(namesIn(is))].filter((name) => !had.has(name));
  };
  const byName = new Map(old.map((container) => [container.name, container]));
  const earlier = ({ name }: Container) => byName.get(name) ?? (old.length === now.length ? old[0] : undefined);
  const becomes = (holds: (container: Container) => boolean, otherwise = old.some(holds)): boolean =>
    now.some((container) => {
      const before = earlier(container);
      return holds(container) && !(before ? holds(before) : otherwise);
    });
  const isPrivileged = ({ security }: Container): boolean => security("privileged") === true;
  const isRoot = ({ security }: Container): boolean => security("runAsUser") === 0;
  const words = [
    becomes(isPrivileged) && "privileged",
    becomes(isRoot) && "runs as root",
    ...Object.entries(GUARDS).map(([loss, has]) => becomes((each) => !has(each) && !isRoot(each), true) && loss),
  ];
  const hadAll = old.some((each) => isPrivileged(each) || capabilities(each.security, "add").includes("ALL"));
  return [
    ...words.flatMap((each) => (each ? [[each]] : [])),
    ...added(hostNamespacesOf).map((name) => [code(name)]),
    ...named("host path", added(hostPathsOf)),
    ...named("host port", added(hostPortsOf)),
    ...named("capability", hadAll ? [] : added(capabilitiesOf)),
  ];
}

function named(noun: string, names: readonly string[]): Phrase[] {
  return names.length > 0 ? [say`${noun} ${code(names.join(", "))}`] : [];
}

function containersOf(item: Item | undefined): Container[] {
  return (item ? podsOf(item) : []).flatMap((pod) => {
    const listed = [...listAt(pod, "containers"), ...listAt(pod, "initContainers")];
    return (listed.length > 0 ? listed : [{}]).map((container) => ({
      name: nameIn(container),
      ports: listAt(container, "ports"),
      security: (...path: string[]) =>
        jsonAt(container, ["securityContext", ...path]) ?? jsonAt(pod, ["securityContext", ...path]),
    }));
  });
}

function hostNamespacesOf(item: Item | undefined): string[] {
  return (item ? podsOf(item) : []).flatMap((pod) => HOST_NAMESPACES.filter((name) => pod[name] === true));
}

function hostPathsOf(item: Item | undefined): string[] {
  const volumes = (item ? podsOf(item) : []).flatMap((pod) => listAt(pod, "volumes"));
  return volumes.flatMap((volume) => jsonText(jsonAt(volume, ["hostPath", "path"]))?.replace(/(?<=.)\/$/, "") ?? []);
}

function hostPortsOf(item: Item | undefined): string[] {
  const ports = containersOf(item).flatMap((container) => container.ports);
  return ports.flatMap((port) => jsonAt(port, ["hostPort"]) || []).map(String);
}

function capabilitiesOf(item: Item | undefined): string[] {
  return containersOf(item).flatMap(({ security }) => capabilities(security, "add"));
}

function capabilities(security: Container["security"], list: "add" | "drop"): string[] {
  return textsAt(security("capabilities"), list).map((name) => name.toUpperCase().replace(/^CAP_/, ""));
}

function webhooksOf(item: Item | undefined): Json[] {
  const webhooks = item?.kind.endsWith("WebhookConfiguration") ? listAt(item.body, "webhooks") : [];
  return webhooks.map((each) => ({ kind: item?.kind ?? "", name: nameIn(each), rules: listAt(each, "rules") }));
}

/** One that keeps its name is not new, nor is one with the rules of another that is gone. */
function marksOf(webhook: Json): string[] {
  return ["name", "rules"].map((key) => JSON.stringify([jsonAt(webhook, ["kind"]), jsonAt(webhook, [key])]));
}
