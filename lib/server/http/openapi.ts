import { readFile } from "node:fs/promises";
import type { z } from "zod";
import { packagePath } from "#platform/base/config.ts";
import manifest from "../../../package.json" with { type: "json" };
import { inputSchemaOf } from "./input.ts";
import { publicRoutes } from "./operations.ts";

type Schema = z.core.JSONSchema.JSONSchema;

/** The build derives these from the types that the operations return; see scripts/answers. */
interface Answers {
  /** By operation: the schema of its JSON, or the media type of its file. */
  answers: Record<string, { json: Schema } | { file: string }>;
  problem: Schema;
  schemas: Record<string, Schema>;
}

const HEALTH: Schema = { type: "object", properties: { ok: { type: "boolean" } }, required: ["ok"] };

/** Describes /api/v1 from the same operations that answer it. */
export async function describeApi(url: string) {
  const { answers, problem, schemas }: Answers = JSON.parse(
    await readFile(packagePath("dist", "answers.json"), "utf8"),
  );
  const paths: Record<string, Record<string, unknown>> = { "/health": { get: describeHealth(url) } };
  for (const route of publicRoutes()) {
    const path = route.path.replace(/:(\w+)/g, "{$1}");
    const responses = {
      200: describeAnswer(answers[route.name], route.name),
      default: { $ref: "#/components/responses/Failure" },
    };
    paths[path] = { ...paths[path], [route.method.toLowerCase()]: { ...describeRequest(route, schemas), responses } };
  }
  const Failure = {
    description: "What went wrong, and what to do.",
    content: json({ type: "object", properties: { error: problem }, required: ["error"] }),
  };
  return {
    openapi: "3.1.0",
    info: { title: "Sortroom", version: manifest.version, description: manifest.description },
    servers: [{ url: `${url}/api/v1` }],
    security: [{ token: [] }],
    paths,
    components: { schemas, responses: { Failure }, securitySchemes: { token: { type: "http", scheme: "bearer" } } },
  };
}

function describeRequest(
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
      200: { description: "All is well.", content: json(HEALTH) },
      503: {
        description: "The app is starting or stopping, or a mailbox is not syncing.",
        content: json(HEALTH),
      },
    },
  };
}

function describeAnswer(answer: Answers["answers"][string] | undefined, name: string) {
  if (!answer) throw new Error(`The build has not described the answer of ${name}.`);
  if ("json" in answer)
    return { description: "What was asked for, or the state after the call.", content: json(answer.json) };
  const headers = { "Content-Disposition": { description: "Holds the file's name.", schema: { type: "string" } } };
  return { description: "A file.", headers, content: { [answer.file]: {} } };
}

function json(schema: Schema) {
  return { "application/json": { schema } };
}
