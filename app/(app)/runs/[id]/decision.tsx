"use client";

import { usePhrase } from "@/app/_i18n/index.ts";
import { ModelSays, Mood, RequestLine } from "../../inbox/decision/marks.tsx";
import type { Timeline } from "./parts.tsx";

/** Why the mail took its route, and what became of each request. */
export function DecisionSummary({ decision }: { decision: NonNullable<Timeline["decision"]> }) {
  const phrase = usePhrase();
  const { explanation, reason, upset, urgent, itemised, requests } = decision;
  const listed = itemised ? requests.map((request, place) => ({ ...request, place, standing: request.status })) : [];
  return (
    <div className="flex flex-col gap-2 text-sm">
      <p className="wrap-anywhere flex flex-wrap items-center gap-x-2 gap-y-1 text-base">
        {phrase(explanation)}
        <Mood upset={upset} urgent={urgent} />
      </p>
      <ModelSays reason={reason} />
      <ol className="flex flex-col gap-2 empty:hidden">
        {listed.map((request) => (
          <li key={request.place}>
            <RequestLine request={request} />
          </li>
        ))}
      </ol>
    </div>
  );
}
