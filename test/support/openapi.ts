import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { Ajv } from "ajv";
import { StandIn } from "../../stand-in/stand-in.ts";

const NOT_REST = ["POST /graphql", "GET /codeload/{owner}/{repo}/{ref}"];

const file = createRequire(import.meta.url).resolve("@octokit/openapi/generated/api.github.com.json");
// OpenAPI 3.0 puts `nullable` beside `oneOf`, `anyOf` and `enum`, where JSON Schema needs it spelt out.
const description = JSON.parse(readFileSync(file, "utf8"), (key, value) => {
  if (key === "example" || key === "examples" || key === "discriminator") return undefined;
  if (value?.nullable !== true) return value;
  const { nullable: _, ...schema } = value;
  return { anyOf: [schema, { type: "null" }] };
});
const ajv = new Ajv({ strict: false, validateFormats: false, validateSchema: false, inlineRefs: false });
ajv.addSchema({ components: { schemas: description.components.schemas } }, "api");
const validators = new WeakMap();

const follow = (node) =>
  node?.$ref
    ? node.$ref
        .split("/")
        .slice(1)
        .reduce((at, key) => at[key], description)
    : node;

function schemaErrors(holder, data) {
  const schema = follow(holder)?.content?.["application/json"]?.schema;
  if (!schema) return [];
  if (!validators.has(schema)) {
    validators.set(schema, ajv.compile(JSON.parse(JSON.stringify(schema).replaceAll('"#/', '"api#/'))));
  }
  const validate = validators.get(schema);
  return validate(JSON.parse(JSON.stringify(data))) ? [] : [ajv.errorsText(validate.errors)];
}

/** How a request that the stand-in accepted, or its answer, departs from GitHub's API description. */
export function departures({ call, route, status, query, requestBody, responseBody }) {
  if (!route) return [`${call}: unknown to the stand-in`];
  if (status === 500) return [`${call}: ${responseBody.message}`];
  if (status >= 400 || NOT_REST.includes(route)) return [];
  const [method, path] = route.split(" ");
  const operation = description.paths[path]?.[method.toLowerCase()];
  if (!operation?.responses[status]) return [`${route}: GitHub never answers ${status}`];
  const parameters = (operation.parameters ?? []).map((parameter) => follow(parameter).name);
  const fields = operation.requestBody?.content["application/json"].schema.properties ?? {};
  return [
    ...[...query.keys()].filter((name) => !parameters.includes(name)).map((name) => `unknown parameter ${name}`),
    ...Object.keys(requestBody).flatMap((name) => (name in fields ? [] : `unknown field ${name}`)),
    ...schemaErrors(operation.requestBody, requestBody).map((error) => `request ${error}`),
    ...schemaErrors(operation.responses[status], responseBody).map((error) => `answer ${error}`),
  ].map((problem) => `${route}: ${problem}`);
}

/** A stand-in whose every exchange is checked. Expect `problems` to stay empty. */
export async function startCheckedStandIn() {
  const github = await StandIn.start();
  const problems = [];
  github.onExchange = (exchange) => problems.push(...departures(exchange));
  return { github, problems };
}
