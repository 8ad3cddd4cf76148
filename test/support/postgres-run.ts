/** Vitest's global set-up: names this run's databases, and drops them at its end. */
export default function setUp(project) {
  const server = project.config.env.DATABASE_URL;
  const prefix = `test_${process.pid}`;
  project.provide("databasePrefix", prefix);
  return async () => {
    const { rows } = await administer(server, `select datname from pg_database where datname ^@ '${prefix}_'`);
    await Promise.all(rows.map(({ datname }) => administer(server, `drop database ${datname} with (force)`)));
  };
}

export async function administer(url, statement) {
  const { default: pg } = await import("pg");
  const client = new pg.Client(url);
  await client.connect();
  return client.query(statement).finally(() => client.end());
}
