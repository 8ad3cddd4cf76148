"use client";

import { useOperation } from "@/app/_client/index.ts";
import { PAGE } from "@/app/_client/paging.ts";
import { useFormat } from "@/app/_i18n/index.ts";
import { Badge, Button } from "@/app/_ui/index.ts";
import type { Go } from "../address.ts";
import { rowChoiceIn } from "../customer/choice.ts";
import { CustomerRows } from "../customer/customer-rows.tsx";
import { RowChoice } from "../customer/pick-row.tsx";
import type { CustomerActions } from "../customer/use-customer-actions.tsx";
import type { SteadyView } from "../steady-view.ts";
import { useLingering } from "./lingering.ts";
import { useMessages } from "./messages.ts";

export function Correspondent({ view, customer, go }: { view: SteadyView; customer: CustomerActions; go: Go }) {
  const t = useMessages();
  const format = useFormat();
  const { conversation } = view;
  const { id, name, address, sender } = conversation;
  const { pickRow, merge } = customer;
  const { data } = useOperation("listConversations", { address, limit: PAGE.history + 1 }, { enabled: useLingering() });
  const others = data?.items.filter((other) => other.id !== id).slice(0, PAGE.history) ?? [];
  return (
    <section className="wrap-anywhere">
      <h3 className="mb-2 font-medium text-muted text-xs">{t("correspondent")}</h3>
      <p className="font-medium">{name}</p>
      <p className="text-muted">{address}</p>
      <p className="mt-2 flex flex-wrap gap-1.5 empty:hidden">
        {sender.blocked && <Badge tone="danger">{t("blocked")}</Badge>}
        {sender.noModel && <Badge tone="accent">{t("noModel")}</Badge>}
      </p>
      {pickRow && <RowChoice view={view} pickRow={pickRow} />}
      <CustomerRows conversation={conversation} besides={pickRow && rowChoiceIn(conversation)?.rows} />
      {data && <p className="mt-3 mb-1 text-muted text-xs">{t("history", { count: data.total - 1 })}</p>}
      <ul className="-mx-2">
        {others.map((other) => (
          <li key={other.id}>
            <button
              type="button"
              onClick={() => go({ conversation: other.id }, "push")}
              className="flex w-full items-baseline gap-2 rounded-md px-2 py-1 text-left hover:bg-ink/5"
            >
              {["approval", "person", "problem"].includes(other.place) && (
                <span
                  role="img"
                  aria-label={t("open")}
                  title={t("open")}
                  className="size-1.5 shrink-0 self-center rounded-full bg-accent"
                />
              )}
              <span className="grow truncate">{other.subject || t("noSubject")}</span>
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
      {merge && others.length > 0 && (
        <Button
          variant="ghost"
          size="sm"
          icon={merge.icon}
          shortcut={merge.shortcut}
          onClick={merge.run}
          className="-mx-2 -mb-1 w-[calc(100%+1rem)]"
        >
          <span className="grow truncate text-left">{merge.label}</span>
        </Button>
      )}
    </section>
  );
}
