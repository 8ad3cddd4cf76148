"use client";

import { useOperation } from "@/app/_client/index.ts";
import { PAGE } from "@/app/_client/paging.ts";
import { useFormat } from "@/app/_i18n/index.ts";
import { Badge, Button } from "@/app/_ui/index.ts";
import type { Actions } from "../actions/use-actions.ts";
import type { Go } from "../address.ts";
import type { Conversation } from "../conversation.ts";
import { useMessages as useInboxMessages } from "../messages.ts";
import { usePeople } from "../people.ts";
import { useLingering } from "./lingering.ts";
import { useMessages } from "./messages.ts";

export function Correspondent({ conversation, actions, go }: { conversation: Conversation; actions: Actions; go: Go }) {
  const t = useMessages();
  const common = useInboxMessages();
  const format = useFormat();
  const { id, name, address, sender, assigneeId } = conversation;
  const assignee = usePeople()?.find((person) => person.id === assigneeId)?.name ?? t("nobody");
  const { data } = useOperation(
    "listConversations",
    { address, limit: PAGE.history + 1 },
    { enabled: useLingering() && address !== "" },
  );
  const others = data?.items.filter((other) => other.id !== id).slice(0, PAGE.history) ?? [];
  return (
    <>
      <div className="flex items-center justify-between gap-2 py-2!">
        <h3 className="shrink-0 font-medium text-muted text-xs">{t("assignee")}</h3>
        {actions.assign ? (
          <Button
            variant="ghost"
            size="sm"
            shortcut={actions.assign.shortcut}
            onClick={actions.assign.run}
            className="-mr-1 min-w-0 shrink"
          >
            <span className="truncate text-ink">{assignee}</span>
          </Button>
        ) : (
          <span className="truncate py-1">{assignee}</span>
        )}
      </div>
      {address && (
        <section className="wrap-anywhere">
          <h3 className="mb-2 font-medium text-muted text-xs">{t("correspondent")}</h3>
          <p className="font-medium">{name}</p>
          <p className="text-muted">{address}</p>
          <p className="mt-2 flex flex-wrap gap-1.5 empty:hidden">
            {sender.blocked && <Badge tone="danger">{t("blocked")}</Badge>}
            {sender.noModel && <Badge tone="accent">{t("noModel")}</Badge>}
          </p>
          {data && <p className="mt-3 mb-1 text-muted text-xs">{t("history", { count: data.total - 1 })}</p>}
          <ul className="-mx-2">
            {others.map((other) => (
              <li key={other.id}>
                <button
                  type="button"
                  onClick={() => go({ conversation: other.id }, "push")}
                  className="flex w-full items-baseline gap-2 rounded-md px-2 py-1 text-left hover:bg-ink/5"
                >
                  <span className="grow truncate">{other.subject || common("noSubject")}</span>
                  <span className="shrink-0 text-muted text-xs">{format.when(other.lastMessageAt)}</span>
                </button>
              </li>
            ))}
          </ul>
          {data?.next && (
            <Button
              variant="ghost"
              size="sm"
              className="-ml-2"
              onClick={() => go({ place: "all", address, q: undefined }, "push")}
            >
              {t("allHistory")}
            </Button>
          )}
        </section>
      )}
    </>
  );
}
