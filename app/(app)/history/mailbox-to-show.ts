export function mailboxToShow<Mailbox extends { id: string; sample: boolean }>(
  all: Mailbox[] | undefined,
  asked: string | null | undefined,
): Mailbox | undefined {
  return all?.find(({ id }) => id === asked) ?? all?.find(({ sample }) => !sample) ?? all?.[0];
}
