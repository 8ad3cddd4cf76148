import { Plus, ScrollText } from "lucide-react";
import { useState } from "react";
import { type OutputOf, useAction, useOperation, useViewer } from "@/app/_client/index.ts";
import { Button, EditDialog, EmptyState, Field, Input, Loading, ProblemNote, Textarea } from "@/app/_ui/index.ts";
import { ServedMailboxes, useMailboxChoice } from "../_sharing/mailbox-choice.tsx";
import { useMessages } from "./messages.ts";
import { Row, Rows } from "./rows.tsx";

type Skill = OutputOf<"listSkills">["items"][number];

export function Skills() {
  const t = useMessages();
  const { data, problem, loading } = useOperation("listSkills", {}, { live: ["settings"] });
  const [open, setOpen] = useState<{ skill?: Skill }>();
  return (
    <>
      <div className="flex flex-wrap items-start justify-between gap-3">
        <p className="grow basis-64 text-muted text-sm">{t("skill.help")}</p>
        {useViewer().can("publish") && (
          <Button icon={Plus} onClick={() => setOpen({})}>
            {t("skill.add")}
          </Button>
        )}
      </div>
      <ProblemNote problem={problem} />
      {loading && <Loading />}
      {data?.items.length === 0 && (
        <EmptyState
          icon={ScrollText}
          help="reference/agent#memory-and-skills"
          title={t("skill.empty")}
          description={t("skill.emptyHelp")}
        />
      )}
      {Boolean(data?.items.length) && (
        <Rows>
          {data?.items.map((skill) => (
            <Row key={skill.name} icon={ScrollText} title={skill.name} onClick={() => setOpen({ skill })}>
              {skill.description}
              <ServedMailboxes thing={skill} />
            </Row>
          ))}
        </Rows>
      )}
      {open && <SkillDialog skill={open.skill} close={() => setOpen(undefined)} />}
    </>
  );
}

function SkillDialog({ skill, close }: { skill: Skill | undefined; close(): void }) {
  const t = useMessages();
  const readOnly = !useViewer().can("publish");
  const save = useAction("saveSkill", { inline: true });
  const { field: mailboxes, mailboxIds } = useMailboxChoice(skill);
  const remove = useAction("deleteSkill");
  return (
    <EditDialog
      title={skill?.name ?? t("skill.add")}
      readOnly={readOnly}
      action={save}
      save={(field) =>
        save.run({
          name: field("name"),
          description: field("description"),
          instructions: field("instructions"),
          replaces: skill?.name,
          mailboxIds,
        })
      }
      remove={skill && (() => remove.run({ name: skill.name }))}
      close={close}
    >
      <Field label={t("name")}>
        <Input name="name" required maxLength={60} readOnly={readOnly} defaultValue={skill?.name} />
      </Field>
      <Field label={t("skill.when")} hint={t("skill.whenHint")}>
        <Input name="description" required maxLength={200} readOnly={readOnly} defaultValue={skill?.description} />
      </Field>
      <Field label={t("skill.instructions")} hint={t("skill.instructionsHint")}>
        <Textarea name="instructions" required rows={10} readOnly={readOnly} defaultValue={skill?.instructions} />
      </Field>
      {!readOnly && mailboxes}
    </EditDialog>
  );
}
