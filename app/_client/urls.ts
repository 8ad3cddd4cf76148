export const inboxUrl = (query: Record<string, string>) => `/inbox?${new URLSearchParams(query)}`;

/** Opens a conversation beside the list of all mail, whatever its place. */
export const inAllMailUrl = (conversation: string) => inboxUrl({ place: "all", conversation });

export const editorUrl = (flowId: string, step?: string) =>
  `/flows/${flowId}${step ? `?${new URLSearchParams({ step })}` : ""}`;

export const historyUrl = (mailbox: string) => `/history?${new URLSearchParams({ mailbox })}`;

export const auditionUrl = (mailbox: string) => `/audition?${new URLSearchParams({ mailbox })}`;
