import { RUNGS } from "#engine/steps/step.ts";
import { PRIORITIES } from "#engine/steps/triage.ts";
import { useOperation, useViewer } from "@/app/_client/index.ts";
import { Field, Input, MailboxOptions, Options, Select, useRungName } from "@/app/_ui/index.ts";
import { useStatus } from "../../_shell/views.ts";
import type { Address, FILTERS, Go } from "../address.ts";
import { usePeople } from "../people.ts";
import { useMessages as useTriageMessages } from "../triage/messages.ts";
import { useMessages } from "./messages.ts";

export function Filters({ address, go }: { address: Address; go: Go }) {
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
    onValue: (value: string) => go({ [name]: value, conversation: undefined }),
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
          <Options of={RUNGS} label={rungName} />
        </Select>
      </Field>
      <Field label={t("filter.days")}>
        <Select {...bound("days")}>
          <option value="">{t("filter.any")}</option>
          <Options of={[1, 7, 30, 365]} label={(days) => t("filter.within", { days })} />
        </Select>
      </Field>
      <Field label={t("mailbox")}>
        <Select {...bound("mailboxId")}>
          <option value="">{t("filter.any")}</option>
          <MailboxOptions of={mailboxes} />
        </Select>
      </Field>
      <Field label={t("category")}>
        <Select {...bound("category")}>
          <option value="">{t("filter.any")}</option>
          <Options of={[...categories]} />
        </Select>
      </Field>
      <Field label={t("filter.address")} className="col-span-2">
        <Input type="email" placeholder={t("filter.whole")} {...bound("address")} />
      </Field>
    </div>
  );
}
