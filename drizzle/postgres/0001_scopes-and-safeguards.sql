CREATE TABLE "held_decisions" (
	"conversation_id" text PRIMARY KEY NOT NULL,
	"mailbox_id" text NOT NULL,
	"id" text NOT NULL,
	"decided_by" text NOT NULL,
	"decision" text NOT NULL
);--> statement-breakpoint
CREATE TABLE "undo_records" (
	"conversation_id" text PRIMARY KEY NOT NULL,
	"expires_at" bigint NOT NULL,
	"after" text NOT NULL,
	"before" text NOT NULL
);--> statement-breakpoint
CREATE TABLE "flagged_messages" (
	"message_id" text PRIMARY KEY NOT NULL,
	"mailbox_id" text NOT NULL,
	"conversation_id" text NOT NULL
);--> statement-breakpoint
CREATE TABLE "reading_attempts" (
	"mailbox_id" text NOT NULL,
	"reader" text NOT NULL,
	"key" text NOT NULL,
	"deaths" bigint NOT NULL,
	CONSTRAINT "reading_attempts_mailbox_id_reader_key_pk" PRIMARY KEY("mailbox_id","reader","key")
);--> statement-breakpoint
CREATE TABLE "warned_drafts" (
	"draft_id" text PRIMARY KEY NOT NULL,
	"mailbox_id" text NOT NULL,
	"conversation_id" text NOT NULL
);--> statement-breakpoint
CREATE TABLE "erasures" (
	"id" text PRIMARY KEY NOT NULL,
	"address_hash" text NOT NULL,
	"at" bigint NOT NULL,
	"installation" text NOT NULL,
	"fingerprints" text NOT NULL
);--> statement-breakpoint
ALTER TABLE "skills" ADD COLUMN "mailbox_ids" text;--> statement-breakpoint
ALTER TABLE "tool_servers" ADD COLUMN "mailbox_ids" text;--> statement-breakpoint
ALTER TABLE "assistant_tokens" ADD COLUMN "first_used_at" bigint;--> statement-breakpoint
ALTER TABLE "invitations" ADD COLUMN "invited_by" text;--> statement-breakpoint
ALTER TABLE "conversations" ADD COLUMN "linked_to" text;--> statement-breakpoint
ALTER TABLE "conversations" ADD COLUMN "unseen" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "conversations" ADD COLUMN "blocked" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "conversations" ADD COLUMN "unreadable" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "conversations" ADD COLUMN "closed" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "sender_rules" ADD COLUMN "blocked_except" text DEFAULT '[]' NOT NULL;--> statement-breakpoint
ALTER TABLE "sender_rules" ADD COLUMN "no_model_except" text DEFAULT '[]' NOT NULL;--> statement-breakpoint
ALTER TABLE "drafts" ADD COLUMN "unfinished" text;--> statement-breakpoint
ALTER TABLE "flows" ADD COLUMN "home_mailbox_ids" text;--> statement-breakpoint
ALTER TABLE "flows" ADD COLUMN "shared" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "promotions" ADD COLUMN "ways" text;--> statement-breakpoint
ALTER TABLE "knowledge_documents" ADD COLUMN "mailbox_ids" text;--> statement-breakpoint
ALTER TABLE "knowledge_drafts" ADD COLUMN "mailbox_ids" text;--> statement-breakpoint
ALTER TABLE "http_secrets" ADD COLUMN "mailbox_ids" text;--> statement-breakpoint
ALTER TABLE "lookup_tables" ADD COLUMN "mailbox_ids" text;--> statement-breakpoint
ALTER TABLE "folders" ADD COLUMN "latest_at" bigint;--> statement-breakpoint
ALTER TABLE "mailboxes" ADD COLUMN "send_outage" text;--> statement-breakpoint
ALTER TABLE "runs" ADD COLUMN "rolled_back" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "snippets" ADD COLUMN "revision" bigint DEFAULT 1 NOT NULL;--> statement-breakpoint
CREATE INDEX "erasures_address" ON "erasures" USING btree ("address_hash");--> statement-breakpoint
CREATE INDEX "conversations_linked" ON "conversations" USING btree ("linked_to") WHERE linked_to is not null;--> statement-breakpoint
CREATE INDEX "conversations_unseen" ON "conversations" USING btree ("place","mailbox_id") WHERE unseen;--> statement-breakpoint
CREATE INDEX "knowledge_documents_mailboxes" ON "knowledge_documents" USING btree ("mailbox_ids","id");--> statement-breakpoint
insert into recounts (id, conversation_id, due_at) select conversation_id, conversation_id, 0 from counted_conversations;--> statement-breakpoint
delete from proposal_searches;--> statement-breakpoint
UPDATE conversations SET unreadable = true WHERE problem LIKE '%"code":"mail-%';--> statement-breakpoint
UPDATE conversations SET closed = true WHERE place = 'done' AND (
  EXISTS (SELECT 1 FROM runs WHERE runs.id = conversations.run_id AND runs.status IN ('superseded', 'person'))
  OR EXISTS (SELECT 1 FROM drafts WHERE drafts.conversation_id = conversations.id AND drafts.run_id = conversations.run_id AND drafts.status || '' = 'rejected')
);--> statement-breakpoint
UPDATE flows SET home_mailbox_ids = coalesce(
  (SELECT json_build_array(runs.mailbox_id)::text FROM runs WHERE runs.flow_id = flows.id ORDER BY runs.id DESC LIMIT 1),
  (SELECT users.mailbox_ids FROM flow_drafts LEFT JOIN users ON users.id = flow_drafts.author::json ->> 'id'
    WHERE flow_drafts.flow_id = flows.id ORDER BY flow_drafts.revision LIMIT 1)
) WHERE NOT EXISTS (SELECT 1 FROM mailboxes WHERE mailboxes.flow_id = flows.id);--> statement-breakpoint
UPDATE "settings" SET "key" = 'sending-pause', "value" = '{"on":' || "value" || ',"except":[]}' WHERE "key" = 'sending-paused';--> statement-breakpoint
-- An outside assistant was an author of the kind "agent". These columns hold authors alone, and no steps.
UPDATE audit_log SET actor = replace(actor, '"kind":"agent"', '"kind":"assistant"') WHERE actor LIKE '%"kind":"agent"%';--> statement-breakpoint
UPDATE drafts SET author = replace(author, '"kind":"agent"', '"kind":"assistant"') WHERE author LIKE '%"kind":"agent"%';--> statement-breakpoint
UPDATE drafts SET decided_by = replace(decided_by, '"kind":"agent"', '"kind":"assistant"') WHERE decided_by LIKE '%"kind":"agent"%';--> statement-breakpoint
UPDATE draft_revisions SET author = replace(author, '"kind":"agent"', '"kind":"assistant"') WHERE author LIKE '%"kind":"agent"%';--> statement-breakpoint
UPDATE flow_versions SET author = replace(author, '"kind":"agent"', '"kind":"assistant"') WHERE author LIKE '%"kind":"agent"%';--> statement-breakpoint
UPDATE flow_drafts SET author = replace(author, '"kind":"agent"', '"kind":"assistant"') WHERE author LIKE '%"kind":"agent"%';--> statement-breakpoint
UPDATE flow_drafts SET editors = replace(editors, '"kind":"agent"', '"kind":"assistant"') WHERE editors LIKE '%"kind":"agent"%';--> statement-breakpoint
UPDATE knowledge_documents SET author = replace(author, '"kind":"agent"', '"kind":"assistant"') WHERE author LIKE '%"kind":"agent"%';--> statement-breakpoint
UPDATE knowledge_drafts SET author = replace(author, '"kind":"agent"', '"kind":"assistant"') WHERE author LIKE '%"kind":"agent"%';--> statement-breakpoint
UPDATE internal_notes SET author = replace(author, '"kind":"agent"', '"kind":"assistant"') WHERE author LIKE '%"kind":"agent"%';--> statement-breakpoint
UPDATE memories SET accepted_by = replace(accepted_by, '"kind":"agent"', '"kind":"assistant"') WHERE accepted_by LIKE '%"kind":"agent"%';--> statement-breakpoint
UPDATE promotions SET promoted_by = replace(promoted_by, '"kind":"agent"', '"kind":"assistant"') WHERE promoted_by LIKE '%"kind":"agent"%';--> statement-breakpoint
UPDATE proposals SET decided_by = replace(decided_by, '"kind":"agent"', '"kind":"assistant"') WHERE decided_by LIKE '%"kind":"agent"%';--> statement-breakpoint
UPDATE eval_cases SET author = replace(author, '"kind":"agent"', '"kind":"assistant"') WHERE author LIKE '%"kind":"agent"%';--> statement-breakpoint
UPDATE eval_runs SET author = replace(author, '"kind":"agent"', '"kind":"assistant"') WHERE author LIKE '%"kind":"agent"%';--> statement-breakpoint
UPDATE agent_events SET event = replace(event, '"by":{"kind":"agent"', '"by":{"kind":"assistant"') WHERE type IN ('decision', 'rewind');
