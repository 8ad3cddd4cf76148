export { assigneeOf, assignees } from "#core/conversations/assignees.ts";
