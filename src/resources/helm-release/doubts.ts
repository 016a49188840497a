import { isDeepStrictEqual } from "node:util";
import { entryOf } from "../../edits/set-entry.ts";
import type { Chart } from "../../helm/chart.ts";
import { allNodes } from "../../helm/chart-node.ts";
import { textOf } from "../../helm/chart-tree.ts";
import type { RenderFailure, ValuesInput } from "../../helm/model.ts";
import { codeOfField, codeOfStop, looksUp, valuesReadBy } from "../../helm/templates/code.ts";
import { computeValues } from "../../helm/values.ts";
import { mayServe, OLDEST_MINOR } from "../../kubernetes/served/served.ts";
import { type Phrase, say } from "../../report/phrase.ts";
import { jsonAt } from "../../value/path.ts";
import { fromJson, valueAt, walk } from "../../value/tree.ts";
import { hasMarker } from "../../value/unknown.ts";
import type { Path, StringValue, Value } from "../../value/value.ts";
import { countOf, type Failure, type KubeObject, type Simulation } from "../model.ts";
import { breaksRule } from "../stages/admission.ts";
import { hasOpenValues, isWhollyUnknown, type Release, readRelease } from "./arguments.ts";
import { fileNamedIn } from "./chart-lines.ts";
import { type Assumptions, DEPENDS_ON_PROVIDER, type Installer } from "./install.ts";
import { choosing, LEFT_OUT, NULLED, switchesOf, unknownsOf } from "./stand-ins.ts";

const MOST_UNKNOWNS_VARIED = 4;

/** A failure of the `schema`, `render` or `admit` stage, and what is known about it. */
interface Question {
  readonly failure: Failure;
  readonly values: Value;
  readonly input: ValuesInput;
  /** The value that a hypothesis has shown to be the cause. */
  readonly knownCause: Path | undefined;
  readonly installer: Installer;
  readonly assumptions: Assumptions;
  /** The template code that decides the failure. */
  readonly code: string;
}

type Doubt = (question: Question) => Phrase | false | undefined | Promise<Phrase | false | undefined>;

/** What helmproof cannot know, and that may avoid a failure. Those that take no render come first. */
const DOUBTS: readonly Doubt[] = [
  postRenderer,
  unknownValues,
  earlierValues,
  lookup,
  otherHelm,
  otherProvider,
  switches,
  standIns,
  upgrade,
  otherCluster,
  chance,
];

export async function doubtAbout(
  failure: Failure,
  { values, input, chart }: Simulation,
  knownCause: Path | undefined,
  installer: Installer,
): Promise<Phrase | undefined> {
  if (!values || !chart || !(["schema", "render", "admit"].includes(failure.stage) || breaksRule(failure)))
    return undefined;
  const [assumptions, code] = [
    await installer.assumptions(values),
    withTextsThatRun(codeBehind(failure, chart, knownCause), values, chart),
  ];
  for (const doubt of DOUBTS) {
    const clause = await doubt({ failure, values, input, knownCause, installer, assumptions, code });
    if (clause) return clause;
  }
  return undefined;
}

function codeBehind(failure: Failure, chart: Chart, knownCause: Path | undefined): string {
  if (failure.kind === "field") return codeOfField(chart, failure.object.template, failure.path, knownCause);
  if (failure.kind === "conflict" || failure.kind === "late-kind")
    return codeOfField(chart, failure.object?.template ?? "", ["metadata", "name"], knownCause);
  if (failure.kind !== "template") return "";
  // With no line to go by, a cause that is known says more than the whole template does.
  return failure.render.line || !knownCause ? codeOfStop(chart, failure.render) : "";
}

/** `tpl` runs a value, or one of the chart's files, as a template. */
function withTextsThatRun(code: string, values: Value, chart: Chart): string {
  if (!/\btpl\b/.test(code)) return code;
  const files = code.includes(".Files") ? allNodes(chart.root).flatMap(({ tree }) => [...tree]) : [];
  const inFiles = files.flatMap(([path, read]) =>
    /^(templates|charts|crds)\/|^values\.|\.md$/.test(path) ? [] : textOf(read),
  );
  const inValues = textsReadBy(code, values, chart).map(({ value }) => value);
  return [code, ...[...inValues, ...inFiles].filter((text) => text.includes("{{"))].join("\n");
}

function textsReadBy(code: string, values: Value, chart: Chart): StringValue[] {
  const mayRead = valuesReadBy(code);
  return [...walk(values), ...walk(fromJson(chart.defaults, values.origin))].flatMap(({ path, value }) =>
    value.kind === "string" && mayRead(path) ? value : [],
  );
}

/** A hook goes round the post-renderer. */
function postRenderer({ failure, installer }: Question): Phrase | false {
  const isChanged = "object" in failure && !failure.object?.hooks?.length;
  return (
    isChanged &&
    installer.release.isPostRendered &&
    say`the post-renderer, which is never run here, may mend the object`
  );
}

function unknownValues({ failure, values, input, knownCause, installer: { release } }: Question): Phrase | false {
  // A rule reads other values beside the known cause.
  if (knownCause && !breaksRule(failure))
    return (
      mayBeOverridden(knownCause, values, input, release) && say`values that are known only at apply may override it`
    );
  const computed = computeValues(input, release.majors[0]);
  const hasUnknownKey = "entries" in values && [...values.entries.keys()].some(hasMarker);
  const isOpen = release.hasUnknownEntries || hasUnknownKey || (computed.ok && computed.unknownDocuments.length > 0);
  return isOpen && say`values that are known only at apply may avoid it`;
}

/** The base shows all that the last release had, unless that reused values too, or some are unknown. */
function earlierValues({ knownCause, installer: { release, base } }: Question): Phrase | false {
  const last = !knownCause && release.isUpdate && release.reusesValues && base && readRelease(base.target);
  const isOpen = last && (last.reusesValues || hasOpenValues(last));
  return isOpen === true && say`the values of earlier releases, which this one reuses, may avoid it`;
}

function mayBeOverridden(path: Path, values: Value, { documents }: ValuesInput, release: Release): boolean {
  const value = valueAt(values, path);
  if (path.length === 0 || !value || entryOf(value)) return false;
  const defines = (document: Value): boolean => {
    const alone = computeValues({ documents: [document], entries: [] }, 3);
    return alone.ok && valueAt(alone.values, path) !== undefined;
  };
  return release.hasUnknownEntries || documents.findLastIndex(isWhollyUnknown) > documents.findLastIndex(defines);
}

function lookup({ code, installer: { release } }: Question): Phrase | false {
  return !release.templating && looksUp(code) && say`it depends on what the chart looks up in the cluster`;
}

/** A chart that looks things up is rendered as a first install, although the cluster is past that. */
async function upgrade(question: Question): Promise<Phrase | false> {
  const [{ failure }, { isUpdate }] = [question, question.installer.release];
  const hooks = failure.kind === "field" ? (failure.object.hooks ?? []) : [];
  if (isUpdate && hooks.length > 0 && !hooks.some((hook) => hook.endsWith("-upgrade")))
    return say`an upgrade does not run this hook`;
  const asks = isUpdate && !question.assumptions.isUpgrade && /\.Release\.(IsInstall|IsUpgrade)\b/.test(question.code);
  return asks && !(await stays(question, { isUpgrade: true }, true)) && say`it holds only for a first install`;
}

/** A chart that was published can be loaded by some Helm, and the provider's may be that one. */
function otherHelm({ failure, code, installer }: Question): Phrase | false {
  const host = installer.release.templating?.otherHelm?.host ?? "the provider";
  if (/\.HelmVersion\b/.test(code)) return say`it depends on the version of Helm in ${host}`;
  if (failure.kind !== "template" || failure.render.kind !== "chart") return false;
  return !isChartsOwnFault(failure.render, installer) && say`the Helm in ${host} may read the chart otherwise`;
}

function isChartsOwnFault({ message }: RenderFailure, { own }: Installer): boolean {
  if (/^chart requires kubeVersion|^library charts are not installable/.test(message)) return true;
  if (own && fileNamedIn(message, own)) return true;
  return own !== undefined && /^(parse error|validation: |cannot load |error unpacking )/.test(message);
}

async function otherProvider(question: Question): Promise<Phrase | false> {
  const { installer, values, failure } = question;
  for (const helm of installer.helmsThatDiffer(values)) {
    // A chart that stops there fails the apply too, but says nothing about a failure that only drops a field.
    const other = await installer.install(values, { helm });
    const stopsToo = !other.objects && other.failures.length > 0 && !failure.isSilent;
    if (countOf(other, failure) === 0 && !stopsToo)
      return installer.release.templating?.otherHelm?.doubt ?? DEPENDS_ON_PROVIDER;
  }
  return false;
}

/** Flipping one may stop the chart, which hides what flipping another does. So those that matter are also flipped alone. */
async function switches(question: Question): Promise<Phrase | false> {
  const all = switchesOf(question.values, question.installer.chart);
  const mayRead = valuesReadBy(question.code);
  const alone = all.length > 1 ? all.filter(({ path }) => mayRead(path)).slice(0, MOST_UNKNOWNS_VARIED) : [];
  for (const nodes of all.length > 0 ? [all, ...alone.map((node) => [node])] : []) {
    const standIns = choosing(question.assumptions.standIns, nodes, 1);
    if (!(await stays(question, { standIns }))) return say`it depends on a switch that is known only at apply`;
  }
  return false;
}

async function standIns(question: Question): Promise<Phrase | false> {
  const depends = question.knownCause ? await unknownDecides(question) : await unknownMayCause(question);
  return depends && say`it may depend on a value that is known only at apply`;
}

/** Beside a known cause, an unknown counts if a condition compares it, or if what holds the field is accepted where it is null. */
async function unknownDecides({ failure, values, code, installer, assumptions }: Question): Promise<boolean> {
  const unknowns = unknownsOf(values);
  const comparisons = code.match(
    /^(else )?if\b.*\b(eq|ne|lt|le|gt|ge|has\w*|contains|regexMatch|semverCompare)\s.*$/gm,
  );
  const isCompared = valuesReadBy(comparisons?.join("\n") ?? "");
  if (unknowns.some(({ path }) => isCompared(path))) return true;
  const whole = unknowns.filter(({ value }) => value.kind === "unknown");
  if (failure.kind !== "field" || failure.expected.code !== "invalid-value" || whole.length === 0) return false;
  const without = await installer.install(values, { standIns: choosing(assumptions.standIns, whole, NULLED) });
  const hasHolder = ({ template, body }: KubeObject): boolean =>
    template === failure.object.template && jsonAt(body, failure.path.slice(0, -1)) !== undefined;
  return countOf(without, failure) === 0 && without.objects?.some(hasHolder) === true;
}

/** A chart that checks the format of an id is no fault, so what its condition reads proves nothing. */
async function unknownMayCause(question: Question): Promise<boolean> {
  const { failure, values, code, installer, assumptions } = question;
  const { name, namespace } = installer.release;
  const unknowns = [...unknownsOf(values), ...[...walk(values)].filter(({ key }) => key && hasMarker(key.value))];
  const mayRead = valuesReadBy(code);
  const read = unknowns.filter(({ path }) => mayRead(path));
  const readsRelease =
    /\.Release\b/.test(code) &&
    ((hasMarker(name) && /\.Name\b/.test(code)) || (hasMarker(namespace) && /\.Namespace\b/.test(code)));
  const render = failure.kind === "template" ? failure.render : undefined;
  if (hasMarker(render?.message ?? "") || read.length > MOST_UNKNOWNS_VARIED) return true;
  // All of a template decides whether it is YAML, so there only experiments tell.
  if (render?.kind !== "yaml" && (read.length > 0 || readsRelease)) return true;
  for (const nodes of unknowns.length > 0 ? [...read.map((node) => [node]), unknowns] : []) {
    for (const choice of [1, LEFT_OUT]) {
      if (!(await stays(question, { standIns: choosing(assumptions.standIns, nodes, choice) }))) return true;
    }
  }
  return false;
}

async function otherCluster(question: Question): Promise<Phrase | false> {
  const { failure, code, values, installer, assumptions } = question;
  const texts = code.includes("APIVersions") ? textsReadBy(code, values, installer.chart) : undefined;
  const named = texts ? apisIn(`${code} ${JSON.stringify(texts.map(({ value }) => value))}`) : [];
  const { kubeVersion } = installer.target;
  const asked = named.filter((api) => mayServe(api, kubeVersion?.doubt ? undefined : kubeVersion?.text));
  // A secret may not go on helm's command line, so no experiment can lift that doubt.
  const isSecret = texts?.some(({ value, sensitive }) => sensitive && apisIn(JSON.stringify(value)).length > 0);
  const apiVersions = [...assumptions.apiVersions, ...asked];
  if (isSecret || (asked.length > 0 && !(await stays(question, { apiVersions }, true))))
    return say`the cluster may have an API that the chart asks about`;
  const isConstrained = failure.kind === "template" && failure.render.message.startsWith("chart requires kubeVersion");
  const given = installer.target.kubeVersion;
  if (given) {
    if (!isConstrained && !/KubeVersion|APIVersions/.test(code)) return false;
    // A cluster that is asked for `1.31` runs some late patch of it.
    const lacksPatch = !given.doubt && given.spans !== undefined && /^\d+\.\d+$/.test(given.text);
    const late = lacksPatch && (await installer.install(values, { kubeVersion: `${given.text}.99` }));
    const isByPatch = late && late.objects !== undefined && countOf(late, failure) === 0;
    return isByPatch
      ? say`it depends on the cluster's patch release, which the code does not give`
      : (given.doubt ?? false);
  }
  const isOtherwise =
    isConstrained ||
    (/KubeVersion|APIVersions/.test(code) && !(await stays(question, { kubeVersion: `1.${OLDEST_MINOR}.0` }, true)));
  return isOtherwise && say`it depends on the cluster's version, which the settings do not give`;
}

/**
 * A chart may hand the API's name to a helper, or take it from a value, so every text that looks like one counts. These go
 * on helm's command line, so the form is that of Kubernetes' conventions, which no password has by chance.
 */
function apisIn(code: string): string[] {
  return Array.from(
    code.matchAll(/"([a-z][a-z\d.-]*\/v\d+(?:(?:p\d+)?(?:alpha|beta)\d+)?(?:\/[A-Z]\w*)?)"/g),
    ([, api = ""]) => api,
  );
}

async function chance(question: Question): Promise<Phrase | false> {
  const isRandom = !question.knownCause && /\b(rand[A-Z]\w*|uuidv4|now|shuffle)\b/.test(question.code);
  return (
    isRandom && !(await stays(question, { again: true })) && say`it depends on text that the chart makes at random`
  );
}

/**
 * Whether the failure is there under other assumptions too. A chart that now stops somewhere else mostly stops sooner,
 * which shows nothing. With `orLater` it may as well have got past this failure, unless a value is known to be at fault.
 */
async function stays(question: Question, otherwise: Partial<Assumptions>, orLater = false): Promise<boolean> {
  const { failure, values, installer, knownCause } = question;
  const { failures, objects } = await installer.install(values, otherwise);
  const isSame = (other: Failure): boolean =>
    other.key === failure.key &&
    (knownCause !== undefined || orLater || isDeepStrictEqual(refused(other), refused(failure)));
  return failures.some(isSame) || (!objects && !(orLater && failure.kind === "template" && !knownCause));
}

function refused(failure: Failure): unknown {
  return failure.kind === "field" ? jsonAt(failure.object.body, failure.path) : undefined;
}
