import { LIMITS } from "../../limits.ts";
import { isJsonObject } from "../../value/path.ts";
import type { Json, JsonObject } from "../../value/value.ts";
import { PlanFile } from "./file.ts";
import { withLongNumbersKept } from "./json.ts";

const SHOW = "`terraform show -json PLANFILE`";

/** A later minor version only adds fields. */
const KNOWN_FORMAT = /^1\.\d+$/;

/** What a file that is no JSON starts with, and what that says of it. Each completes "The file ...". */
const MISTAKES: readonly (readonly [RegExp, string])[] = [
  [/^\s*$/, `is empty; write the output of ${SHOW} to it`],
  [/^PK/, `is a binary plan; give the output of ${SHOW} instead`],
  [/\0/, "is not UTF-8 text; save it as UTF-8, which the `>` of Windows PowerShell does not"],
  [/^\[command\]/, "holds the log lines of a wrapper; give the setup-terraform or setup-opentofu Action no wrapper"],
  [/^\{"@level"/, `holds the log lines of \`plan -json\`; save the plan with -out, and give the output of ${SHOW}`],
  [/^\s*\{/, "is not valid JSON; it may be cut short, or hold other output too"],
];

/** Throws a sentence that starts with `name`. None quotes the file, which holds secrets. */
export function readPlan(bytes: Uint8Array, name: string): PlanFile {
  const refusal = (words: string) => new Error(`${name} ${words}.`);
  if (bytes.length > LIMITS.planBytes) throw refusal(`is larger than the limit of ${LIMITS.planBytes / 2 ** 20} MiB`);
  const text = new TextDecoder().decode(bytes);
  const json = parsed(text);
  if (!isJsonObject(json)) {
    throw refusal(MISTAKES.find(([start]) => start.test(text))?.[1] ?? `is not JSON; give the output of ${SHOW}`);
  }
  const mistake = mistakeIn(json);
  if (mistake) throw refusal(mistake);
  return new PlanFile(json);
}

function parsed(text: string): Json | undefined {
  try {
    const json = JSON.parse(text);
    const exact = withLongNumbersKept(text);
    return exact === text ? json : JSON.parse(exact);
  } catch {
    return undefined;
  }
}

function mistakeIn(json: JsonObject): string | undefined {
  const { format_version: format } = json;
  const state = `is a state, not a plan; save a plan with -out, and give the output of ${SHOW}`;
  if ("encrypted_data" in json) return "is encrypted; give the output of `tofu show -json PLANFILE` instead";
  if ("lineage" in json) return state;
  if (format === undefined) return `is not a plan; give the output of ${SHOW}`;
  if (typeof format !== "string" || !KNOWN_FORMAT.test(format))
    return "has a format version that helmproof does not know; it reads 1.x, which Terraform writes since 1.1";
  if (isJsonObject(json.configuration) && isJsonObject(json.planned_values)) return undefined;
  const isState = "values" in json || Object.keys(json).length === 1;
  return isState ? state : `is not a whole plan; give the output of ${SHOW} as it is`;
}
