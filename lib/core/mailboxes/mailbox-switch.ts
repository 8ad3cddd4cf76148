/** Something that is on or off for the whole installation, and the other way round in the mailboxes listed. */
export interface MailboxSwitch {
  on: boolean;
  except: string[];
}

function isOnIn({ on, except }: MailboxSwitch, mailboxId: string): boolean {
  return on !== except.includes(mailboxId);
}

/** Null stands for every mailbox, also those connected later. */
export function isOnInAny(state: MailboxSwitch, mailboxIds: string[] | null): boolean {
  return mailboxIds ? mailboxIds.some((id) => isOnIn(state, id)) : state.on || state.except.length > 0;
}

/** Sets it in these mailboxes and leaves the others as they are. Null sets it everywhere. */
export function switched(state: MailboxSwitch, on: boolean, mailboxIds: string[] | null): MailboxSwitch {
  if (!mailboxIds) return { on, except: [] };
  const others = state.except.filter((id) => !mailboxIds.includes(id));
  return { on: state.on, except: on === state.on ? others : [...others, ...mailboxIds] };
}
