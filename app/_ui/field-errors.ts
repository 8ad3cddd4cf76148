"use client";

import { useEffect, useRef, useState } from "react";
import type { Problem } from "#platform/base/errors.ts";
import { type Issue, issueOf } from "#platform/base/issues.ts";
import { useIssue, useProblem } from "../_i18n/hooks.ts";

type Control = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

/** Every `Field` on the page, with how to put an error under it. */
const fields = new Map<HTMLElement, (error: Problem | Issue | undefined) => void>();

/** A `Field`'s error, from the server or from the browser's own checks. It lasts until the field is changed. */
export function useFieldError() {
  const ref = useRef<HTMLDivElement>(null);
  const [found, setFound] = useState<Problem | Issue>();
  const [sayIssue, sayProblem] = [useIssue(), useProblem()];
  useEffect(() => {
    const field = ref.current;
    if (!field) return;
    fields.set(field, setFound);
    return () => void fields.delete(field);
  }, []);

  // The browser's bubble would speak the browser's language, and only for one field.
  function onInvalid(event: { target: EventTarget; preventDefault(): void }) {
    const control = event.target as Control;
    if (control.validity.customError) return;
    event.preventDefault();
    setFound(browserIssue(control));
    if (control.form?.querySelector(":invalid:not(fieldset)") === control) reveal(control);
  }

  function say(error: Problem | Issue): string {
    if (!("remedy" in error)) return sayIssue(error);
    const { message, remedy } = sayProblem(error);
    return `${message} ${remedy}`;
  }

  return { found: found && say(found), listeners: { ref, onInvalid, onChange: () => setFound(undefined) } };
}

/** Clears the errors of the form that is being sent, and returns how to show its next ones. */
export function startAttempt(): (problem: Problem) => Problem | undefined {
  const form = document.activeElement?.closest("form, [role=dialog]") ?? document.body;
  for (const [field, show] of fields) if (form.contains(field)) show(undefined);
  return (problem) => showAtFields(form, problem);
}

/** Returns what no field has shown. */
function showAtFields(form: Element, problem: Problem): Problem | undefined {
  const named = [...fields].flatMap(([field, show]) => {
    const control = form.contains(field) && field.querySelector<Control>("[name]:enabled");
    return control ? [{ control, show }] : [];
  });
  const marked = new Set<Control>();
  /** The control `aliases` takes the path `settings.aliases.2`. Of several, the longest name wins. */
  function mark(path: string, error: Problem | Issue): boolean {
    const [field] = named
      .filter(({ control }) => `.${path}.`.includes(`.${control.name}.`))
      .sort((one, other) => other.control.name.length - one.control.name.length);
    if (field && !marked.has(field.control)) field.show(error);
    if (field) marked.add(field.control);
    return Boolean(field);
  }
  // Only a request's own issues have the paths of a form. Those of a flow or a file lead into that.
  const ofRequest = problem.code === "bad-input" ? problem.issues : undefined;
  const left = ofRequest?.filter((issue) => !mark(issue.path.join("."), issue));
  const allShown = left?.length === 0 || (problem.field !== undefined && mark(problem.field, problem));
  const [first] = marked;
  if (first) reveal(first);
  return allShown ? undefined : { ...problem, issues: left ?? problem.issues };
}

function reveal(control: Control) {
  control.closest("details")?.setAttribute("open", "");
  control.focus();
}

function browserIssue(control: Control): Issue {
  const { validity, type } = control;
  const limit = (name: string) => {
    const text = control.getAttribute(name) ?? "";
    return { limit: Number.isNaN(Number(text)) ? text.replace("T", " ") : Number(text) };
  };
  if (validity.badInput) return issueOf(type === "number" ? "not-number" : type === "time" ? "not-time" : "not-date");
  if (validity.valueMissing) return issueOf("required");
  if (validity.typeMismatch) return issueOf(type === "email" ? "not-email" : "not-url");
  if (validity.tooShort) return issueOf("too-short", limit("minlength"));
  if (validity.tooLong) return issueOf("too-long", limit("maxlength"));
  if (validity.rangeUnderflow) return issueOf("too-low", limit("min"));
  if (validity.rangeOverflow) return issueOf("too-high", limit("max"));
  if (!validity.stepMismatch) return issueOf("unfit");
  const step = control.getAttribute("step") ?? "1";
  return step === "1" ? issueOf("not-whole") : issueOf("not-in-steps", { step });
}
