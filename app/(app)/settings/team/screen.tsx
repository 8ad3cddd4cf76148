"use client";

import { Ellipsis, KeyRound, Link2, ShieldCheck, SlidersHorizontal, UserMinus, UserPlus, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Access } from "#features/accounts/team.ts";
import { useAccountMessages } from "@/app/_accounts/messages.ts";
import { type OutputOf, useAction, useOperation, useViewer } from "@/app/_client/index.ts";
import { useFormat } from "@/app/_i18n/index.ts";
import { Avatar, Badge, Button, Card, IconButton, Loading, Menu, MenuItem, PageHeader } from "@/app/_ui/index.ts";
import { AccessDialog, InviteDialog } from "./access-dialogs.tsx";
import { useMessages } from "./messages.ts";
import { LinkDialog, RecoverDialog, RemoveDialog } from "./person-dialogs.tsx";

type Team = OutputOf<"listAccounts">;

export function TeamScreen() {
  const t = useMessages();
  const format = useFormat();
  const viewer = useViewer();
  const { data: team, problem } = useOperation("listAccounts", {}, { live: ["accounts"] });
  const invite = useAction("invitePerson");
  const withdraw = useAction("withdrawInvitation");
  const [dialog, setDialog] = useState<ReactNode>();
  const close = () => setDialog(undefined);
  if (!team) return <Loading problem={problem} />;
  const { people, invitations, mailboxes } = team;

  async function inviteAgain({ email, role, mailboxIds }: Team["invitations"][number]) {
    const made = email && (await invite.run({ email, role, mailboxIds }));
    if (made) setDialog(<LinkDialog {...made} email={email} close={close} />);
  }

  return (
    <>
      <PageHeader
        title={t("title")}
        description={t("help")}
        actions={
          <Button
            variant="primary"
            icon={UserPlus}
            onClick={() => setDialog(<InviteDialog mailboxes={mailboxes} close={close} />)}
          >
            {t("invite")}
          </Button>
        }
      />
      <Card title={t("people", { count: people.length })}>
        <ul className="-my-3 divide-y">
          {people.map((person) => (
            <Row
              key={person.id}
              name={person.name}
              detail={person.email}
              access={person}
              mailboxes={mailboxes}
              badges={
                <>
                  {person.id === viewer.id && <Badge tone="accent">{t("you")}</Badge>}
                  {person.twoFactorEnabled && (
                    <Badge tone="success">
                      <ShieldCheck aria-hidden className="size-3" />
                      {t("twoFactor")}
                    </Badge>
                  )}
                </>
              }
            >
              <MenuItem
                icon={SlidersHorizontal}
                onSelect={() => setDialog(<AccessDialog person={person} mailboxes={mailboxes} close={close} />)}
              >
                {t("changeAccess")}
              </MenuItem>
              <MenuItem icon={KeyRound} onSelect={() => setDialog(<RecoverDialog person={person} close={close} />)}>
                {t("recover")}
              </MenuItem>
              <MenuItem
                icon={UserMinus}
                danger
                onSelect={() => setDialog(<RemoveDialog person={person} close={close} />)}
              >
                {t("remove")}
              </MenuItem>
            </Row>
          ))}
        </ul>
      </Card>
      {invitations.length > 0 && (
        <Card title={t("invitations")}>
          <ul className="-my-3 divide-y">
            {invitations.map((invitation) => (
              <Row
                key={invitation.id}
                name={invitation.email ?? ""}
                detail={t("openUntil", { date: format.date(invitation.expiresAt) })}
                access={invitation}
                mailboxes={mailboxes}
              >
                <MenuItem icon={Link2} onSelect={() => inviteAgain(invitation)}>
                  {t("newLink")}
                </MenuItem>
                <MenuItem icon={X} danger onSelect={() => withdraw.run({ id: invitation.id })}>
                  {t("withdraw")}
                </MenuItem>
              </Row>
            ))}
          </ul>
        </Card>
      )}
      {dialog}
    </>
  );
}

interface RowProps {
  name: string;
  detail: string;
  badges?: ReactNode;
  access: Access;
  mailboxes: Team["mailboxes"];
  /** The row's menu. */
  children: ReactNode;
}

function Row({ name, detail, badges, access: { role, mailboxIds }, mailboxes, children }: RowProps) {
  const t = useMessages();
  const common = useAccountMessages();
  const addresses = mailboxes.filter(({ id }) => mailboxIds?.includes(id)).map(({ address }) => address);
  const some = addresses.length === 1 ? addresses[0] : t("someMailboxes", { count: addresses.length });
  return (
    <li className="flex items-center gap-3 py-3">
      <Avatar name={name} className="size-8 text-xs" />
      <div className="flex min-w-0 grow gap-x-4 gap-y-1 max-sm:flex-col sm:items-center">
        <div className="min-w-0 grow">
          <p className="flex flex-wrap items-center gap-x-2 font-medium">
            <span className="truncate">{name}</span>
            {badges}
          </p>
          <p className="truncate text-muted text-sm">{detail}</p>
        </div>
        <div className="shrink-0 text-sm max-sm:flex max-sm:gap-2 sm:max-w-52 sm:text-right">
          <p>{common(`role.${role}`)}</p>
          <p className="truncate text-muted">{mailboxIds ? some : t("allMailboxes")}</p>
        </div>
      </div>
      <Menu trigger={<IconButton icon={Ellipsis} label={t("actionsFor", { name })} />}>{children}</Menu>
    </li>
  );
}
