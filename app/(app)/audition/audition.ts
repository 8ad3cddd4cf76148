import type { OutputOf } from "@/app/_client/index.ts";

export type Audition = NonNullable<OutputOf<"getAudition">["audition"]>;

export const USUAL_MINUTES = { writing: 4, checking: 0.5 };
export type Minutes = typeof USUAL_MINUTES;
