import { yamlStep } from "../../edits/journey.ts";
import { type Problem, problemKey } from "../../kubernetes/problem.ts";
import { LIMITS } from "../../limits.ts";
import { refusedValue } from "../../rules/invalid-value.ts";
import {
  hypothesesForMismatch,
  hypothesesInInput,
  hypothesesInValues,
  hypothesesOfSilentTypes,
} from "../../rules/registry.ts";
import type { Hypothesis, Patch, RuleContext } from "../../rules/rule.ts";
import { replaceWith, textLike } from "../../rules/support/meaning.ts";
import { samePath, startsWith } from "../../value/path.ts";
import { nodeAt, type TreeNode, valueAt } from "../../value/tree.ts";
import { isKnown } from "../../value/unknown.ts";
import type { Value } from "../../value/value.ts";
import { readYaml } from "../../yaml/read.ts";
import { patched } from "../draft.ts";
import { canonical, type Fault } from "../outcome.ts";
import { needOf, problemRow } from "../release/obstacle.ts";
import type { Judge } from "./judge.ts";
import { headOf } from "./read-manifest.ts";

interface State {
  readonly manifest: Value;
  readonly mends: readonly Patch[];
  readonly problems: readonly Problem[];
}

/** A manifest's problems name their own fields, so the experiments need no render, and only choose the explanation. */
export class ManifestInquiry {
  readonly faults: Fault[] = [];
  state: State;
  readonly #judge: Judge;
  readonly #scene: RuleContext;

  constructor(scene: RuleContext, judge: Judge) {
    this.#scene = scene;
    this.#judge = judge;
    this.state = { manifest: scene.root, mends: [], problems: judge(scene.root, []) };
  }

  run(): void {
    this.#mendText();
    const unexplained = new Set<string>();
    while (this.faults.length < LIMITS.experimentsPerRelease) {
      const open = this.state.problems.filter((problem) => !unexplained.has(problemKey(problem)));
      const problem = open.find(({ code }) => code === "unknown-field") ?? open[0];
      if (!problem) break;
      if (!this.#blame(problem)) unexplained.add(problemKey(problem));
    }
    this.#findSilent();
  }

  get #current(): RuleContext {
    return { ...this.#scene, root: this.state.manifest };
  }

  /** An interpolation that breaks the layout of the YAML text puts its lines anywhere, so it is mended first. */
  #mendText(): void {
    for (let round = 0; round < LIMITS.experimentsPerRelease; round += 1) {
      const step = yamlStep(this.state.manifest);
      const suspects = step ? hypothesesInInput({ documents: [step.document], entries: [] }, this.#current) : [];
      const isMended = suspects.some((suspect) => {
        const after = this.#attempt(suspect);
        const differs = canonical(after.manifest) !== canonical(this.state.manifest);
        const isBetter =
          after.problems.length < this.state.problems.length || (suspect.likely && differs && this.#isNoWorse(after));
        return isBetter && this.#convict(suspect, after);
      });
      if (!isMended) return;
    }
  }

  #blame(problem: Problem): boolean {
    const scene = this.#current;
    const node = nearestNode(scene.root, problem);
    const need = needOf(problem);
    const isThere = samePath(node.path, problem.path);
    const lastResort =
      problem.outcome === "fails" && node.path.length > 0 && (isThere || isKnown(node.value))
        ? [refusedValue(node, need, scene)]
        : [];
    const suspects = [
      ...hypothesesInValues(scene).filter(({ path }) => startsWith(path, problem.path) && isThere),
      ...(isThere ? hypothesesForMismatch(node, need, scene) : []),
      ...lastResort,
    ];
    return suspects.some((suspect) => {
      const after = this.#attempt(suspect);
      const isGone = !after.problems.some((other) => problemKey(other) === problemKey(problem));
      // A provider that cannot convert a collection never looks inside, so what shows there now is not the mend's doing.
      const revealed = /^(map-for-object|list-for-tuple|typed-collection)$/.test(problem.code);
      return isGone && (revealed || this.#isNoWorse(after)) && this.#convict(suspect, after, problem);
    });
  }

  /** A number whose spelling is lost does harm where the field holds text. A field that takes any text does. */
  #findSilent(): void {
    const scene = this.#current;
    for (const suspect of [...hypothesesInValues(scene), ...hypothesesOfSilentTypes(scene, undefined)]) {
      const value = valueAt(this.state.manifest, suspect.path);
      if (!value || !suspect.harm || suspect.path.includes("resources") || suspect.rule === "wrong-shape") continue;
      const takesText = (): boolean =>
        this.#isNoWorse(this.#attempt({ patches: replaceWith(suspect.path, textLike(value, "text")) }));
      const isHarmful =
        suspect.rule === "hcl-octal" ? !takesText() : takesText() && (suspect.likely || this.#holdsOnlyText(suspect));
      const after = this.#attempt(suspect);
      if (isHarmful && this.#isNoWorse(after)) this.#convict(suspect, after);
    }
  }

  #holdsOnlyText({ path, subject }: Hypothesis): boolean {
    const list: Value = { kind: "tuple", items: [], origin: subject.origin };
    return !this.#isNoWorse(this.#attempt({ patches: replaceWith(path, list) }));
  }

  #attempt({ patches: mends }: Pick<Hypothesis, "patches">): State {
    const [text] = mends.flatMap((mend) =>
      mend.kind === "document" ? mend.replacement.filter((document) => document.kind === "string") : [],
    );
    const reread = text && readYaml(text, this.#scene.resource.type === "kubectl_manifest" ? "manifest" : "yamldecode");
    const manifest = patched(reread?.ok ? reread.value : this.state.manifest, mends);
    const all = [...this.state.mends, ...mends];
    return { manifest, mends: all, problems: this.#judge(manifest, all) };
  }

  #isNoWorse({ problems }: State): boolean {
    const known = new Set(this.state.problems.map(problemKey));
    return problems.every((problem) => known.has(problemKey(problem)));
  }

  #convict(suspect: Hypothesis, after: State, problem?: Problem): true {
    const left = new Set(after.problems.map(problemKey));
    const removed = [
      ...(problem ? [problem] : []),
      ...this.state.problems.filter((other) => !left.has(problemKey(other))),
    ];
    const shown = removed.find(({ outcome }) => outcome === "fails") ?? removed[0];
    const { kind = "the object", name } = headOf(this.state.manifest);
    this.faults.push({ suspect, effect: shown?.outcome ?? "silent", row: shown && problemRow(shown, kind, name) });
    this.state = after;
    return true;
  }
}

function nearestNode(root: Value, { path }: Problem): TreeNode {
  const nodes = path.map((_, index) => nodeAt(root, path.slice(0, index + 1)));
  return nodes.findLast((node) => node) ?? { path: [], value: root };
}
