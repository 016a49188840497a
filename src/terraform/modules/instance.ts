import type { Block } from "../../hcl/syntax.ts";
import { attributeOf } from "../../hcl/walk.ts";
import { LIMITS, LimitError } from "../../limits.ts";
import { string, written } from "../../value/build.ts";
import { scalarText } from "../../value/text.ts";
import { STRING } from "../../value/type.ts";
import { isKnown, unknown } from "../../value/unknown.ts";
import type { Value } from "../../value/value.ts";
import type { Span } from "../../workspace/span.ts";
import { DOUBTS } from "../doubts.ts";
import { EvaluationError } from "../error.ts";
import { evaluate, evaluatePart } from "../expressions/evaluate.ts";
import { failed, failureIn, LazyValues, tolerate } from "../expressions/failure.ts";
import { Failures } from "../expressions/failures.ts";
import {
  type Names,
  newScope,
  type Reference,
  type Resolved,
  type Run,
  type Scope,
  unknownAt,
} from "../expressions/scope.ts";
import { relativePath } from "../files.ts";
import { Trace } from "../inputs/journal.ts";
import type { Openness, Premises } from "../inputs/premises.ts";
import type { PlanAnswers } from "../plan/answers.ts";
import { attributeReader } from "./known-attributes.ts";
import { lifecycleArgument } from "./lifecycle.ts";
import { blocksOfType, localAddressOf } from "./module.ts";
import { resolveRepeated } from "./repeated-value.ts";
import { type Instance, type Repetition, record, repetitionOf, repetitionWith } from "./repetition.ts";
import type { ModuleNode } from "./tree.ts";
import { undeclared } from "./undeclared.ts";
import { type Inputs, outputValue, variableValue } from "./variables.ts";

/** What all module instances of one evaluation share. */
export interface Deployment {
  readonly run: Run;
  readonly workspace?: string;
  /** Terragrunt can generate files, so a name that no file declares may still exist. */
  readonly hasGeneratedFiles: boolean;
  moduleInstances: number;
  readonly premises?: Premises;
  /** Whether the root only shows how to call a module. */
  readonly isExample?: boolean;
  readonly isLibrary?: () => boolean;
  readonly plan?: PlanAnswers;
}

/** The module block that made an instance. `doubt` says why Terraform may not make it. */
interface Caller {
  readonly module: ModuleInstance;
  readonly call: Block;
  readonly doubt?: string;
}

/** One use of a module. Its variables, locals and outputs are evaluated when something refers to them. */
export class ModuleInstance implements Names {
  readonly scope: Scope;
  readonly #values: LazyValues;
  readonly #repetitions = new Map<Block, { repetition: Repetition; trace: Trace }>();
  readonly #children = new Map<string, ModuleInstance>();

  /** `prefix` starts each address in it, such as `module.addon[0].`. */
  constructor(
    readonly deployment: Deployment,
    readonly node: ModuleNode,
    readonly inputs: Inputs,
    readonly prefix = "",
    readonly caller?: Caller,
  ) {
    const { folder, complete, hasDuplicates } = node.module;
    const unread = complete ? undefined : DOUBTS.incompleteModule;
    const doubt = caller?.doubt ?? unread ?? (hasDuplicates ? DOUBTS.fragments : undefined);
    this.scope = { ...newScope(deployment.run, this, prefix), moduleFolder: folder, doubt };
    this.#values = new LazyValues(this.scope, caller ? undefined : deployment.premises);
  }

  repetition(block: Block): Repetition {
    const { journal } = this.deployment.run;
    const known = this.#repetitions.get(block);
    if (known) {
      journal?.include(known.trace);
      return known.repetition;
    }
    const identity = `${this.prefix}${block.labels.join(".")}`;
    const compute = (): Repetition => {
      const scope = () => ({ ...this.scope, identity, failures: new Failures() });
      const own = repetitionOf(block, scope());
      const keys = this.deployment.plan?.keysOf(this.prefix, block, own);
      return keys ? repetitionWith(keys, block, scope()) : own;
    };
    const trace = new Trace();
    const repetition = journal?.into(trace, compute) ?? compute();
    this.#repetitions.set(block, { repetition, trace });
    return repetition;
  }

  child(call: Block, node: ModuleNode, instance: Instance): ModuleInstance {
    const prefix = `${this.prefix}module.${call.labels[0]}${instance.suffix}.`;
    const known = this.#children.get(prefix);
    if (known) return known;
    if (++this.deployment.moduleInstances > LIMITS.instancesPerRoot) {
      throw new LimitError(`A root module has more than the limit of ${LIMITS.instancesPerRoot} module instances`);
    }
    const inputs: Inputs = ({ labels: [name = ""], body, header }, scope) => {
      const argument = attributeOf(call.body, name);
      if (argument) return evaluatePart(argument, { ...instance.scope, failures: scope.failures });
      if (!attributeOf(body, "default")) {
        const message = `The module ${call.labels[0]} needs a value for its variable "${name}".`;
        failed(new EvaluationError(message, call.header), header, scope);
      }
      return undefined;
    };
    const caller = { module: this, call, doubt: instance.scope.doubt };
    const child = new ModuleInstance(this.deployment, node, inputs, prefix, caller);
    this.#children.set(prefix, child);
    return child;
  }

  resolve(reference: Reference, scope: Scope): Resolved | undefined {
    const { name, keys, span } = reference;
    const [first, second] = keys.map(scalarText);
    if (first === undefined || name === "each" || name === "count" || name === "self") return undefined;
    if (name === "module") return this.#resolveModule(first, reference, scope);
    if (name === "data" || name === "ephemeral" || name === "resource") {
      return this.#resolveResource(`${name}.${first}.${second}`, 2, reference, scope);
    }
    if (!["var", "local", "path", "terraform", "tofu"].includes(name)) {
      return this.#resolveResource(`resource.${name}.${first}`, 1, reference, scope);
    }
    const value = this.#named(name, first, span, scope) ?? this.#undeclared(`${name}.${first}`, span, scope);
    return { value, used: 1 };
  }

  #named(kind: string, name: string, span: Span, scope: Scope): Value | undefined {
    const { module } = this.node;
    if (kind === "local") {
      const local = module.locals.get(name)?.value;
      return local && this.#values.get(`local.${name}`, local.span, scope, (home) => evaluate(local, home));
    }
    if (kind === "var") {
      const block = module.blocks.get(`variable.${name}`);
      const { inputs, prefix, deployment } = this;
      const owner = { inputs, module: prefix, premises: deployment.premises, openness: () => this.#openness };
      return block && this.#values.get(`var.${name}`, block.header, scope, (home) => variableValue(block, owner, home));
    }
    const { workspace, run } = this.deployment;
    if (kind !== "path") {
      if (name !== "workspace") return unknown(`terraform.${name}`, written(span));
      if (workspace === "default") scope.failures.guess ??= DOUBTS.defaultWorkspace;
      return workspace === undefined
        ? unknown("terraform.workspace", written(span), STRING)
        : string(workspace, written(span));
    }
    if (name === "module") return string(relativePath(run.folder, module.folder), written(span));
    if (name === "cwd") return unknown("path.cwd", written(span), STRING);
    return name === "root" ? string(".", written(span)) : undefined;
  }

  /** A default is open in the root, and in what an example calls. Any other caller means to leave it as it is. */
  get #openness(): Openness {
    const { isExample = false, isLibrary, plan } = this.deployment;
    if (plan) return "none";
    if (!this.caller) return isExample || isLibrary?.() ? "empties too" : "placeholders";
    return isExample && !this.caller.module.caller ? "empties too" : "none";
  }

  #undeclared(name: string, span: Span, scope: Scope): Value {
    const { module } = this.node;
    if (!module.complete || this.deployment.hasGeneratedFiles) return unknown(`${this.prefix}${name}`, written(span));
    const error = undeclared(name, span, module, this.scope);
    const value = unknownAt(span, scope);
    // Terraform finds this before it evaluates anything, so neither `try` nor a condition hides it.
    scope.failures.addUnconditional(value.marker, failureIn(this.scope, error));
    return value;
  }

  #resolveModule(name: string, reference: Reference, scope: Scope): Resolved {
    const call = this.node.module.blocks.get(`module.${name}`);
    const node = this.node.children.get(name);
    if (!call) return { value: this.#undeclared(`module.${name}`, reference.span, scope), used: 1 };
    if (!node)
      return this.#opaque(call, unknown(`${this.prefix}module.${name}`, written(reference.span)), reference, 1, scope);
    return resolveRepeated(this.repetition(call), reference, 1, scope, (instance, [key]) =>
      this.child(call, node, instance).#outputs(key && scalarText(key), reference.span, scope),
    );
  }

  /** Nothing is known of its attributes. But one that is not `enabled` is null. */
  #opaque(block: Block | undefined, value: Value, reference: Reference, used: number, scope: Scope): Resolved {
    const repetition = block && lifecycleArgument(block, "enabled") && this.repetition(block);
    if (!repetition?.isOptional) return { value, used };
    return resolveRepeated(repetition, reference, used, scope, () => ({ value, used: 0 }));
  }

  /** One output if it is named, so that the others are not evaluated. */
  #outputs(name: string | undefined, span: Span, reader: Scope): Resolved {
    const { module } = this.node;
    const output = (block: Block): Value =>
      this.#values.get(`output.${block.labels[0]}`, block.header, reader, (home) => outputValue(block, home));
    const named = module.blocks.get(`output.${name}`);
    if (named) return { value: output(named), used: 1 };
    if (!module.complete) return { value: unknown(this.prefix, written(span)), used: 0 };
    const all = blocksOfType(module, "output").map((block) => [block.labels[0], output(block)]);
    return { value: record(Object.fromEntries(all), written(span)), used: 0 };
  }

  #resolveResource(key: string, used: number, reference: Reference, scope: Scope): Resolved {
    const block = this.node.module.blocks.get(key);
    const read = block && attributeReader(block, reference.keys.slice(used));
    const origin = written(reference.span);
    const { plan, run } = this.deployment;
    if (!block || !(read || (plan && block.type !== "ephemeral"))) {
      const value = unknown(this.prefix + key, origin);
      const whole = key.startsWith("ephemeral.") ? { ...value, sensitive: true } : value;
      return this.#opaque(block, whole, reference, used, scope);
    }
    return resolveRepeated(this.repetition(block), reference, used, scope, (instance, keys) => {
      const name = `${key}${instance.suffix}`;
      const whole = unknown(this.prefix + name, origin);
      const own = read?.(keys, whole, (part, compute) =>
        this.#values.get(`${name}.${part}`, block.header, scope, ({ failures }) => {
          const inner = { ...instance.scope, failures };
          return tolerate(block.header, inner, () => compute(inner));
        }),
      );
      // What follows from the code keeps its lines, which a fix can edit.
      if (own && (!plan || isKnown(own.value))) return own;
      const planned = plan?.attribute(this.prefix + localAddressOf(block) + instance.suffix, keys, origin);
      if (planned && (!own || isKnown(planned.value))) return { ...planned, value: run.budget.admit(planned.value) };
      return own ?? { value: whole, used: 0 };
    });
  }
}
