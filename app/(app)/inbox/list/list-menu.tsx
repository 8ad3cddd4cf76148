"use client";

import { BookmarkMinus, BookmarkPlus, Ellipsis } from "lucide-react";
import { useState } from "react";
import { type Command, type InputOf, useAction, useCommands, useViewer } from "@/app/_client/index.ts";
import {
  Field,
  FormDialog,
  IconButton,
  Input,
  Menu,
  MenuChoice,
  MenuItem,
  MenuSeparator,
  toast,
} from "@/app/_ui/index.ts";
import type { Address, Go } from "../address.ts";
import { SORTS } from "./list-input.ts";
import { useMessages } from "./messages.ts";
import { useSavedViews } from "./saved-views.ts";
import type { List } from "./use-list.ts";

export function ListMenu({ list, address, go, select }: { list: List; address: Address; go: Go; select?: Command }) {
  const t = useMessages();
  const [naming, setNaming] = useState(false);
  const shown = useSavedViews(address).find(({ current }) => current);
  const remove = useAction("deleteView");
  const sortBy = (sort: string) => go({ place: list.name, sort, conversation: undefined });
  const keep: Command = shown
    ? {
        label: t("view.delete"),
        icon: BookmarkMinus,
        run: async () => (await remove.run({ id: shown.id })) && toast(t("view.deleted", { name: shown.name })),
      }
    : { label: t("view.save"), icon: BookmarkPlus, run: () => setNaming(true) };
  const keeping = useViewer().can("draft") ? [keep] : [];
  useCommands([
    ...SORTS.map((sort) => ({ label: `${t("sort.title")}: ${t(`sort.${sort}`)}`, run: () => sortBy(sort) })),
    ...keeping,
  ]);
  const commands = [...(select ? [select] : []), ...keeping];
  return (
    <>
      <Menu trigger={<IconButton icon={Ellipsis} label={t("options")} />}>
        <MenuChoice
          label={t("sort.title")}
          value={list.sort}
          options={SORTS.map((value) => ({ value, label: t(`sort.${value}`) }))}
          onChange={sortBy}
        />
        {commands.length > 0 && <MenuSeparator />}
        {commands.map(({ label, icon, shortcut, run }) => (
          <MenuItem key={label} icon={icon} shortcut={shortcut} onSelect={run}>
            {label}
          </MenuItem>
        ))}
      </Menu>
      {naming && <NameView list={list} onClose={() => setNaming(false)} />}
    </>
  );
}

function NameView({ list, onClose }: { list: List; onClose(): void }) {
  const t = useMessages();
  const save = useAction("saveView", { inline: true });
  const query = list.query as InputOf<"saveView">["query"];
  return (
    <FormDialog
      size="sm"
      title={t("view.save")}
      description={t("view.hint")}
      action={t("save")}
      submission={save}
      onOpenChange={onClose}
      onSubmit={async (form) => (await save.run({ name: String(form.get("name")), query })) && onClose()}
    >
      <Field label={t("name")}>
        <Input name="name" required maxLength={60} autoComplete="off" />
      </Field>
    </FormDialog>
  );
}
