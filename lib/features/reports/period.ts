import { z } from "zod";

export const period = { days: z.coerce.number().int().min(1).max(731).default(30), mailboxId: z.string().optional() };
