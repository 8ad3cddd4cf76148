import { z } from "zod";
import manifest from "../../../package.json" with { type: "json" };
import { inputSchemaOf } from "./input.ts";
import { publicRoutes } from "./operations.ts";

const HEALTH = z.object({ ok: z.boolean() });
const text = { type: "string" };
const PROBLEM = {
  type: "object",
  required: ["error"],
  properties: {
    error: {
      type: "object",
      required: ["code", "message", "remedy"],
      properties: {
        code: text,
        message: text,
        remedy: text,
        values: { type: "object" },
        field: text,
        issues: {
          type: "array",
          items: { type: "object", properties: { path: { type: "array" }, code: text, message: text } },
        },
      },
    },
  },
};

/** Describes /api/v1 from the same operations that answer it. */
export function describeApi(url: string) {
  const paths: Record<string, Record<string, unknown>> = { "/health": { get: describeHealth(url) } };
  const schemas: Record<string, unknown> = { Problem: PROBLEM };
  for (const route of publicRoutes()) {
    const path = route.path.replace(/:(\w+)/g, "{$1}");
    paths[path] = { ...paths[path], [route.method.toLowerCase()]: describeRoute(route, schemas) };
  }
  return {
    openapi: "3.1.0",
    info: { title: "Sortroom", version: manifest.version, description: manifest.description },
    servers: [{ url: `${url}/api/v1` }],
    security: [{ token: [] }],
    paths,
    components: { schemas, securitySchemes: { token: { type: "http", scheme: "bearer" } } },
  };
}

function describeRoute(
  { name, operation, method, path }: ReturnType<typeof publicRoutes>[number],
  schemas: Record<string, unknown>,
) {
  // References inside an input's schema must lead from the root of this document.
  const rebased = JSON.stringify(inputSchemaOf(operation)).replaceAll(
    '"$ref":"#',
    `"$ref":"#/components/schemas/${name}`,
  );
  const { $schema: _dialect, ...input }: ReturnType<typeof inputSchemaOf> = JSON.parse(rebased);
  if (rebased.includes('"$ref"')) schemas[name] = input;
  const { properties = {}, required = [], $defs: _definitions, ...rest } = input;
  const inPath = (field: string) => path.split("/").includes(`:${field}`);
  const takesJson = !operation.upload && (method === "POST" || method === "PUT");
  const fields = Object.entries(properties);
  const body = {
    ...rest,
    properties: Object.fromEntries(fields.filter(([field]) => !inPath(field))),
    required: required.filter((field) => !inPath(field)),
  };
  const content = takesJson ? { "application/json": { schema: body } } : { "application/octet-stream": {} };
  return {
    operationId: name,
    description: `${operation.summary} Needs the "${operation.scope}" scope.`,
    tags: [path.split("/")[1]],
    security: [{ token: [operation.scope] }],
    parameters: fields
      .filter(([field]) => inPath(field) || !takesJson)
      .map(([field, schema]) => ({
        name: field,
        in: inPath(field) ? "path" : "query",
        required: inPath(field) || required.includes(field),
        schema,
      })),
    requestBody:
      takesJson || operation.upload ? { required: operation.upload ?? body.required.length > 0, content } : undefined,
    responses: {
      200: {
        description: "The stored state after the call, or the file asked for.",
        content: jsonContent(operation.output),
      },
      default: {
        description: "What went wrong, and what to do.",
        content: { "application/json": { schema: { $ref: "#/components/schemas/Problem" } } },
      },
    },
  };
}

function describeHealth(url: string) {
  return {
    operationId: "health",
    description: "Says whether the app is up and every mailbox is syncing. Needs no token.",
    servers: [{ url: `${url}/api` }],
    security: [],
    parameters: [],
    responses: {
      200: { description: "All is well.", content: jsonContent(HEALTH) },
      503: {
        description: "The app is starting or stopping, or a mailbox is not syncing.",
        content: jsonContent(HEALTH),
      },
    },
  };
}

function jsonContent(answer: z.ZodType | undefined) {
  return { "application/json": { schema: answer && z.toJSONSchema(answer) } };
}
