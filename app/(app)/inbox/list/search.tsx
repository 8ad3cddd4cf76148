"use client";

import { ListFilter, Search as SearchIcon } from "lucide-react";
import { type ChangeEvent, type ReactNode, useRef, useState } from "react";
import { RUNGS } from "#engine/steps/step.ts";
import { PRIORITIES } from "#engine/steps/triage.ts";
import { useHotkeys, useOperation, useViewer } from "@/app/_client/index.ts";
import { Button, cn, Field, IconButton, Input, Kbd, Options, Select, useRungName } from "@/app/_ui/index.ts";
import { KEYS } from "../../_shell/shortcuts.tsx";
import { useStatus } from "../../_shell/views.ts";
import { type Address, FILTERS, type Go } from "../address.ts";
import { usePeople } from "../people.ts";
import { useMessages as useTriageMessages } from "../triage/messages.ts";
import { useMessages } from "./messages.ts";

/** `children` are further buttons for its row. */
export function Search({ address, go, children }: { address: Address; go: Go; children: ReactNode }) {
  const t = useMessages();
  const input = useRef<HTMLInputElement>(null);
  const placeBefore = useRef<string>(undefined);
  const filtered = FILTERS.some((name) => address[name]);
  const [opened, setOpened] = useState(false);
  useHotkeys({ [KEYS.search]: () => input.current?.select() });

  /** A search looks everywhere, and clearing it leads back to where it began. */
  function search(q: string) {
    if (!address.q) placeBefore.current = address.place;
    go({ q, place: q ? "all" : placeBefore.current, conversation: undefined });
  }

  return (
    <search className="shrink-0 px-3 pb-2.5">
      <div className="flex gap-0.5">
        <div className="relative flex grow items-center">
          <SearchIcon aria-hidden className="pointer-events-none absolute left-2.5 size-3.5 text-muted" />
          <Input
            ref={input}
            type="search"
            aria-label={t("search")}
            placeholder={t("search")}
            maxLength={500}
            value={address.q ?? ""}
            onChange={(event) => search(event.target.value)}
            onKeyDown={({ key, currentTarget }) => {
              if (key === "Escape" && address.q) search("");
              if (key === "Enter" || key === "Escape") currentTarget.blur();
            }}
            className="peer border-transparent bg-ink/5 pl-8 text-sm focus:bg-surface"
          />
          {!address.q && (
            <Kbd
              aria-hidden
              keys={KEYS.search}
              className="pointer-events-none absolute right-2 peer-focus:hidden max-md:hidden"
            />
          )}
        </div>
        <IconButton
          icon={ListFilter}
          label={t("filter.title")}
          aria-expanded={opened}
          onClick={() => setOpened(!opened)}
          className={cn(filtered && "bg-accent-soft text-accent")}
        />
        {children}
      </div>
      {opened && <Filters address={address} go={go} />}
      {filtered && (
        <Button
          variant="ghost"
          size="sm"
          className="mt-2 w-full"
          onClick={() => go(Object.fromEntries(FILTERS.map((name) => [name, undefined])))}
        >
          {t("filter.clear")}
        </Button>
      )}
    </search>
  );
}

function Filters({ address, go }: { address: Address; go: Go }) {
  const t = useMessages();
  const rungName = useRungName();
  const viewer = useViewer();
  const people = usePeople() ?? [];
  const { mailboxes = [] } = useStatus();
  const { data: known = [] } = useOperation("listCategories", {}, { live: ["flows"] });
  // A link may name a category that the flow no longer has.
  const categories = new Set(address.category ? [...known, address.category] : known);
  const used = useOperation("listTags", {}).data?.items.map(({ name }) => name) ?? [];
  const tags = [...new Set(address.tag ? [...used, address.tag] : used)];
  const triage = useTriageMessages();
  const bound = (name: (typeof FILTERS)[number]) => ({
    value: address[name] ?? "",
    onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLSelectElement>) =>
      go({ [name]: target.value, conversation: undefined }),
  });
  return (
    <div className="-mx-1 mt-2 grid max-h-[45dvh] grid-cols-2 gap-x-2 gap-y-3 overflow-y-auto p-1">
      <Field label={t("filter.assignee")}>
        <Select {...bound("assignee")}>
          <option value="">{t("filter.anyone")}</option>
          <option value="nobody">{t("nobody")}</option>
          {people.map(({ id, name }) => (
            <option key={id} value={id}>
              {id === viewer.id ? t("filter.me") : name}
            </option>
          ))}
        </Select>
      </Field>
      <Field label={t("filter.tag")}>
        <Select {...bound("tag")}>
          <option value="">{t("filter.any")}</option>
          <Options of={tags} />
        </Select>
      </Field>
      <Field label={triage("priority")}>
        <Select {...bound("priority")}>
          <option value="">{t("filter.any")}</option>
          <Options of={PRIORITIES} label={(priority) => triage(`priorities.${priority}`)} />
        </Select>
      </Field>
      <Field label={triage("due")}>
        <Select {...bound("due")}>
          <option value="">{t("filter.any")}</option>
          <Options of={["soon", "overdue"] as const} label={(due) => t(`filter.${due}`)} />
        </Select>
      </Field>
      <Field label={t("filter.rung")}>
        <Select {...bound("rung")}>
          <option value="">{t("filter.any")}</option>
          {RUNGS.map((rung) => (
            <option key={rung} value={rung}>
              {rungName(rung)}
            </option>
          ))}
        </Select>
      </Field>
      <Field label={t("filter.days")}>
        <Select {...bound("days")}>
          <option value="">{t("filter.any")}</option>
          {[1, 7, 30, 365].map((days) => (
            <option key={days} value={days}>
              {t("filter.within", { days })}
            </option>
          ))}
        </Select>
      </Field>
      <Field label={t("mailbox")}>
        <Select {...bound("mailboxId")}>
          <option value="">{t("filter.any")}</option>
          {mailboxes.map(({ id, address }) => (
            <option key={id} value={id}>
              {address}
            </option>
          ))}
        </Select>
      </Field>
      <Field label={t("category")}>
        <Select {...bound("category")}>
          <option value="">{t("filter.any")}</option>
          {[...categories].map((category) => (
            <option key={category} value={category}>
              {category}
            </option>
          ))}
        </Select>
      </Field>
      <Field label={t("filter.address")} className="col-span-2">
        <Input type="email" placeholder={t("filter.whole")} {...bound("address")} />
      </Field>
    </div>
  );
}
