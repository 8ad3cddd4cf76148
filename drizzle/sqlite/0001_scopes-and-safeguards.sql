-- Format 1 had no foreign keys, so rows could outlive their owners. Such a mail is still not answered again.
INSERT INTO forgotten_mail (fingerprint) SELECT fingerprint FROM messages WHERE mailbox_id IN (SELECT id FROM mailboxes)
  AND NOT EXISTS (SELECT 1 FROM conversations WHERE conversations.id = messages.conversation_id) ON CONFLICT DO NOTHING;--> statement-breakpoint
DELETE FROM conversations WHERE NOT EXISTS (SELECT 1 FROM mailboxes WHERE mailboxes.id = conversations.mailbox_id);--> statement-breakpoint
DELETE FROM daily_counts WHERE NOT EXISTS (SELECT 1 FROM mailboxes WHERE mailboxes.id = daily_counts.mailbox_id);--> statement-breakpoint
DELETE FROM draft_mirrors WHERE NOT EXISTS (SELECT 1 FROM mailboxes WHERE mailboxes.id = draft_mirrors.mailbox_id);--> statement-breakpoint
DELETE FROM eval_cases WHERE NOT EXISTS (SELECT 1 FROM flows WHERE flows.id = eval_cases.flow_id);--> statement-breakpoint
DELETE FROM eval_cases WHERE mailbox_id IS NOT NULL AND NOT EXISTS (SELECT 1 FROM mailboxes WHERE mailboxes.id = eval_cases.mailbox_id);--> statement-breakpoint
DELETE FROM eval_runs WHERE NOT EXISTS (SELECT 1 FROM flows WHERE flows.id = eval_runs.flow_id);--> statement-breakpoint
DELETE FROM flow_drafts WHERE NOT EXISTS (SELECT 1 FROM flows WHERE flows.id = flow_drafts.flow_id);--> statement-breakpoint
DELETE FROM folders WHERE NOT EXISTS (SELECT 1 FROM mailboxes WHERE mailboxes.id = folders.mailbox_id);--> statement-breakpoint
DELETE FROM history_imports WHERE NOT EXISTS (SELECT 1 FROM mailboxes WHERE mailboxes.id = history_imports.mailbox_id);--> statement-breakpoint
DELETE FROM mailbox_accounts WHERE NOT EXISTS (SELECT 1 FROM mailboxes WHERE mailboxes.id = mailbox_accounts.mailbox_id);--> statement-breakpoint
DELETE FROM memories WHERE NOT EXISTS (SELECT 1 FROM mailboxes WHERE mailboxes.id = memories.mailbox_id);--> statement-breakpoint
DELETE FROM notice_channels WHERE mailbox_id IS NOT NULL AND NOT EXISTS (SELECT 1 FROM mailboxes WHERE mailboxes.id = notice_channels.mailbox_id);--> statement-breakpoint
DELETE FROM promotions WHERE NOT EXISTS (SELECT 1 FROM flows WHERE flows.id = promotions.flow_id);--> statement-breakpoint
DELETE FROM proposal_searches WHERE NOT EXISTS (SELECT 1 FROM mailboxes WHERE mailboxes.id = proposal_searches.mailbox_id);--> statement-breakpoint
DELETE FROM proposals WHERE NOT EXISTS (SELECT 1 FROM mailboxes WHERE mailboxes.id = proposals.mailbox_id);--> statement-breakpoint
DELETE FROM replays WHERE NOT EXISTS (SELECT 1 FROM flows WHERE flows.id = replays.flow_id);--> statement-breakpoint
DELETE FROM counted_conversations WHERE NOT EXISTS (SELECT 1 FROM conversations WHERE conversations.id = counted_conversations.conversation_id);--> statement-breakpoint
DELETE FROM drafts WHERE NOT EXISTS (SELECT 1 FROM conversations WHERE conversations.id = drafts.conversation_id);--> statement-breakpoint
DELETE FROM eval_results WHERE NOT EXISTS (SELECT 1 FROM eval_runs WHERE eval_runs.id = eval_results.eval_run_id);--> statement-breakpoint
DELETE FROM eval_results WHERE NOT EXISTS (SELECT 1 FROM eval_cases WHERE eval_cases.id = eval_results.case_id);--> statement-breakpoint
DELETE FROM eval_results WHERE mailbox_id IS NOT NULL AND NOT EXISTS (SELECT 1 FROM mailboxes WHERE mailboxes.id = eval_results.mailbox_id);--> statement-breakpoint
DELETE FROM internal_notes WHERE NOT EXISTS (SELECT 1 FROM conversations WHERE conversations.id = internal_notes.conversation_id);--> statement-breakpoint
DELETE FROM messages WHERE NOT EXISTS (SELECT 1 FROM conversations WHERE conversations.id = messages.conversation_id);--> statement-breakpoint
DELETE FROM presence WHERE NOT EXISTS (SELECT 1 FROM conversations WHERE conversations.id = presence.conversation_id);--> statement-breakpoint
DELETE FROM recounts WHERE NOT EXISTS (SELECT 1 FROM conversations WHERE conversations.id = recounts.conversation_id);--> statement-breakpoint
DELETE FROM runs WHERE NOT EXISTS (SELECT 1 FROM conversations WHERE conversations.id = runs.conversation_id);--> statement-breakpoint
DELETE FROM agent_events WHERE NOT EXISTS (SELECT 1 FROM runs WHERE runs.id = agent_events.run_id);--> statement-breakpoint
DELETE FROM assistant_saves WHERE draft_id IS NOT NULL AND NOT EXISTS (SELECT 1 FROM drafts WHERE drafts.id = assistant_saves.draft_id);--> statement-breakpoint
DELETE FROM assistant_saves WHERE flow_id IS NOT NULL AND NOT EXISTS (SELECT 1 FROM flows WHERE flows.id = assistant_saves.flow_id);--> statement-breakpoint
DELETE FROM draft_revisions WHERE NOT EXISTS (SELECT 1 FROM drafts WHERE drafts.id = draft_revisions.draft_id);--> statement-breakpoint
DELETE FROM learned_examples WHERE NOT EXISTS (SELECT 1 FROM messages WHERE messages.id = learned_examples.message_id);--> statement-breakpoint
DELETE FROM mailbox_tasks WHERE NOT EXISTS (SELECT 1 FROM messages WHERE messages.id = mailbox_tasks.message_id);--> statement-breakpoint
DELETE FROM open_traces WHERE NOT EXISTS (SELECT 1 FROM runs WHERE runs.id = open_traces.run_id);--> statement-breakpoint
DELETE FROM replay_answers WHERE NOT EXISTS (SELECT 1 FROM messages WHERE messages.id = replay_answers.message_id);--> statement-breakpoint
DELETE FROM unindexed_messages WHERE NOT EXISTS (SELECT 1 FROM messages WHERE messages.id = unindexed_messages.id);--> statement-breakpoint
DELETE FROM unsettled_messages WHERE NOT EXISTS (SELECT 1 FROM messages WHERE messages.id = unsettled_messages.message_id);--> statement-breakpoint
CREATE TABLE `assignment_turns` (
	`mailbox_id` text NOT NULL,
	`among` text NOT NULL,
	`last_id` text NOT NULL,
	PRIMARY KEY(`mailbox_id`, `among`),
	FOREIGN KEY (`mailbox_id`) REFERENCES `mailboxes`(`id`) ON UPDATE no action ON DELETE cascade
);--> statement-breakpoint
CREATE TABLE `flagged_messages` (
	`message_id` text PRIMARY KEY NOT NULL,
	`mailbox_id` text NOT NULL,
	`conversation_id` text NOT NULL,
	FOREIGN KEY (`message_id`) REFERENCES `messages`(`id`) ON UPDATE no action ON DELETE cascade
);--> statement-breakpoint
CREATE TABLE `held_decisions` (
	`conversation_id` text PRIMARY KEY NOT NULL,
	`mailbox_id` text NOT NULL,
	`id` text NOT NULL,
	`decided_by` text NOT NULL,
	`decision` text NOT NULL,
	FOREIGN KEY (`conversation_id`) REFERENCES `conversations`(`id`) ON UPDATE no action ON DELETE cascade
);--> statement-breakpoint
CREATE TABLE `undo_records` (
	`conversation_id` text PRIMARY KEY NOT NULL,
	`expires_at` integer NOT NULL,
	`after` text NOT NULL,
	`before` text NOT NULL,
	`bulk_id` text,
	FOREIGN KEY (`conversation_id`) REFERENCES `conversations`(`id`) ON UPDATE no action ON DELETE cascade
);--> statement-breakpoint
CREATE TABLE `reading_attempts` (
	`mailbox_id` text NOT NULL,
	`reader` text NOT NULL,
	`key` text NOT NULL,
	`deaths` integer NOT NULL,
	PRIMARY KEY(`mailbox_id`, `reader`, `key`),
	FOREIGN KEY (`mailbox_id`) REFERENCES `mailboxes`(`id`) ON UPDATE no action ON DELETE cascade
);--> statement-breakpoint
CREATE TABLE `warned_drafts` (
	`draft_id` text PRIMARY KEY NOT NULL,
	`mailbox_id` text NOT NULL,
	`conversation_id` text NOT NULL,
	FOREIGN KEY (`draft_id`) REFERENCES `drafts`(`id`) ON UPDATE no action ON DELETE cascade
);--> statement-breakpoint
CREATE TABLE `audition_mails` (
	`audition_id` text NOT NULL,
	`message_id` text NOT NULL,
	`reply_id` text NOT NULL,
	`opener_id` text,
	`group_id` text NOT NULL,
	`position` integer NOT NULL,
	`result` text,
	`draft` text,
	PRIMARY KEY(`audition_id`, `message_id`),
	FOREIGN KEY (`audition_id`) REFERENCES `auditions`(`id`) ON UPDATE no action ON DELETE cascade,
	FOREIGN KEY (`message_id`) REFERENCES `messages`(`id`) ON UPDATE no action ON DELETE cascade,
	FOREIGN KEY (`reply_id`) REFERENCES `messages`(`id`) ON UPDATE no action ON DELETE cascade
);--> statement-breakpoint
CREATE INDEX `audition_mails_message` ON `audition_mails` (`message_id`);--> statement-breakpoint
CREATE INDEX `audition_mails_reply` ON `audition_mails` (`reply_id`);--> statement-breakpoint
CREATE TABLE `auditions` (
	`id` text PRIMARY KEY NOT NULL,
	`mailbox_id` text NOT NULL,
	`flow_id` text NOT NULL,
	`status` text NOT NULL,
	`allowed_calls` integer NOT NULL,
	`spent` text NOT NULL,
	`problem` text,
	`created_at` integer NOT NULL,
	`groups` text NOT NULL,
	`definition` text NOT NULL,
	FOREIGN KEY (`mailbox_id`) REFERENCES `mailboxes`(`id`) ON UPDATE no action ON DELETE cascade,
	FOREIGN KEY (`flow_id`) REFERENCES `flows`(`id`) ON UPDATE no action ON DELETE cascade
);--> statement-breakpoint
CREATE TABLE `mentions` (
	`user_id` text NOT NULL,
	`note_id` text NOT NULL,
	PRIMARY KEY(`user_id`, `note_id`),
	FOREIGN KEY (`user_id`) REFERENCES `users`(`id`) ON UPDATE no action ON DELETE cascade,
	FOREIGN KEY (`note_id`) REFERENCES `internal_notes`(`id`) ON UPDATE no action ON DELETE cascade
);--> statement-breakpoint
CREATE INDEX `mentions_note` ON `mentions` (`note_id`);--> statement-breakpoint
CREATE TABLE `saved_views` (
	`id` text PRIMARY KEY NOT NULL,
	`user_id` text NOT NULL,
	`name` text NOT NULL,
	`query` text NOT NULL,
	FOREIGN KEY (`user_id`) REFERENCES `users`(`id`) ON UPDATE no action ON DELETE cascade
);--> statement-breakpoint
CREATE INDEX `saved_views_user` ON `saved_views` (`user_id`);--> statement-breakpoint
CREATE TABLE `keyword_checks` (
	`id` text PRIMARY KEY NOT NULL,
	`flow_id` text NOT NULL,
	`step` text NOT NULL,
	`mailbox_id` text NOT NULL,
	`conversation_id` text NOT NULL,
	`message_id` text NOT NULL,
	`address` text NOT NULL,
	`keyword` text NOT NULL,
	`category` text NOT NULL,
	`checked_by` text NOT NULL,
	`was_right` integer NOT NULL,
	`answer` text,
	`on_record` integer NOT NULL,
	`created_at` integer NOT NULL,
	FOREIGN KEY (`message_id`) REFERENCES `messages`(`id`) ON UPDATE no action ON DELETE cascade
);--> statement-breakpoint
CREATE UNIQUE INDEX `keyword_checks_message` ON `keyword_checks` (`message_id`,`flow_id`,`step`);--> statement-breakpoint
CREATE INDEX `keyword_checks_keyword` ON `keyword_checks` (`flow_id`,`step`,`keyword`,`id`);--> statement-breakpoint
CREATE INDEX `keyword_checks_conversation` ON `keyword_checks` (`conversation_id`);--> statement-breakpoint
CREATE TABLE `promises` (
	`draft_id` text NOT NULL,
	`words` text NOT NULL,
	`status` text NOT NULL,
	`day` text NOT NULL,
	`returns_at` integer,
	PRIMARY KEY(`draft_id`, `words`),
	FOREIGN KEY (`draft_id`) REFERENCES `drafts`(`id`) ON UPDATE no action ON DELETE cascade
);--> statement-breakpoint
CREATE INDEX `promises_status` ON `promises` (`status`,`day`);--> statement-breakpoint
CREATE TABLE `topic_mails` (
	`message_id` text PRIMARY KEY NOT NULL,
	`reply_id` text NOT NULL,
	`mailbox_id` text NOT NULL,
	`proposal_id` text,
	`held_back` integer NOT NULL,
	FOREIGN KEY (`message_id`) REFERENCES `messages`(`id`) ON UPDATE no action ON DELETE cascade,
	FOREIGN KEY (`proposal_id`) REFERENCES `proposals`(`id`) ON UPDATE no action ON DELETE cascade
);--> statement-breakpoint
CREATE INDEX `topic_mails_mailbox` ON `topic_mails` (`mailbox_id`);--> statement-breakpoint
CREATE INDEX `topic_mails_proposal` ON `topic_mails` (`proposal_id`);--> statement-breakpoint
CREATE TABLE `topic_examples` (
	`conversation_id` text NOT NULL,
	`topic` text NOT NULL,
	`mark` text NOT NULL,
	`day` text NOT NULL,
	PRIMARY KEY(`conversation_id`, `topic`, `mark`, `day`),
	FOREIGN KEY (`conversation_id`) REFERENCES `conversations`(`id`) ON UPDATE no action ON DELETE cascade
);--> statement-breakpoint
CREATE INDEX `topic_examples_mark` ON `topic_examples` (`topic`,`mark`,`day`,`conversation_id`);--> statement-breakpoint
CREATE TABLE `offered_answers` (
	`draft_id` text PRIMARY KEY NOT NULL,
	`mailbox_id` text NOT NULL,
	`message_ids` text NOT NULL,
	`wordings` text NOT NULL,
	FOREIGN KEY (`mailbox_id`) REFERENCES `mailboxes`(`id`) ON UPDATE no action ON DELETE cascade
);--> statement-breakpoint
CREATE INDEX `offered_answers_mailbox` ON `offered_answers` (`mailbox_id`);--> statement-breakpoint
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
ALTER TABLE `users` ADD `signature` text;--> statement-breakpoint
ALTER TABLE `sender_rules` ADD `blocked_except` text DEFAULT '[]' NOT NULL;--> statement-breakpoint
ALTER TABLE `sender_rules` ADD `no_model_except` text DEFAULT '[]' NOT NULL;--> statement-breakpoint
ALTER TABLE `flows` ADD `home_mailbox_ids` text;--> statement-breakpoint
ALTER TABLE `flows` ADD `shared` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `knowledge_documents` ADD `mailbox_ids` text;--> statement-breakpoint
CREATE INDEX `knowledge_documents_mailboxes` ON `knowledge_documents` (`mailbox_ids`,`id`);--> statement-breakpoint
ALTER TABLE `knowledge_drafts` ADD `mailbox_ids` text;--> statement-breakpoint
ALTER TABLE `knowledge_passages` ADD `encoder` text;--> statement-breakpoint
ALTER TABLE `knowledge_passages` ADD `vectors` blob;--> statement-breakpoint
CREATE INDEX `knowledge_passages_encoder` ON `knowledge_passages` (`encoder`,`id`);--> statement-breakpoint
ALTER TABLE `http_secrets` ADD `token_path` text;--> statement-breakpoint
ALTER TABLE `http_secrets` ADD `shop` text;--> statement-breakpoint
ALTER TABLE `http_secrets` ADD `mailbox_ids` text;--> statement-breakpoint
ALTER TABLE `lookup_tables` ADD `mailbox_ids` text;--> statement-breakpoint
ALTER TABLE `mailboxes` ADD `send_outage` text;--> statement-breakpoint
ALTER TABLE `snippets` ADD `revision` integer DEFAULT 1 NOT NULL;--> statement-breakpoint
CREATE TABLE `__new_conversations` (
	`id` text PRIMARY KEY NOT NULL,
	`mailbox_id` text NOT NULL,
	`address` text NOT NULL,
	`name` text NOT NULL,
	`subject` text NOT NULL,
	`snippet` text NOT NULL,
	`kind` text NOT NULL,
	`place` text NOT NULL,
	`unanswered` text NOT NULL,
	`hand_over` text,
	`problem` text,
	`run_id` text,
	`linked_to` text,
	`unseen` integer DEFAULT false NOT NULL,
	`blocked` integer DEFAULT false NOT NULL,
	`unreadable` integer DEFAULT false NOT NULL,
	`closed` integer DEFAULT false NOT NULL,
	`assignee_id` text,
	`snoozed_until` integer,
	`waiting_since` integer NOT NULL,
	`last_message_at` integer NOT NULL,
	`tags` text DEFAULT '[]' NOT NULL,
	`priority` text DEFAULT 'normal' NOT NULL,
	`priority_chosen` integer DEFAULT false NOT NULL,
	`urgency` integer DEFAULT 0 NOT NULL,
	`owed_since` integer,
	`due_at` integer,
	`warn_at` integer,
	`opened_at` integer,
	`first_due_at` integer,
	`first_reply_at` integer,
	`settled_at` integer,
	FOREIGN KEY (`mailbox_id`) REFERENCES `mailboxes`(`id`) ON UPDATE no action ON DELETE cascade
);--> statement-breakpoint
INSERT INTO `__new_conversations` (`id`, `mailbox_id`, `address`, `name`, `subject`, `snippet`, `kind`, `place`, `unanswered`, `hand_over`, `problem`, `run_id`, `assignee_id`, `snoozed_until`, `waiting_since`, `last_message_at`) SELECT `id`, `mailbox_id`, `address`, `name`, `subject`, `snippet`, `kind`, `place`, `unanswered`, `hand_over`, `problem`, `run_id`, `assignee_id`, `snoozed_until`, `waiting_since`, `last_message_at` FROM `conversations`;--> statement-breakpoint
DROP TABLE `conversations`;--> statement-breakpoint
ALTER TABLE `__new_conversations` RENAME TO `conversations`;--> statement-breakpoint
CREATE INDEX `conversations_place` ON `conversations` (`place`,`last_message_at`,`id`,`mailbox_id`,`snoozed_until`,`waiting_since`,`urgency`);--> statement-breakpoint
CREATE INDEX `conversations_queue` ON `conversations` (`place`,`urgency`,`waiting_since`,`id`,`mailbox_id`,`snoozed_until`,`warn_at`,`due_at`,`assignee_id`) WHERE (place = 'approval' or place = 'person' or place = 'problem');--> statement-breakpoint
CREATE INDEX `conversations_assigned` ON `conversations` (`assignee_id`,`urgency`,`waiting_since`,`id`,`mailbox_id`,`snoozed_until`,`place`) WHERE assignee_id is not null and (place = 'approval' or place = 'person' or place = 'problem');--> statement-breakpoint
CREATE INDEX `conversations_tagged` ON `conversations` (`tags`,`mailbox_id`,`id`) WHERE tags <> '[]';--> statement-breakpoint
CREATE INDEX `conversations_snoozed` ON `conversations` (`place`,`snoozed_until`,`mailbox_id`) WHERE snoozed_until is not null;--> statement-breakpoint
CREATE INDEX `conversations_recent` ON `conversations` (`last_message_at`,`id`,`mailbox_id`);--> statement-breakpoint
CREATE INDEX `conversations_address` ON `conversations` (`address`);--> statement-breakpoint
CREATE INDEX `conversations_linked` ON `conversations` (`linked_to`) WHERE linked_to is not null;--> statement-breakpoint
CREATE INDEX `conversations_unseen` ON `conversations` (`place`,`mailbox_id`) WHERE unseen;--> statement-breakpoint
CREATE TABLE `__new_draft_revisions` (
	`draft_id` text NOT NULL,
	`revision` integer NOT NULL,
	`to` text NOT NULL,
	`cc` text NOT NULL,
	`bcc` text DEFAULT '[]' NOT NULL,
	`subject` text NOT NULL,
	`text` text NOT NULL,
	`formatted` text,
	`signature` text,
	`attachments` text NOT NULL,
	`origins` text NOT NULL,
	`author` text NOT NULL,
	PRIMARY KEY(`draft_id`, `revision`),
	FOREIGN KEY (`draft_id`) REFERENCES `drafts`(`id`) ON UPDATE no action ON DELETE cascade
);--> statement-breakpoint
INSERT INTO `__new_draft_revisions` (`draft_id`, `revision`, `to`, `cc`, `subject`, `text`, `attachments`, `origins`, `author`) SELECT `draft_id`, `revision`, `to`, `cc`, `subject`, `text`, `attachments`, `origins`, `author` FROM `draft_revisions`;--> statement-breakpoint
DROP TABLE `draft_revisions`;--> statement-breakpoint
ALTER TABLE `__new_draft_revisions` RENAME TO `draft_revisions`;--> statement-breakpoint
CREATE TABLE `__new_drafts` (
	`id` text PRIMARY KEY NOT NULL,
	`mailbox_id` text NOT NULL,
	`conversation_id` text NOT NULL,
	`address` text NOT NULL,
	`answers` text NOT NULL,
	`kind` text NOT NULL,
	`status` text NOT NULL,
	`run_id` text,
	`step` text,
	`rung` text NOT NULL,
	`template_key` text,
	`automatic` integer NOT NULL,
	`approved_revision` integer,
	`decided_by` text,
	`send_at` integer,
	`attempts` integer DEFAULT 0 NOT NULL,
	`sent_at` integer,
	`bounced_at` integer,
	`problem` text,
	`unfinished` text,
	`created_at` integer NOT NULL,
	`notes` text NOT NULL,
	`revision` integer NOT NULL,
	`to` text NOT NULL,
	`cc` text NOT NULL,
	`bcc` text DEFAULT '[]' NOT NULL,
	`subject` text NOT NULL,
	`text` text NOT NULL,
	`formatted` text,
	`signature` text,
	`attachments` text NOT NULL,
	`origins` text NOT NULL,
	`author` text NOT NULL,
	FOREIGN KEY (`conversation_id`) REFERENCES `conversations`(`id`) ON UPDATE no action ON DELETE cascade
);--> statement-breakpoint
INSERT INTO `__new_drafts` (`id`, `mailbox_id`, `conversation_id`, `address`, `answers`, `kind`, `status`, `run_id`, `step`, `rung`, `template_key`, `automatic`, `approved_revision`, `decided_by`, `send_at`, `attempts`, `sent_at`, `bounced_at`, `problem`, `created_at`, `notes`, `revision`, `to`, `cc`, `subject`, `text`, `attachments`, `origins`, `author`) SELECT `id`, `mailbox_id`, `conversation_id`, `address`, `answers`, `kind`, `status`, `run_id`, `step`, `rung`, `template_key`, `automatic`, `approved_revision`, `decided_by`, `send_at`, `attempts`, `sent_at`, `bounced_at`, `problem`, `created_at`, `notes`, `revision`, `to`, `cc`, `subject`, `text`, `attachments`, `origins`, `author` FROM `drafts`;--> statement-breakpoint
DROP TABLE `drafts`;--> statement-breakpoint
ALTER TABLE `__new_drafts` RENAME TO `drafts`;--> statement-breakpoint
CREATE INDEX `drafts_conversation` ON `drafts` (`conversation_id`);--> statement-breakpoint
CREATE INDEX `drafts_status` ON `drafts` (`status`,`mailbox_id`,`send_at`);--> statement-breakpoint
CREATE INDEX `drafts_sent` ON `drafts` (`mailbox_id`,`sent_at`) WHERE sent_at is not null;--> statement-breakpoint
CREATE INDEX `drafts_judged` ON `drafts` (`template_key`,`rung`,`id`) WHERE template_key is not null and (decided_by is not null or problem is not null);--> statement-breakpoint
CREATE INDEX `drafts_address` ON `drafts` (`address`);--> statement-breakpoint
CREATE INDEX `drafts_sent_order` ON `drafts` (`sent_at`,`id`) WHERE sent_at is not null;--> statement-breakpoint
CREATE TABLE `__new_counted_conversations` (
	`conversation_id` text PRIMARY KEY NOT NULL,
	`newest` text NOT NULL,
	`days` text NOT NULL,
	`topics` text,
	FOREIGN KEY (`conversation_id`) REFERENCES `conversations`(`id`) ON UPDATE no action ON DELETE cascade
);--> statement-breakpoint
INSERT INTO `__new_counted_conversations` (`conversation_id`, `newest`, `days`) SELECT `conversation_id`, `newest`, `days` FROM `counted_conversations`;--> statement-breakpoint
DROP TABLE `counted_conversations`;--> statement-breakpoint
ALTER TABLE `__new_counted_conversations` RENAME TO `counted_conversations`;--> statement-breakpoint
CREATE TABLE `__new_daily_counts` (
	`mailbox_id` text NOT NULL,
	`day` text NOT NULL,
	`counts` text NOT NULL,
	`topics` text,
	PRIMARY KEY(`mailbox_id`, `day`),
	FOREIGN KEY (`mailbox_id`) REFERENCES `mailboxes`(`id`) ON UPDATE no action ON DELETE cascade
);--> statement-breakpoint
INSERT INTO `__new_daily_counts` (`mailbox_id`, `day`, `counts`) SELECT `mailbox_id`, `day`, `counts` FROM `daily_counts`;--> statement-breakpoint
DROP TABLE `daily_counts`;--> statement-breakpoint
ALTER TABLE `__new_daily_counts` RENAME TO `daily_counts`;--> statement-breakpoint
CREATE TABLE `__new_promotions` (
	`flow_id` text NOT NULL,
	`step` text NOT NULL,
	`rung` text NOT NULL,
	`template_key` text NOT NULL,
	`version` integer NOT NULL,
	`promoted_by` text NOT NULL,
	`promoted_at` integer NOT NULL,
	`demoted_at` integer,
	`reason` text,
	`counts_from` integer NOT NULL,
	`ways` text,
	PRIMARY KEY(`flow_id`, `step`, `rung`),
	FOREIGN KEY (`flow_id`) REFERENCES `flows`(`id`) ON UPDATE no action ON DELETE cascade
);--> statement-breakpoint
INSERT INTO `__new_promotions` (`flow_id`, `step`, `rung`, `template_key`, `version`, `promoted_by`, `promoted_at`, `demoted_at`, `reason`, `counts_from`) SELECT `flow_id`, `step`, `rung`, `template_key`, `version`, `promoted_by`, `promoted_at`, `demoted_at`, `reason`, `counts_from` FROM `promotions`;--> statement-breakpoint
DROP TABLE `promotions`;--> statement-breakpoint
ALTER TABLE `__new_promotions` RENAME TO `promotions`;--> statement-breakpoint
CREATE TABLE `__new_learned_examples` (
	`id` text PRIMARY KEY NOT NULL,
	`flow_id` text NOT NULL,
	`step` text NOT NULL,
	`mailbox_id` text NOT NULL,
	`conversation_id` text NOT NULL,
	`message_id` text NOT NULL,
	`address` text NOT NULL,
	`category` text,
	`teacher` text NOT NULL,
	`by_keyword` integer NOT NULL,
	`wording` text NOT NULL,
	`meaning` text NOT NULL,
	`created_at` integer NOT NULL,
	`text` text NOT NULL,
	`reading` text,
	`encoder` text,
	`vector` blob,
	FOREIGN KEY (`message_id`) REFERENCES `messages`(`id`) ON UPDATE no action ON DELETE cascade
);--> statement-breakpoint
INSERT INTO `__new_learned_examples` (`id`, `flow_id`, `step`, `mailbox_id`, `conversation_id`, `message_id`, `address`, `category`, `teacher`, `by_keyword`, `wording`, `meaning`, `created_at`, `text`) SELECT `id`, `flow_id`, `step`, `mailbox_id`, `conversation_id`, `message_id`, `address`, `category`, `teacher`, `by_keyword`, `wording`, `meaning`, `created_at`, `text` FROM `learned_examples`;--> statement-breakpoint
DROP TABLE `learned_examples`;--> statement-breakpoint
ALTER TABLE `__new_learned_examples` RENAME TO `learned_examples`;--> statement-breakpoint
CREATE UNIQUE INDEX `learned_examples_message` ON `learned_examples` (`message_id`,`flow_id`,`step`);--> statement-breakpoint
CREATE INDEX `learned_examples_step` ON `learned_examples` (`flow_id`,`step`,`id`,`wording`);--> statement-breakpoint
CREATE INDEX `learned_examples_conversation` ON `learned_examples` (`conversation_id`);--> statement-breakpoint
CREATE TABLE `__new_folders` (
	`mailbox_id` text NOT NULL,
	`path` text NOT NULL,
	`uid_validity` text NOT NULL,
	`last_uid` integer NOT NULL,
	`history_until` integer,
	`latest_at` integer,
	PRIMARY KEY(`mailbox_id`, `path`),
	FOREIGN KEY (`mailbox_id`) REFERENCES `mailboxes`(`id`) ON UPDATE no action ON DELETE cascade
);--> statement-breakpoint
INSERT INTO `__new_folders` (`mailbox_id`, `path`, `uid_validity`, `last_uid`, `history_until`) SELECT `mailbox_id`, `path`, `uid_validity`, `last_uid`, `history_until` FROM `folders`;--> statement-breakpoint
DROP TABLE `folders`;--> statement-breakpoint
ALTER TABLE `__new_folders` RENAME TO `folders`;--> statement-breakpoint
CREATE TABLE `__new_runs` (
	`id` text PRIMARY KEY NOT NULL,
	`mailbox_id` text NOT NULL,
	`conversation_id` text NOT NULL,
	`message_id` text NOT NULL,
	`flow_id` text NOT NULL,
	`flow_version_id` text NOT NULL,
	`status` text NOT NULL,
	`turn` integer NOT NULL,
	`path` text NOT NULL,
	`category` text,
	`rung` text NOT NULL,
	`route` text,
	`model_calls` integer NOT NULL,
	`cost` real,
	`created_at` integer NOT NULL,
	`rolled_back` integer DEFAULT false NOT NULL,
	`halt` text NOT NULL,
	`state` text NOT NULL,
	FOREIGN KEY (`conversation_id`) REFERENCES `conversations`(`id`) ON UPDATE no action ON DELETE cascade
);--> statement-breakpoint
INSERT INTO `__new_runs` (`id`, `mailbox_id`, `conversation_id`, `message_id`, `flow_id`, `flow_version_id`, `status`, `turn`, `path`, `category`, `rung`, `model_calls`, `cost`, `created_at`, `halt`, `state`) SELECT `id`, `mailbox_id`, `conversation_id`, `message_id`, `flow_id`, `flow_version_id`, `status`, `turn`, `path`, `category`, `rung`, `model_calls`, `cost`, `created_at`, `halt`, `state` FROM `runs`;--> statement-breakpoint
DROP TABLE `runs`;--> statement-breakpoint
ALTER TABLE `__new_runs` RENAME TO `runs`;--> statement-breakpoint
CREATE INDEX `runs_conversation` ON `runs` (`conversation_id`);--> statement-breakpoint
CREATE INDEX `runs_flow` ON `runs` (`flow_id`,`created_at`);--> statement-breakpoint
CREATE TABLE `__new_assistant_saves` (
	`key` text PRIMARY KEY NOT NULL,
	`author_id` text NOT NULL,
	`draft_id` text,
	`flow_id` text,
	`conflicts` text,
	FOREIGN KEY (`draft_id`) REFERENCES `drafts`(`id`) ON UPDATE no action ON DELETE cascade,
	FOREIGN KEY (`flow_id`) REFERENCES `flows`(`id`) ON UPDATE no action ON DELETE cascade
);--> statement-breakpoint
INSERT INTO `__new_assistant_saves` (`key`, `author_id`, `draft_id`, `flow_id`, `conflicts`) SELECT `key`, `author_id`, `draft_id`, `flow_id`, `conflicts` FROM `assistant_saves`;--> statement-breakpoint
DROP TABLE `assistant_saves`;--> statement-breakpoint
ALTER TABLE `__new_assistant_saves` RENAME TO `assistant_saves`;--> statement-breakpoint
CREATE INDEX `assistant_saves_author` ON `assistant_saves` (`author_id`);--> statement-breakpoint
CREATE INDEX `assistant_saves_draft` ON `assistant_saves` (`draft_id`);--> statement-breakpoint
CREATE TABLE `__new_replay_answers` (
	`conversation_id` text NOT NULL,
	`message_id` text NOT NULL,
	`question` text NOT NULL,
	`answer` text NOT NULL,
	PRIMARY KEY(`conversation_id`, `message_id`, `question`),
	FOREIGN KEY (`message_id`) REFERENCES `messages`(`id`) ON UPDATE no action ON DELETE cascade
);--> statement-breakpoint
INSERT INTO `__new_replay_answers` (`conversation_id`, `message_id`, `question`, `answer`) SELECT `conversation_id`, `message_id`, `question`, `answer` FROM `replay_answers`;--> statement-breakpoint
DROP TABLE `replay_answers`;--> statement-breakpoint
ALTER TABLE `__new_replay_answers` RENAME TO `replay_answers`;--> statement-breakpoint
CREATE INDEX `replay_answers_message` ON `replay_answers` (`message_id`);--> statement-breakpoint
CREATE TABLE `__new_recounts` (
	`id` text PRIMARY KEY NOT NULL,
	`conversation_id` text NOT NULL,
	`due_at` integer NOT NULL,
	FOREIGN KEY (`conversation_id`) REFERENCES `conversations`(`id`) ON UPDATE no action ON DELETE cascade
);--> statement-breakpoint
INSERT INTO `__new_recounts` (`id`, `conversation_id`, `due_at`) SELECT `id`, `conversation_id`, `due_at` FROM `recounts`;--> statement-breakpoint
DROP TABLE `recounts`;--> statement-breakpoint
ALTER TABLE `__new_recounts` RENAME TO `recounts`;--> statement-breakpoint
CREATE INDEX `recounts_due` ON `recounts` (`due_at`);--> statement-breakpoint
CREATE INDEX `recounts_conversation` ON `recounts` (`conversation_id`);--> statement-breakpoint
CREATE TABLE `__new_mailbox_tasks` (
	`id` text PRIMARY KEY NOT NULL,
	`mailbox_id` text NOT NULL,
	`message_id` text NOT NULL,
	`action` text NOT NULL,
	`attempts` integer DEFAULT 0 NOT NULL,
	FOREIGN KEY (`message_id`) REFERENCES `messages`(`id`) ON UPDATE no action ON DELETE cascade
);--> statement-breakpoint
INSERT INTO `__new_mailbox_tasks` (`id`, `mailbox_id`, `message_id`, `action`, `attempts`) SELECT `id`, `mailbox_id`, `message_id`, `action`, `attempts` FROM `mailbox_tasks`;--> statement-breakpoint
DROP TABLE `mailbox_tasks`;--> statement-breakpoint
ALTER TABLE `__new_mailbox_tasks` RENAME TO `mailbox_tasks`;--> statement-breakpoint
CREATE INDEX `mailbox_tasks_mailbox` ON `mailbox_tasks` (`mailbox_id`,`id`);--> statement-breakpoint
CREATE INDEX `mailbox_tasks_message` ON `mailbox_tasks` (`message_id`);--> statement-breakpoint
CREATE TABLE `__new_presence` (
	`user_id` text NOT NULL,
	`tab` text NOT NULL,
	`conversation_id` text NOT NULL,
	`expires_at` integer NOT NULL,
	PRIMARY KEY(`user_id`, `tab`),
	FOREIGN KEY (`conversation_id`) REFERENCES `conversations`(`id`) ON UPDATE no action ON DELETE cascade
);--> statement-breakpoint
INSERT INTO `__new_presence` (`user_id`, `tab`, `conversation_id`, `expires_at`) SELECT `user_id`, `tab`, `conversation_id`, `expires_at` FROM `presence`;--> statement-breakpoint
DROP TABLE `presence`;--> statement-breakpoint
ALTER TABLE `__new_presence` RENAME TO `presence`;--> statement-breakpoint
CREATE INDEX `presence_conversation` ON `presence` (`conversation_id`);--> statement-breakpoint
CREATE TABLE `__new_agent_events` (
	`id` text PRIMARY KEY NOT NULL,
	`run_id` text NOT NULL,
	`conversation_id` text NOT NULL,
	`visit` integer NOT NULL,
	`position` integer NOT NULL,
	`type` text NOT NULL,
	`event` text NOT NULL,
	FOREIGN KEY (`run_id`) REFERENCES `runs`(`id`) ON UPDATE no action ON DELETE cascade
);--> statement-breakpoint
INSERT INTO `__new_agent_events` (`id`, `run_id`, `conversation_id`, `visit`, `position`, `type`, `event`) SELECT `id`, `run_id`, `conversation_id`, `visit`, `position`, `type`, `event` FROM `agent_events`;--> statement-breakpoint
DROP TABLE `agent_events`;--> statement-breakpoint
ALTER TABLE `__new_agent_events` RENAME TO `agent_events`;--> statement-breakpoint
CREATE UNIQUE INDEX `agent_events_place` ON `agent_events` (`run_id`,`visit`,`position`);--> statement-breakpoint
CREATE INDEX `agent_events_conversation` ON `agent_events` (`conversation_id`,`type`);--> statement-breakpoint
CREATE TABLE `__new_memories` (
	`id` text PRIMARY KEY NOT NULL,
	`mailbox_id` text NOT NULL,
	`kind` text NOT NULL,
	`address` text,
	`conversation_id` text,
	`status` text NOT NULL,
	`text` text NOT NULL,
	`accepted_by` text,
	`created_at` integer NOT NULL,
	FOREIGN KEY (`mailbox_id`) REFERENCES `mailboxes`(`id`) ON UPDATE no action ON DELETE cascade
);--> statement-breakpoint
INSERT INTO `__new_memories` (`id`, `mailbox_id`, `kind`, `address`, `conversation_id`, `status`, `text`, `accepted_by`, `created_at`) SELECT `id`, `mailbox_id`, `kind`, `address`, `conversation_id`, `status`, `text`, `accepted_by`, `created_at` FROM `memories`;--> statement-breakpoint
DROP TABLE `memories`;--> statement-breakpoint
ALTER TABLE `__new_memories` RENAME TO `memories`;--> statement-breakpoint
CREATE INDEX `memories_address` ON `memories` (`address`,`mailbox_id`);--> statement-breakpoint
CREATE TABLE `__new_messages` (
	`id` text PRIMARY KEY NOT NULL,
	`mailbox_id` text NOT NULL,
	`conversation_id` text NOT NULL,
	`direction` text NOT NULL,
	`fingerprint` text NOT NULL,
	`copy_in` text NOT NULL,
	`message_id` text,
	`in_reply_to` text,
	`address` text NOT NULL,
	`from` text NOT NULL,
	`subject` text NOT NULL,
	`history` integer NOT NULL,
	`received_at` integer NOT NULL,
	`location` text,
	`mail` text NOT NULL,
	`source` blob,
	FOREIGN KEY (`conversation_id`) REFERENCES `conversations`(`id`) ON UPDATE no action ON DELETE cascade DEFERRABLE INITIALLY DEFERRED
);--> statement-breakpoint
INSERT INTO `__new_messages` (`id`, `mailbox_id`, `conversation_id`, `direction`, `fingerprint`, `copy_in`, `message_id`, `in_reply_to`, `address`, `from`, `subject`, `history`, `received_at`, `location`, `mail`, `source`) SELECT `id`, `mailbox_id`, `conversation_id`, `direction`, `fingerprint`, `copy_in`, `message_id`, `in_reply_to`, `address`, `from`, `subject`, `history`, `received_at`, `location`, `mail`, `source` FROM `messages`;--> statement-breakpoint
DROP TABLE `messages`;--> statement-breakpoint
ALTER TABLE `__new_messages` RENAME TO `messages`;--> statement-breakpoint
CREATE UNIQUE INDEX `messages_fingerprint` ON `messages` (`fingerprint`,`copy_in`);--> statement-breakpoint
CREATE INDEX `messages_conversation` ON `messages` (`conversation_id`);--> statement-breakpoint
CREATE INDEX `messages_message_id` ON `messages` (`message_id`);--> statement-breakpoint
CREATE INDEX `messages_in_reply_to` ON `messages` (`in_reply_to`) WHERE in_reply_to is not null;--> statement-breakpoint
CREATE INDEX `messages_address` ON `messages` (`address`);--> statement-breakpoint
CREATE INDEX `messages_received` ON `messages` (`received_at`,`id`,`mailbox_id`) WHERE direction = 'in';--> statement-breakpoint
CREATE TABLE `__new_unindexed_messages` (
	`id` text PRIMARY KEY NOT NULL,
	FOREIGN KEY (`id`) REFERENCES `messages`(`id`) ON UPDATE no action ON DELETE cascade
);--> statement-breakpoint
INSERT INTO `__new_unindexed_messages` (`id`) SELECT `id` FROM `unindexed_messages`;--> statement-breakpoint
DROP TABLE `unindexed_messages`;--> statement-breakpoint
ALTER TABLE `__new_unindexed_messages` RENAME TO `unindexed_messages`;--> statement-breakpoint
CREATE TABLE `__new_eval_cases` (
	`id` text PRIMARY KEY NOT NULL,
	`flow_id` text NOT NULL,
	`mailbox_id` text,
	`conversation_id` text,
	`message_id` text,
	`address` text NOT NULL,
	`key` text NOT NULL,
	`name` text NOT NULL,
	`source` text NOT NULL,
	`author` text NOT NULL,
	`received_at` integer NOT NULL,
	`expected` text NOT NULL,
	`earlier` text NOT NULL,
	`mail` text NOT NULL,
	FOREIGN KEY (`flow_id`) REFERENCES `flows`(`id`) ON UPDATE no action ON DELETE cascade,
	FOREIGN KEY (`mailbox_id`) REFERENCES `mailboxes`(`id`) ON UPDATE no action ON DELETE cascade
);--> statement-breakpoint
INSERT INTO `__new_eval_cases` (`id`, `flow_id`, `mailbox_id`, `conversation_id`, `message_id`, `address`, `key`, `name`, `source`, `author`, `received_at`, `expected`, `earlier`, `mail`) SELECT `id`, `flow_id`, `mailbox_id`, `conversation_id`, `message_id`, `address`, `key`, `name`, `source`, `author`, `received_at`, `expected`, `earlier`, `mail` FROM `eval_cases`;--> statement-breakpoint
DROP TABLE `eval_cases`;--> statement-breakpoint
ALTER TABLE `__new_eval_cases` RENAME TO `eval_cases`;--> statement-breakpoint
CREATE UNIQUE INDEX `eval_cases_key` ON `eval_cases` (`flow_id`,`key`);--> statement-breakpoint
CREATE INDEX `eval_cases_address` ON `eval_cases` (`address`);--> statement-breakpoint
CREATE TABLE `__new_eval_results` (
	`eval_run_id` text NOT NULL,
	`case_id` text NOT NULL,
	`flow_id` text NOT NULL,
	`mailbox_id` text,
	`conversation_id` text,
	`address` text NOT NULL,
	`result` text,
	PRIMARY KEY(`eval_run_id`, `case_id`),
	FOREIGN KEY (`eval_run_id`) REFERENCES `eval_runs`(`id`) ON UPDATE no action ON DELETE cascade,
	FOREIGN KEY (`case_id`) REFERENCES `eval_cases`(`id`) ON UPDATE no action ON DELETE cascade,
	FOREIGN KEY (`mailbox_id`) REFERENCES `mailboxes`(`id`) ON UPDATE no action ON DELETE cascade
);--> statement-breakpoint
INSERT INTO `__new_eval_results` (`eval_run_id`, `case_id`, `flow_id`, `mailbox_id`, `conversation_id`, `address`, `result`) SELECT `eval_run_id`, `case_id`, `flow_id`, `mailbox_id`, `conversation_id`, `address`, `result` FROM `eval_results`;--> statement-breakpoint
DROP TABLE `eval_results`;--> statement-breakpoint
ALTER TABLE `__new_eval_results` RENAME TO `eval_results`;--> statement-breakpoint
CREATE INDEX `eval_results_case` ON `eval_results` (`case_id`);--> statement-breakpoint
CREATE TABLE `__new_eval_runs` (
	`id` text PRIMARY KEY NOT NULL,
	`flow_id` text NOT NULL,
	`version` integer,
	`model` text,
	`base_url` text,
	`status` text NOT NULL,
	`problem` text,
	`author` text NOT NULL,
	`created_at` integer NOT NULL,
	`definition` text NOT NULL,
	FOREIGN KEY (`flow_id`) REFERENCES `flows`(`id`) ON UPDATE no action ON DELETE cascade
);--> statement-breakpoint
INSERT INTO `__new_eval_runs` (`id`, `flow_id`, `version`, `model`, `base_url`, `status`, `problem`, `author`, `created_at`, `definition`) SELECT `id`, `flow_id`, `version`, `model`, `base_url`, `status`, `problem`, `author`, `created_at`, `definition` FROM `eval_runs`;--> statement-breakpoint
DROP TABLE `eval_runs`;--> statement-breakpoint
ALTER TABLE `__new_eval_runs` RENAME TO `eval_runs`;--> statement-breakpoint
CREATE TABLE `__new_flow_drafts` (
	`flow_id` text NOT NULL,
	`revision` integer NOT NULL,
	`author` text NOT NULL,
	`saved_at` integer NOT NULL,
	`editors` text NOT NULL,
	`definition` text NOT NULL,
	PRIMARY KEY(`flow_id`, `revision`),
	FOREIGN KEY (`flow_id`) REFERENCES `flows`(`id`) ON UPDATE no action ON DELETE cascade
);--> statement-breakpoint
INSERT INTO `__new_flow_drafts` (`flow_id`, `revision`, `author`, `saved_at`, `editors`, `definition`) SELECT `flow_id`, `revision`, `author`, `saved_at`, `editors`, `definition` FROM `flow_drafts`;--> statement-breakpoint
DROP TABLE `flow_drafts`;--> statement-breakpoint
ALTER TABLE `__new_flow_drafts` RENAME TO `flow_drafts`;--> statement-breakpoint
CREATE TABLE `__new_history_imports` (
	`mailbox_id` text PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`status` text NOT NULL,
	`mails` integer NOT NULL,
	`skipped` integer NOT NULL,
	`share` real NOT NULL,
	`problem` text,
	`updated_at` integer NOT NULL,
	FOREIGN KEY (`mailbox_id`) REFERENCES `mailboxes`(`id`) ON UPDATE no action ON DELETE cascade
);--> statement-breakpoint
INSERT INTO `__new_history_imports` (`mailbox_id`, `id`, `status`, `mails`, `skipped`, `share`, `problem`, `updated_at`) SELECT `mailbox_id`, `id`, `status`, `mails`, `skipped`, `share`, `problem`, `updated_at` FROM `history_imports`;--> statement-breakpoint
DROP TABLE `history_imports`;--> statement-breakpoint
ALTER TABLE `__new_history_imports` RENAME TO `history_imports`;--> statement-breakpoint
CREATE TABLE `__new_replays` (
	`id` text PRIMARY KEY NOT NULL,
	`flow_id` text NOT NULL,
	`revision` integer NOT NULL,
	`version_id` text,
	`mailbox_ids` text NOT NULL,
	`status` text NOT NULL,
	`total` integer NOT NULL,
	`allowed_calls` integer NOT NULL,
	`cursor` text,
	`problem` text,
	`created_at` integer NOT NULL,
	`tally` text NOT NULL,
	`definition` text NOT NULL,
	FOREIGN KEY (`flow_id`) REFERENCES `flows`(`id`) ON UPDATE no action ON DELETE cascade
);--> statement-breakpoint
INSERT INTO `__new_replays` (`id`, `flow_id`, `revision`, `version_id`, `mailbox_ids`, `status`, `total`, `allowed_calls`, `cursor`, `problem`, `created_at`, `tally`, `definition`) SELECT `id`, `flow_id`, `revision`, `version_id`, `mailbox_ids`, `status`, `total`, `allowed_calls`, `cursor`, `problem`, `created_at`, `tally`, `definition` FROM `replays`;--> statement-breakpoint
DROP TABLE `replays`;--> statement-breakpoint
ALTER TABLE `__new_replays` RENAME TO `replays`;--> statement-breakpoint
CREATE TABLE `__new_proposal_searches` (
	`mailbox_id` text PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`next_at` integer NOT NULL,
	FOREIGN KEY (`mailbox_id`) REFERENCES `mailboxes`(`id`) ON UPDATE no action ON DELETE cascade
);--> statement-breakpoint
INSERT INTO `__new_proposal_searches` (`mailbox_id`, `at`, `next_at`) SELECT `mailbox_id`, `at`, `next_at` FROM `proposal_searches`;--> statement-breakpoint
DROP TABLE `proposal_searches`;--> statement-breakpoint
ALTER TABLE `__new_proposal_searches` RENAME TO `proposal_searches`;--> statement-breakpoint
CREATE TABLE `__new_proposals` (
	`id` text PRIMARY KEY NOT NULL,
	`mailbox_id` text NOT NULL,
	`target_flow_id` text,
	`status` text NOT NULL,
	`decided_by` text,
	`updated_at` integer NOT NULL,
	`suggestion` text NOT NULL,
	FOREIGN KEY (`mailbox_id`) REFERENCES `mailboxes`(`id`) ON UPDATE no action ON DELETE cascade
);--> statement-breakpoint
INSERT INTO `__new_proposals` (`id`, `mailbox_id`, `target_flow_id`, `status`, `decided_by`, `updated_at`, `suggestion`) SELECT `id`, `mailbox_id`, `target_flow_id`, `status`, `decided_by`, `updated_at`, `suggestion` FROM `proposals`;--> statement-breakpoint
DROP TABLE `proposals`;--> statement-breakpoint
ALTER TABLE `__new_proposals` RENAME TO `proposals`;--> statement-breakpoint
CREATE INDEX `proposals_mailbox` ON `proposals` (`mailbox_id`);--> statement-breakpoint
CREATE TABLE `__new_draft_mirrors` (
	`draft_id` text PRIMARY KEY NOT NULL,
	`mailbox_id` text NOT NULL,
	`conversation_id` text NOT NULL,
	`revision` integer NOT NULL,
	`state` text NOT NULL,
	`message_id` text NOT NULL,
	`in_reply_to` text,
	`digest` text NOT NULL,
	`location` text,
	FOREIGN KEY (`mailbox_id`) REFERENCES `mailboxes`(`id`) ON UPDATE no action ON DELETE cascade
);--> statement-breakpoint
INSERT INTO `__new_draft_mirrors` (`draft_id`, `mailbox_id`, `conversation_id`, `revision`, `state`, `message_id`, `in_reply_to`, `digest`, `location`) SELECT `draft_id`, `mailbox_id`, `conversation_id`, `revision`, `state`, `message_id`, `in_reply_to`, `digest`, `location` FROM `draft_mirrors`;--> statement-breakpoint
DROP TABLE `draft_mirrors`;--> statement-breakpoint
ALTER TABLE `__new_draft_mirrors` RENAME TO `draft_mirrors`;--> statement-breakpoint
CREATE INDEX `draft_mirrors_mailbox` ON `draft_mirrors` (`mailbox_id`);--> statement-breakpoint
CREATE TABLE `__new_mailbox_accounts` (
	`mailbox_id` text PRIMARY KEY NOT NULL,
	`imap` text NOT NULL,
	`smtp` text NOT NULL,
	`method` text NOT NULL,
	`login` text NOT NULL,
	FOREIGN KEY (`mailbox_id`) REFERENCES `mailboxes`(`id`) ON UPDATE no action ON DELETE cascade
);--> statement-breakpoint
INSERT INTO `__new_mailbox_accounts` (`mailbox_id`, `imap`, `smtp`, `method`, `login`) SELECT `mailbox_id`, `imap`, `smtp`, `method`, `login` FROM `mailbox_accounts`;--> statement-breakpoint
DROP TABLE `mailbox_accounts`;--> statement-breakpoint
ALTER TABLE `__new_mailbox_accounts` RENAME TO `mailbox_accounts`;--> statement-breakpoint
CREATE TABLE `__new_unsettled_messages` (
	`message_id` text PRIMARY KEY NOT NULL,
	`mailbox_id` text NOT NULL,
	`conversation_id` text NOT NULL,
	FOREIGN KEY (`message_id`) REFERENCES `messages`(`id`) ON UPDATE no action ON DELETE cascade
);--> statement-breakpoint
INSERT INTO `__new_unsettled_messages` (`message_id`, `mailbox_id`, `conversation_id`) SELECT `message_id`, `mailbox_id`, `conversation_id` FROM `unsettled_messages`;--> statement-breakpoint
DROP TABLE `unsettled_messages`;--> statement-breakpoint
ALTER TABLE `__new_unsettled_messages` RENAME TO `unsettled_messages`;--> statement-breakpoint
CREATE INDEX `unsettled_messages_mailbox` ON `unsettled_messages` (`mailbox_id`);--> statement-breakpoint
CREATE TABLE `__new_notice_channels` (
	`id` text PRIMARY KEY NOT NULL,
	`format` text NOT NULL,
	`label` text NOT NULL,
	`target` text NOT NULL,
	`mailbox_id` text,
	`events` text NOT NULL,
	`language` text NOT NULL,
	`deadline_hours` integer NOT NULL,
	`digest_at` text NOT NULL,
	`told` text NOT NULL,
	`last_tried_at` integer,
	`problem` text,
	FOREIGN KEY (`mailbox_id`) REFERENCES `mailboxes`(`id`) ON UPDATE no action ON DELETE cascade
);--> statement-breakpoint
INSERT INTO `__new_notice_channels` (`id`, `format`, `label`, `target`, `mailbox_id`, `events`, `language`, `deadline_hours`, `digest_at`, `told`, `last_tried_at`, `problem`) SELECT `id`, `format`, `label`, `target`, `mailbox_id`, `events`, `language`, `deadline_hours`, `digest_at`, `told`, `last_tried_at`, `problem` FROM `notice_channels`;--> statement-breakpoint
DROP TABLE `notice_channels`;--> statement-breakpoint
ALTER TABLE `__new_notice_channels` RENAME TO `notice_channels`;--> statement-breakpoint
CREATE TABLE `__new_internal_notes` (
	`id` text PRIMARY KEY NOT NULL,
	`mailbox_id` text NOT NULL,
	`conversation_id` text NOT NULL,
	`author` text NOT NULL,
	`created_at` integer NOT NULL,
	`text` text NOT NULL,
	FOREIGN KEY (`conversation_id`) REFERENCES `conversations`(`id`) ON UPDATE no action ON DELETE cascade
);--> statement-breakpoint
INSERT INTO `__new_internal_notes` (`id`, `mailbox_id`, `conversation_id`, `author`, `created_at`, `text`) SELECT `id`, `mailbox_id`, `conversation_id`, `author`, `created_at`, `text` FROM `internal_notes`;--> statement-breakpoint
DROP TABLE `internal_notes`;--> statement-breakpoint
ALTER TABLE `__new_internal_notes` RENAME TO `internal_notes`;--> statement-breakpoint
CREATE INDEX `internal_notes_conversation` ON `internal_notes` (`conversation_id`);--> statement-breakpoint
CREATE TABLE `__new_open_traces` (
	`run_id` text PRIMARY KEY NOT NULL,
	`conversation_id` text NOT NULL,
	`turn` integer NOT NULL,
	`steps` integer NOT NULL,
	`calls` integer NOT NULL,
	FOREIGN KEY (`run_id`) REFERENCES `runs`(`id`) ON UPDATE no action ON DELETE cascade
);--> statement-breakpoint
INSERT INTO `__new_open_traces` (`run_id`, `conversation_id`, `turn`, `steps`, `calls`) SELECT `run_id`, `conversation_id`, `turn`, `steps`, `calls` FROM `open_traces`;--> statement-breakpoint
DROP TABLE `open_traces`;--> statement-breakpoint
ALTER TABLE `__new_open_traces` RENAME TO `open_traces`;--> statement-breakpoint
-- From here on, stored values are brought up to date.
insert into recounts (id, conversation_id, due_at) select conversation_id, conversation_id, 0 from counted_conversations;--> statement-breakpoint
UPDATE runs SET route = CASE
  WHEN rung = 'agent' THEN 'agent'
  WHEN status = 'done' OR EXISTS (SELECT 1 FROM drafts WHERE drafts.conversation_id = runs.conversation_id AND drafts.run_id = runs.id AND drafts.kind = 'reply') THEN 'workflow'
  WHEN status = 'person' THEN 'person'
END;--> statement-breakpoint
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
UPDATE agent_events SET event = replace(event, '"by":{"kind":"agent"', '"by":{"kind":"assistant"') WHERE type IN ('decision', 'rewind');--> statement-breakpoint
UPDATE conversations SET opened_at = (
  SELECT min(received_at) FROM messages WHERE conversation_id = conversations.id AND direction = 'in' AND NOT history
) WHERE kind = 'live';--> statement-breakpoint
-- The urgency is that of a normal priority with no deadline.
UPDATE conversations SET
  urgency = waiting_since + CASE WHEN unanswered = '[]' AND hand_over IS NULL AND place NOT IN ('approval', 'problem') THEN 175921860444160 ELSE 158329674399744 END,
  owed_since = CASE WHEN kind = 'live' AND unanswered <> '[]' THEN waiting_since END,
  first_reply_at = (SELECT min(received_at) FROM messages WHERE conversation_id = conversations.id AND direction = 'out' AND received_at >= opened_at),
  settled_at = CASE WHEN place = 'done' THEN coalesce((SELECT max(received_at) FROM messages WHERE conversation_id = conversations.id), last_message_at) END;
