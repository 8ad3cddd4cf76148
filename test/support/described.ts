import Ajv from "ajv/dist/2020.js";
import { expect } from "vitest";
import { publicRoutes } from "#server/http/operations.ts";

/**
 * Calls operations at their public routes, and checks each answer against the app's OpenAPI description. The names of
 * those that succeed are added to `answered`.
 */
export async function describedClient(client, answered) {
  const api = (await client.get("/api/v1/openapi.json")).body;
  const faultsIn = strictChecker(api.components.schemas);
  const routes = new Map(publicRoutes().map((route) => [route.name, route]));

  async function send(name, input = {}, upload = undefined) {
    const { method, path, operation } = routes.get(name);
    const url = `/api/v1${path.replace(/:(\w+)/g, (_all, field) => encodeURIComponent(input[field]))}`;
    const answer = await (method === "GET" || operation.upload
      ? client.send(method, `${url}?${new URLSearchParams({ input: JSON.stringify(input) })}`, upload)
      : client.send(method, url, input));
    const { responses } = api.paths[path.replace(/:(\w+)/g, "{$1}")][method.toLowerCase()];
    const { content } = answer.status < 400 ? responses[answer.status] : api.components.responses.Failure;
    const described = content[answer.response.headers.get("content-type").split(";")[0]] ?? content["*/*"];
    expect.soft(described?.schema ? faultsIn(described.schema, answer.body) : described && [], name).toEqual([]);
    if (answer.status < 400) answered.add(name);
    return answer;
  }

  async function ask(name, input = {}, upload = undefined) {
    const { body } = await send(name, input, upload);
    expect(body?.error, name).toBeUndefined();
    return body;
  }
  return { send, ask };
}

/** The description leaves room for fields of later versions. Here, a field that it does not name is a fault. */
function strictChecker(schemas) {
  const nameIn = ({ $ref }) => $ref.split("/").pop();
  function merged({ allOf, ...schema }) {
    if (!allOf) return schema;
    const [base, own] = [merged(schemas[nameIn(allOf[0])]), allOf[1]];
    const properties = { ...base.properties, ...own.properties };
    return { type: "object", properties, required: [...base.required, ...own.required] };
  }
  function closed(_key, schema) {
    if (schema?.$ref) return { $ref: nameIn(schema) };
    return schema?.type === "object" || schema?.allOf ? { additionalProperties: false, ...merged(schema) } : schema;
  }
  const strict = (schema) => JSON.parse(JSON.stringify(schema, closed));
  const ajv = new Ajv({
    allErrors: true,
    strictTuples: false,
    allowUnionTypes: true,
    inlineRefs: false,
    code: { optimize: false },
  });
  for (const [name, schema] of Object.entries(schemas)) ajv.addSchema(strict(schema), name, undefined, false);

  const compiled = new Map();
  return (schema, body) => {
    if (!compiled.has(schema)) compiled.set(schema, ajv.compile(strict(schema)));
    const validate = compiled.get(schema);
    return validate(body) ? [] : validate.errors.map((error) => [error.instancePath, error.message, error.params]);
  };
}
