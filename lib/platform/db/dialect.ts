/** Fixed for the process, because the schema's tables are built for one dialect when they are imported. */
export const dialect: "postgres" | "sqlite" = process.env.DATABASE_URL ? "postgres" : "sqlite";

/** In the data folder. */
export const DATABASE_FILE = "sortroom.db";
