"use client";

import { Ellipsis } from "lucide-react";
import { type ComponentProps, Fragment } from "react";
import { type Command, useViewer } from "@/app/_client/index.ts";
import { Button, cn, IconButton, Menu, MenuItem, MenuSeparator } from "@/app/_ui/index.ts";
import { KEYS } from "../../_shell/shortcuts.tsx";
import { lastWriting } from "../conversation.ts";
import type { CustomerActions } from "../customer/use-customer-actions.tsx";
import { useMessages as useInboxMessages } from "../messages.ts";
import type { SteadyView } from "../steady-view.ts";
import { useMessages } from "./messages.ts";
import type { Actions } from "./use-actions.ts";

const BAR = "flex h-14 shrink-0 items-center gap-2 border-t px-3 md:px-6";

/** It keeps its place and height whatever it says, so that nothing above it moves. */
export function ActionBar({
  view,
  actions,
  customer,
}: {
  view: SteadyView;
  actions: Actions;
  customer: CustomerActions;
}) {
  const t = useMessages();
  const common = useInboxMessages();
  const { can } = useViewer();
  const { news, busy } = view;
  if (news) {
    return (
      <div role="alert" className={cn(BAR, "justify-between bg-warning-soft")}>
        <p className="line-clamp-2 font-medium text-sm text-warning">
          {common(`changed.${news.type}`, { name: "name" in news ? news.name : "" })}
        </p>
        <Button shortcut={KEYS.latest} onClick={view.showLatest}>
          {common("changed.show")}
        </Button>
      </div>
    );
  }
  if (!can("approve")) return <p className={cn(BAR, "text-muted text-sm")}>{t("readOnly")}</p>;

  const { approve, arrived, sendAgain, edit, reject, redo, close, reopen } = actions;
  const passedOn = view.conversation.handOver?.code === "colleague-forward" ? actions.answerForwarded : undefined;
  const main = approve ?? arrived ?? actions.takeOver ?? passedOn ?? customer.nextStep ?? edit;
  // A draft from a version that was rolled back is more likely to be redone than rejected.
  const rolledBack = view.draft?.problem?.code === "hold-rolled-back" ? redo : undefined;
  const second = sendAgain ?? rolledBack ?? reject ?? close ?? reopen;
  const labelOf = (command: Command) =>
    command === close ? t("close") : command === actions.agent ? t("agentShort") : command.label;
  // A template reads no note, so the agent is the way to other words.
  const again = view.conversation.noAgent || lastWriting(view.conversation) >= 0 ? redo : (actions.agent ?? redo);
  const roomy = [edit, reject, again, close, view.draft ? undefined : actions.forward].filter(
    (command) => command && command !== main && command !== second,
  );
  return (
    <fieldset disabled={busy} className={cn(BAR, "min-w-0")}>
      <Action
        command={main}
        variant={reopen && main === edit ? "secondary" : "primary"}
        className="min-w-0 shrink max-md:order-last max-md:grow"
      />
      <Action
        command={second}
        short={second && labelOf(second)}
        className="max-md:min-w-0 max-md:shrink max-[27rem]:[&>svg]:hidden"
      />
      {roomy.map(
        (command) =>
          command && (
            <Action
              key={command.label}
              command={{ ...command, label: labelOf(command), icon: undefined }}
              variant="ghost"
              className="@max-[44rem]:hidden"
            />
          ),
      )}
      <Menu
        side="top"
        align="start"
        trigger={<IconButton icon={Ellipsis} label={t("more")} className="max-md:order-first" />}
      >
        {menuGroups(actions, customer, [main, second]).map((group, place) => (
          <Fragment key={group[0]?.label}>
            {place > 0 && <MenuSeparator />}
            {group.map(({ label, icon, shortcut, run }) => (
              <MenuItem key={label} icon={icon} shortcut={shortcut} onSelect={run}>
                {label}
              </MenuItem>
            ))}
          </Fragment>
        ))}
      </Menu>
    </fieldset>
  );
}

/** The reply, other mail, the team's order, what the mail is about, and the sender. */
function menuGroups(actions: Actions, customer: CustomerActions, buttons: (Command | undefined)[]): Command[][] {
  const named = [
    [actions.answerForwarded, actions.forward, actions.writeAbout],
    [actions.assign, actions.tag, actions.priority, actions.snooze, actions.wake],
    [customer.pickRow, customer.merge, customer.split, actions.category, actions.fixRequests, actions.saveCase],
    [actions.block, actions.noModel],
  ];
  return [actions.commands.filter((command) => !named.flat().includes(command)), ...named]
    .map((group) => group.flatMap((command) => (command && !buttons.includes(command) ? command : [])))
    .filter((group) => group.length > 0);
}

interface ActionProps extends ComponentProps<typeof Button> {
  command: Command | undefined;
  /** The label on a phone. */
  short?: string;
}

function Action({ command, short, ...look }: ActionProps) {
  if (!command) return null;
  const { label, icon, shortcut, run } = command;
  // The second click of a double click would land on the next conversation's button.
  return (
    <Button {...look} icon={icon} shortcut={shortcut} onClick={({ detail }) => detail <= 1 && run()}>
      {short && short !== label ? (
        <>
          <span className="max-md:hidden">{label}</span>
          <span className="md:hidden">{short}</span>
        </>
      ) : (
        <span className="truncate">{label}</span>
      )}
    </Button>
  );
}
