export async function saveDraft(app, definition) {
  const id = app.flowId;
  return app.call("saveFlowDraft", { id, base: (await app.call("getFlow", { id })).revision, definition });
}

export async function publish(app, definition) {
  await app.call("publishFlow", { id: app.flowId, revision: (await saveDraft(app, definition)).revision });
}

export async function replay(app, definition, input = {}) {
  await saveDraft(app, definition);
  await app.call("startReplay", { id: app.flowId, ...input });
  await app.settle();
  return app.call("getReplay", { id: app.flowId });
}

/** A copy of a flow, after `edit` has changed its steps. */
export function edited(flow, edit) {
  const copy = structuredClone(flow);
  edit(copy.steps, copy);
  return copy;
}

/** A copy of a flow with other names for its steps and categories. */
export function renamed(flow, names) {
  const rename = (json, [from, to]) => json.replaceAll(`"${from}"`, `"${to}"`);
  return JSON.parse(Object.entries(names).reduce(rename, JSON.stringify(flow)));
}
