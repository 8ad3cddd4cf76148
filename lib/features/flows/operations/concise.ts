import { PAGE_ITEMS, pageOfItems } from "#core/operations/concise.ts";
import { diffFlows } from "#engine/flow/diff.ts";
import type { Flow } from "#engine/flow/flow.ts";
import { type FlowProblem, withPath } from "#engine/flow/problems.ts";

interface ReadDraft {
  id: string;
  revision: number;
  definition: Flow;
  published: { number: number; definition: Flow } | null;
  problems: FlowProblem[];
}

export function standingOf({ id, revision, definition, published, problems }: ReadDraft, url: string) {
  const changes = published ? diffFlows(published.definition, definition) : [];
  const first = (lines: string[]) =>
    lines.length > PAGE_ITEMS ? [...lines.slice(0, PAGE_ITEMS), `and ${lines.length - PAGE_ITEMS} more`] : lines;
  return {
    flow: id,
    revision,
    publishedVersion: published?.number ?? null,
    unpublished: first(
      changes.map((one) =>
        "step" in one ? `${one.type} ${one.step}${one.was ? `, which was ${one.was}` : ""}` : `changed the ${one.type}`,
      ),
    ),
    problems: first(problems.map(withPath).map(({ severity, message, remedy }) => `${severity}: ${message} ${remedy}`)),
    link: `${url}/flows/${id}`,
  };
}

export function pageOfSteps({ name, start, steps }: Flow, cursor: string | undefined) {
  const { items, next } = pageOfItems(Object.entries(steps), cursor);
  return { name, start, steps: Object.fromEntries(items), next };
}
