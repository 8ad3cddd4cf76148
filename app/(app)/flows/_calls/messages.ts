import { messagesHook } from "@/app/_i18n/index.ts";

export const useMessages = messagesHook("flows/calls", {
  flow: "Flow",
  pinned: "The version that you pick stays until you take another.",
  none: "There is no other published flow yet. Publish one, or make one from some steps of this flow.",
  copy: "This step holds a copy. It works as it is, but gets no newer versions.",
  saveCopy: "Save it as a flow",
  open: "Open {name}",
  newer: "Version {number, number} has been published",
  take: "Use version {number, number}",
  values: "Values that it needs",
  steps: "Its steps",
  found: "Later steps can use what it finds: {names}.",
  unpack: "Put its steps here instead",
  callers: "Called by",
  noCallers: "No flow calls this one yet. Publish it, then add “Call a flow” to another.",
  atVersion: "version {number, number}",
  selected: "{count, plural, one {# step} other {# steps}} selected",
  split: "Make into a flow",
  splitAbout:
    "The steps move to a flow of their own, which this one calls and others can too. Mail is handled as before.",
  name: "Name of the new flow",
  chosen: "Steps",
  made: "“{name}” is now a flow of its own. Undo brings its steps back here.",
});
