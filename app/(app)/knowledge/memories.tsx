import { Brain, Check, Lightbulb, Pencil, Plus, Trash2, UserRound } from "lucide-react";
import { useState } from "react";
import { type OutputOf, useAction, useOperation, useViewer } from "@/app/_client/index.ts";
import { PAGE } from "@/app/_client/paging.ts";
import { useFormat } from "@/app/_i18n/index.ts";
import {
  Button,
  EditDialog,
  EmptyState,
  Field,
  IconButton,
  Input,
  Loading,
  MailboxOptions,
  ProblemNote,
  Select,
  Textarea,
} from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";
import { Rows } from "./rows.tsx";

type Memory = OutputOf<"listMemories">["items"][number];

export function Memories() {
  const t = useMessages();
  const [open, setOpen] = useState<{ memory?: Memory }>();
  const all = useOperation("listMemories", { limit: 1 }, { live: ["progress"] });
  return (
    <>
      <div className="flex flex-wrap items-start justify-between gap-3">
        <p className="grow basis-64 text-muted text-sm">{t("memory.help")}</p>
        {useViewer().can("approve") && (
          <Button icon={Plus} onClick={() => setOpen({})}>
            {t("memory.add")}
          </Button>
        )}
      </div>
      <ProblemNote problem={all.problem} />
      {all.loading && <Loading />}
      {all.data?.total === 0 && (
        <EmptyState
          icon={Brain}
          help="reference/agent#memory-and-skills"
          title={t("memory.empty")}
          description={t("memory.emptyHelp")}
        />
      )}
      <Group status="proposed" edit={(memory) => setOpen({ memory })} />
      <Group status="accepted" edit={(memory) => setOpen({ memory })} />
      {open && <MemoryDialog memory={open.memory} close={() => setOpen(undefined)} />}
    </>
  );
}

function Group({ status, edit }: { status: Memory["status"]; edit(memory: Memory): void }) {
  const t = useMessages();
  const [limit, setLimit] = useState(PAGE.memories);
  const { data } = useOperation("listMemories", { status, limit }, { live: ["progress"], keepPrevious: true });
  if (!data?.total) return null;
  return (
    <section aria-label={t(`memory.${status}`)} className="flex flex-col gap-2">
      <h2 className="font-medium text-muted text-xs">{t(`memory.${status}`)}</h2>
      <Rows>
        {data.items.map((memory) => (
          <MemoryRow key={memory.id} memory={memory} edit={() => edit(memory)} />
        ))}
      </Rows>
      {data.next && (
        <Button className="self-center" onClick={() => setLimit(limit + PAGE.memories)}>
          {t("more")}
        </Button>
      )}
    </section>
  );
}

function MemoryRow({
  memory: { id, text, address, status, createdAt, conversationId },
  edit,
}: {
  memory: Memory;
  edit(): void;
}) {
  const t = useMessages();
  const format = useFormat();
  const accept = useAction("acceptMemory");
  const remove = useAction("deleteMemory");
  const Icon = address ? UserRound : Lightbulb;
  return (
    <li className="flex flex-wrap items-start justify-end gap-x-3 gap-y-2 px-4 py-3">
      <div className="flex min-w-0 grow basis-64 gap-3">
        <Icon aria-hidden className="mt-0.5 size-4 shrink-0 text-muted" />
        <div className="wrap-anywhere min-w-0">
          <p>{text}</p>
          <p className="mt-0.5 text-muted text-xs">
            {address ?? t("memory.lesson")} · {format.when(createdAt)}
            {conversationId && " · "}
            {conversationId && (
              <a className="link underline" href={`/inbox?conversation=${conversationId}`}>
                {t("memory.source")}
              </a>
            )}
          </p>
        </div>
      </div>
      {useViewer().can("approve") && (
        <div className="flex gap-1">
          <IconButton size="sm" icon={Pencil} label={t("edit")} onClick={edit} />
          {status === "proposed" && (
            <>
              <IconButton
                size="sm"
                icon={Trash2}
                label={t("delete")}
                pending={remove.pending}
                onClick={() => remove.run({ id })}
              />
              <Button size="sm" icon={Check} pending={accept.pending} onClick={() => accept.run({ id, text })}>
                {t("accept")}
              </Button>
            </>
          )}
        </div>
      )}
    </li>
  );
}

function MemoryDialog({ memory, close }: { memory: Memory | undefined; close(): void }) {
  const t = useMessages();
  const add = useAction("addMemory", { inline: true });
  const accept = useAction("acceptMemory", { inline: true });
  const remove = useAction("deleteMemory");
  const mailboxes = useOperation("listMailboxes", {}, { enabled: !memory }).data?.items ?? [];
  return (
    <EditDialog
      title={memory ? (memory.address ?? t("memory.lesson")) : t("memory.add")}
      description={t("memory.saving")}
      action={memory ? accept : add}
      save={(field) =>
        memory
          ? accept.run({ id: memory.id, text: field("text") })
          : add.run({ mailboxId: field("mailbox"), address: field("address") || undefined, text: field("text") })
      }
      remove={memory && (() => remove.run({ id: memory.id }))}
      close={close}
    >
      <Field label={t("memory.text")}>
        <Textarea name="text" required rows={3} defaultValue={memory?.text} />
      </Field>
      {!memory && (
        <div className="grid gap-4 sm:grid-cols-2">
          <Field label={t("memory.address")} hint={t("memory.addressHint")}>
            <Input name="address" type="email" />
          </Field>
          <Field label={t("mailbox")}>
            <Select name="mailbox" required>
              <MailboxOptions of={mailboxes} />
            </Select>
          </Field>
        </div>
      )}
    </EditDialog>
  );
}
