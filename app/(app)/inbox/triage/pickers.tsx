"use client";

import { Minus, Plus } from "lucide-react";
import { useState } from "react";
import { isSameTag, PRIORITIES, type Priority, withTags } from "#engine/steps/triage.ts";
import { DAY, HOUR, MINUTE } from "#platform/base/time.ts";
import { useOperation, useViewer } from "@/app/_client/index.ts";
import { useFormat } from "@/app/_i18n/index.ts";
import { Button, Field, Input, Picker } from "@/app/_ui/index.ts";
import { useMessages as useActionMessages } from "../actions/messages.ts";
import { usePeople } from "../people.ts";
import { PRIORITY_ICONS } from "./marks.tsx";
import { useMessages } from "./messages.ts";

// Each serves one conversation and a selection alike.

interface Picking<Value> {
  current?: Value;
  onPick(value: Value): void;
  onClose(): void;
}

export function TagPicker({
  of,
  onPick,
  onClose,
}: Picking<{ add?: string[]; remove?: string[] }> & { of: { tags: string[] }[] }) {
  const t = useMessages();
  const known = useOperation("listTags", {}).data?.items.map(({ name }) => name) ?? [];
  const held = withTags(
    [],
    of.flatMap(({ tags }) => tags),
  );
  const lacking = (tag: string) => of.length === 0 || of.some(({ tags }) => !tags.some((own) => isSameTag(own, tag)));
  const choices = [
    ...known.filter(lacking).map((tag) => ({ label: tag, icon: Plus, run: () => onPick({ add: [tag] }) })),
    ...held.map((tag) => ({ label: t("removeTag", { tag }), icon: Minus, run: () => onPick({ remove: [tag] }) })),
  ];
  const fromWords = (tag: string) => ({ label: t("newTag", { tag }), icon: Plus, run: () => onPick({ add: [tag] }) });
  return <Picker title={t("typeTag")} choices={choices} fromWords={fromWords} onClose={onClose} />;
}

export function PriorityPicker({ current, onPick, onClose }: Picking<Priority>) {
  const t = useMessages();
  const choices = PRIORITIES.map((priority) => ({
    label: t(`priorities.${priority}`),
    icon: PRIORITY_ICONS[priority],
    current: priority === current,
    run: () => onPick(priority),
  }));
  return <Picker numbered title={t("priority")} choices={choices} onClose={onClose} />;
}

export function AssignPicker({
  mailboxIds,
  current,
  onPick,
  onClose,
}: Picking<string | null> & { mailboxIds: string[] }) {
  const t = useActionMessages();
  const viewer = useViewer();
  const choice = (id: string | null, label: string) => ({
    label,
    hint: id === viewer.id ? t("assignDialog.me") : undefined,
    current: id === current,
    run: () => onPick(id),
  });
  const people = usePeople()
    ?.filter((person) => mailboxIds.every((id) => person.mailboxIds?.includes(id) ?? true))
    .sort((a, b) => Number(b.id === viewer.id) - Number(a.id === viewer.id));
  const choices = people && [...people.map((person) => choice(person.id, person.name)), choice(null, t("nobody"))];
  return <Picker title={t("assignDialog.title")} choices={choices} onClose={onClose} />;
}

export function SnoozePicker({ onPick, onClose }: Picking<number>) {
  const t = useActionMessages();
  const format = useFormat();
  const [now] = useState(() => new Date());
  const morningIn = (days: number) => new Date(now.getFullYear(), now.getMonth(), now.getDate() + days, 8).getTime();
  const times = {
    hour: now.getTime() + HOUR,
    tomorrow: morningIn(1),
    monday: morningIn((8 - now.getDay()) % 7 || 7),
    week: now.getTime() + 7 * DAY,
  };
  const choices = (["hour", "tomorrow", "monday", "week"] as const).map((name) => ({
    label: t(`snoozeDialog.${name}`),
    hint: format.dateTime(times[name]),
    run: () => onPick(times[name]),
  }));
  return (
    <Picker numbered title={t("snoozeDialog.title")} choices={choices} onClose={onClose}>
      <form
        className="flex items-end gap-2"
        onSubmit={(event) => {
          // Not an `action`: that runs as a transition, and the lingering dialog would swallow the next key.
          event.preventDefault();
          onClose();
          onPick(new Date(String(new FormData(event.currentTarget).get("until"))).getTime());
        }}
      >
        <Field label={t("snoozeDialog.custom")} className="grow">
          <Input
            name="until"
            type="datetime-local"
            required
            min={asTyped(now.getTime())}
            defaultValue={asTyped(times.tomorrow)}
          />
        </Field>
        <Button type="submit">{t("snooze")}</Button>
      </form>
    </Picker>
  );
}

/** Local time, as a date-and-time field holds it. */
function asTyped(at: number): string {
  return new Date(at - new Date(at).getTimezoneOffset() * MINUTE).toISOString().slice(0, 16);
}
