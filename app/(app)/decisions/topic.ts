import type { OutputOf } from "@/app/_client/index.ts";

export type Flow = OutputOf<"listDecisions">["flows"][number];
export type Topic = Flow["topics"][number];
