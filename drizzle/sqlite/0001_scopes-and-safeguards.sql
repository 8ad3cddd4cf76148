CREATE TABLE `held_decisions` (
	`conversation_id` text PRIMARY KEY NOT NULL,
	`mailbox_id` text NOT NULL,
	`id` text NOT NULL,
	`decided_by` text NOT NULL,
	`decision` text NOT NULL
);--> statement-breakpoint
CREATE TABLE `undo_records` (
	`conversation_id` text PRIMARY KEY NOT NULL,
	`expires_at` integer NOT NULL,
	`after` text NOT NULL,
	`before` text NOT NULL
);--> statement-breakpoint
CREATE TABLE `flagged_messages` (
	`message_id` text PRIMARY KEY NOT NULL,
	`mailbox_id` text NOT NULL,
	`conversation_id` text NOT NULL
);--> statement-breakpoint
CREATE TABLE `reading_attempts` (
	`mailbox_id` text NOT NULL,
	`reader` text NOT NULL,
	`key` text NOT NULL,
	`deaths` integer NOT NULL,
	PRIMARY KEY(`mailbox_id`, `reader`, `key`)
);--> statement-breakpoint
CREATE TABLE `warned_drafts` (
	`draft_id` text PRIMARY KEY NOT NULL,
	`mailbox_id` text NOT NULL,
	`conversation_id` text NOT NULL
);--> statement-breakpoint
CREATE TABLE `erasures` (
	`id` text PRIMARY KEY NOT NULL,
	`address_hash` text NOT NULL,
	`at` integer NOT NULL,
	`installation` text NOT NULL,
	`fingerprints` text NOT NULL
);--> statement-breakpoint
CREATE INDEX `erasures_address` ON `erasures` (`address_hash`);--> statement-breakpoint
ALTER TABLE `skills` ADD `mailbox_ids` text;--> statement-breakpoint
ALTER TABLE `tool_servers` ADD `mailbox_ids` text;--> statement-breakpoint
ALTER TABLE `assistant_tokens` ADD `first_used_at` integer;--> statement-breakpoint
ALTER TABLE `invitations` ADD `invited_by` text;--> statement-breakpoint
ALTER TABLE `conversations` ADD `linked_to` text;--> statement-breakpoint
ALTER TABLE `conversations` ADD `unseen` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `conversations` ADD `blocked` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `conversations` ADD `unreadable` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `conversations` ADD `closed` integer DEFAULT false NOT NULL;--> statement-breakpoint
CREATE INDEX `conversations_linked` ON `conversations` (`linked_to`) WHERE linked_to is not null;--> statement-breakpoint
CREATE INDEX `conversations_unseen` ON `conversations` (`place`,`mailbox_id`) WHERE unseen;--> statement-breakpoint
ALTER TABLE `sender_rules` ADD `blocked_except` text DEFAULT '[]' NOT NULL;--> statement-breakpoint
ALTER TABLE `sender_rules` ADD `no_model_except` text DEFAULT '[]' NOT NULL;--> statement-breakpoint
ALTER TABLE `drafts` ADD `unfinished` text;--> statement-breakpoint
ALTER TABLE `flows` ADD `home_mailbox_ids` text;--> statement-breakpoint
ALTER TABLE `flows` ADD `shared` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `promotions` ADD `ways` text;--> statement-breakpoint
ALTER TABLE `knowledge_documents` ADD `mailbox_ids` text;--> statement-breakpoint
CREATE INDEX `knowledge_documents_mailboxes` ON `knowledge_documents` (`mailbox_ids`,`id`);--> statement-breakpoint
ALTER TABLE `knowledge_drafts` ADD `mailbox_ids` text;--> statement-breakpoint
ALTER TABLE `http_secrets` ADD `mailbox_ids` text;--> statement-breakpoint
ALTER TABLE `lookup_tables` ADD `mailbox_ids` text;--> statement-breakpoint
ALTER TABLE `folders` ADD `latest_at` integer;--> statement-breakpoint
ALTER TABLE `mailboxes` ADD `send_outage` text;--> statement-breakpoint
ALTER TABLE `runs` ADD `rolled_back` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `snippets` ADD `revision` integer DEFAULT 1 NOT NULL;--> statement-breakpoint
insert into recounts (id, conversation_id, due_at) select conversation_id, conversation_id, 0 from counted_conversations;--> statement-breakpoint
delete from proposal_searches;--> statement-breakpoint
UPDATE conversations SET unreadable = true WHERE problem LIKE '%"code":"mail-%';--> statement-breakpoint
UPDATE conversations SET closed = true WHERE place = 'done' AND (
  EXISTS (SELECT 1 FROM runs WHERE runs.id = conversations.run_id AND runs.status IN ('superseded', 'person'))
  OR EXISTS (SELECT 1 FROM drafts WHERE drafts.conversation_id = conversations.id AND drafts.run_id = conversations.run_id AND drafts.status || '' = 'rejected')
);--> statement-breakpoint
UPDATE flows SET home_mailbox_ids = coalesce(
  (SELECT json_array(runs.mailbox_id) FROM runs WHERE runs.flow_id = flows.id ORDER BY runs.id DESC LIMIT 1),
  (SELECT users.mailbox_ids FROM flow_drafts LEFT JOIN users ON users.id = json_extract(flow_drafts.author, '$.id')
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
