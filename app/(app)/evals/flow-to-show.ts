/** The flow that the address names, else one that sorts mail, else any. */
export function flowToShow<Flow extends { id: string; mailboxes: unknown[] }>(flows: Flow[], asked?: string | null) {
  return flows.find(({ id }) => id === asked) ?? flows.find(({ mailboxes }) => mailboxes.length > 0) ?? flows[0];
}
