import type { OutputOf } from "@/app/_client/index.ts";

export type Flow = OutputOf<"listDecisions">["flows"][number];
export type Topic = Flow["topics"][number];

export const editorUrl = (flow: Pick<Flow, "id">, { step }: Pick<Topic, "step">) =>
  `/flows/${flow.id}?${new URLSearchParams({ step })}`;
