import { randomUUID } from "node:crypto";

/** An empty database for one test: the variables that name it, and how to drop it. SQLite needs only a folder. */
export async function freshDatabase() {
  const server = process.env.DATABASE_URL;
  if (!server) return { env: {}, drop: async () => {} };
  const name = `test_${randomUUID().replaceAll("-", "")}`;
  const url = Object.assign(new URL(server), { pathname: name }).href;
  await administer(server, `create database ${name}`);
  return { env: { DATABASE_URL: url }, drop: () => administer(server, `drop database ${name} with (force)`) };
}

async function administer(server, statement) {
  const { default: pg } = await import("pg");
  const client = new pg.Client(server);
  await client.connect();
  await client.query(statement).finally(() => client.end());
}
