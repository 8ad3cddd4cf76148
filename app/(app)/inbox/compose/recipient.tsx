"use client";

import { useId } from "react";
import { useOperation } from "@/app/_client/index.ts";
import { Field, Input, Options } from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";

/** One address, with those lately written to on offer. */
export function Recipient() {
  const list = useId();
  const recent = useOperation("listRecipients", {}).data?.items ?? [];
  return (
    <Field label={useMessages()("to")}>
      <Input name="to" list={list} required inputMode="email" autoCapitalize="none" autoComplete="off" />
      <datalist id={list}>
        <Options of={recent} />
      </datalist>
    </Field>
  );
}

/** A pasted "Name <address>" is as good as a bare address. What is neither is left for the server to name. */
export function addressesIn(typed: string): string[] {
  return typed.toLowerCase().match(/[^\s<>,;"]+@[^\s<>,;"]+/g) ?? typed.match(/\S+/g) ?? [];
}

/** Several stay together, and are refused, so that none is dropped unseen. */
export const oneAddressIn = (typed: unknown) => addressesIn(String(typed)).join(", ");
