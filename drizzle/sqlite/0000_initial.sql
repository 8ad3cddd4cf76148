CREATE TABLE `agent_events` (
	`id` text PRIMARY KEY NOT NULL,
	`run_id` text NOT NULL,
	`conversation_id` text NOT NULL,
	`visit` integer NOT NULL,
	`position` integer NOT NULL,
	`type` text NOT NULL,
	`event` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `agent_events_place` ON `agent_events` (`run_id`,`visit`,`position`);--> statement-breakpoint
CREATE INDEX `agent_events_conversation` ON `agent_events` (`conversation_id`,`type`);--> statement-breakpoint
CREATE TABLE `memories` (
	`id` text PRIMARY KEY NOT NULL,
	`mailbox_id` text NOT NULL,
	`kind` text NOT NULL,
	`address` text,
	`conversation_id` text,
	`status` text NOT NULL,
	`text` text NOT NULL,
	`accepted_by` text,
	`created_at` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `memories_address` ON `memories` (`address`,`mailbox_id`);--> statement-breakpoint
CREATE TABLE `skills` (
	`name` text PRIMARY KEY NOT NULL,
	`description` text NOT NULL,
	`instructions` text NOT NULL,
	`updated_at` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `tool_servers` (
	`name` text PRIMARY KEY NOT NULL,
	`url` text,
	`auth` text NOT NULL,
	`secret` text,
	`problem` text,
	`checked_at` integer,
	`tools` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `assistant_clients` (
	`id` text PRIMARY KEY NOT NULL,
	`name` text NOT NULL,
	`redirect_uris` text NOT NULL,
	`secret_hash` text,
	`caller` text NOT NULL,
	`trusted` integer NOT NULL,
	`created_at` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `assistant_clients_created` ON `assistant_clients` (`created_at`);--> statement-breakpoint
CREATE TABLE `assistant_connections` (
	`id` text PRIMARY KEY NOT NULL,
	`user_id` text NOT NULL,
	`client_id` text NOT NULL,
	`client_name` text NOT NULL,
	`redirect_uri` text NOT NULL,
	`resource` text NOT NULL,
	`challenge` text NOT NULL,
	`scopes` text NOT NULL,
	`mailbox_ids` text NOT NULL,
	`created_at` integer NOT NULL,
	`expires_at` integer NOT NULL,
	`calls` integer NOT NULL,
	`recent_calls` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `assistant_model_calls` (
	`user_id` text NOT NULL,
	`day` integer NOT NULL,
	`calls` integer NOT NULL,
	PRIMARY KEY(`user_id`, `day`)
);
--> statement-breakpoint
CREATE TABLE `assistant_saves` (
	`key` text PRIMARY KEY NOT NULL,
	`author_id` text NOT NULL,
	`draft_id` text,
	`flow_id` text,
	`conflicts` text
);
--> statement-breakpoint
CREATE INDEX `assistant_saves_author` ON `assistant_saves` (`author_id`);--> statement-breakpoint
CREATE TABLE `assistant_tokens` (
	`hash` text PRIMARY KEY NOT NULL,
	`connection_id` text NOT NULL,
	`kind` text NOT NULL,
	`scopes` text NOT NULL,
	`expires_at` integer NOT NULL,
	`used` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `assistant_tokens_expiry` ON `assistant_tokens` (`expires_at`);--> statement-breakpoint
CREATE TABLE `api_tokens` (
	`id` text PRIMARY KEY NOT NULL,
	`hash` text NOT NULL,
	`user_id` text NOT NULL,
	`name` text NOT NULL,
	`scopes` text NOT NULL,
	`created_at` integer NOT NULL,
	`expires_at` integer,
	`last_used_at` integer
);
--> statement-breakpoint
CREATE UNIQUE INDEX `api_tokens_hash_unique` ON `api_tokens` (`hash`);--> statement-breakpoint
CREATE TABLE `credentials` (
	`id` text PRIMARY KEY NOT NULL,
	`user_id` text NOT NULL,
	`provider_id` text NOT NULL,
	`account_id` text NOT NULL,
	`password` text,
	`access_token` text,
	`refresh_token` text,
	`id_token` text,
	`access_token_expires_at` integer,
	`refresh_token_expires_at` integer,
	`scope` text,
	`created_at` integer NOT NULL,
	`updated_at` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `credentials_user` ON `credentials` (`user_id`);--> statement-breakpoint
CREATE TABLE `invitations` (
	`id` text PRIMARY KEY NOT NULL,
	`hash` text NOT NULL,
	`purpose` text NOT NULL,
	`email` text,
	`role` text NOT NULL,
	`mailbox_ids` text,
	`expires_at` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `invitations_hash_unique` ON `invitations` (`hash`);--> statement-breakpoint
CREATE TABLE `second_factors` (
	`id` text PRIMARY KEY NOT NULL,
	`user_id` text NOT NULL,
	`secret` text NOT NULL,
	`backup_codes` text NOT NULL,
	`verified` integer DEFAULT true,
	`failed_verification_count` integer DEFAULT 0,
	`locked_until` integer
);
--> statement-breakpoint
CREATE TABLE `sessions` (
	`id` text PRIMARY KEY NOT NULL,
	`user_id` text NOT NULL,
	`token` text NOT NULL,
	`expires_at` integer NOT NULL,
	`ip_address` text,
	`user_agent` text,
	`created_at` integer NOT NULL,
	`updated_at` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `sessions_token_unique` ON `sessions` (`token`);--> statement-breakpoint
CREATE INDEX `sessions_user` ON `sessions` (`user_id`);--> statement-breakpoint
CREATE TABLE `sign_in_attempts` (
	`key` text PRIMARY KEY NOT NULL,
	`count` integer NOT NULL,
	`expires_at` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `users` (
	`id` text PRIMARY KEY NOT NULL,
	`name` text NOT NULL,
	`email` text NOT NULL,
	`email_verified` integer DEFAULT false NOT NULL,
	`image` text,
	`two_factor_enabled` integer DEFAULT false,
	`role` text DEFAULT 'viewer' NOT NULL,
	`mailbox_ids` text,
	`created_at` integer NOT NULL,
	`updated_at` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `users_email_unique` ON `users` (`email`);--> statement-breakpoint
CREATE TABLE `verifications` (
	`id` text PRIMARY KEY NOT NULL,
	`identifier` text NOT NULL,
	`value` text NOT NULL,
	`expires_at` integer NOT NULL,
	`created_at` integer NOT NULL,
	`updated_at` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `verifications_identifier` ON `verifications` (`identifier`);--> statement-breakpoint
CREATE TABLE `conversations` (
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
	`assignee_id` text,
	`snoozed_until` integer,
	`waiting_since` integer NOT NULL,
	`last_message_at` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `conversations_place` ON `conversations` (`place`,`last_message_at`,`id`,`mailbox_id`,`snoozed_until`,`waiting_since`);--> statement-breakpoint
CREATE INDEX `conversations_recent` ON `conversations` (`last_message_at`,`id`,`mailbox_id`);--> statement-breakpoint
CREATE INDEX `conversations_address` ON `conversations` (`address`);--> statement-breakpoint
CREATE TABLE `forgotten_mail` (
	`fingerprint` text PRIMARY KEY NOT NULL
);
--> statement-breakpoint
CREATE TABLE `messages` (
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
	`source` blob
);
--> statement-breakpoint
CREATE UNIQUE INDEX `messages_fingerprint` ON `messages` (`fingerprint`,`copy_in`);--> statement-breakpoint
CREATE INDEX `messages_conversation` ON `messages` (`conversation_id`);--> statement-breakpoint
CREATE INDEX `messages_message_id` ON `messages` (`message_id`);--> statement-breakpoint
CREATE INDEX `messages_in_reply_to` ON `messages` (`in_reply_to`) WHERE in_reply_to is not null;--> statement-breakpoint
CREATE INDEX `messages_address` ON `messages` (`address`);--> statement-breakpoint
CREATE INDEX `messages_received` ON `messages` (`received_at`,`id`,`mailbox_id`) WHERE direction = 'in';--> statement-breakpoint
CREATE TABLE `sender_rules` (
	`address` text PRIMARY KEY NOT NULL,
	`blocked` integer NOT NULL,
	`no_model` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `unindexed_messages` (
	`id` text PRIMARY KEY NOT NULL
);
--> statement-breakpoint
CREATE TABLE `draft_revisions` (
	`draft_id` text NOT NULL,
	`revision` integer NOT NULL,
	`to` text NOT NULL,
	`cc` text NOT NULL,
	`subject` text NOT NULL,
	`text` text NOT NULL,
	`attachments` text NOT NULL,
	`origins` text NOT NULL,
	`author` text NOT NULL,
	PRIMARY KEY(`draft_id`, `revision`)
);
--> statement-breakpoint
CREATE TABLE `drafts` (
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
	`created_at` integer NOT NULL,
	`notes` text NOT NULL,
	`revision` integer NOT NULL,
	`to` text NOT NULL,
	`cc` text NOT NULL,
	`subject` text NOT NULL,
	`text` text NOT NULL,
	`attachments` text NOT NULL,
	`origins` text NOT NULL,
	`author` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `drafts_conversation` ON `drafts` (`conversation_id`);--> statement-breakpoint
CREATE INDEX `drafts_status` ON `drafts` (`status`,`mailbox_id`,`send_at`);--> statement-breakpoint
CREATE INDEX `drafts_sent` ON `drafts` (`mailbox_id`,`sent_at`) WHERE sent_at is not null;--> statement-breakpoint
CREATE INDEX `drafts_judged` ON `drafts` (`template_key`,`rung`,`id`) WHERE template_key is not null and (decided_by is not null or problem is not null);--> statement-breakpoint
CREATE INDEX `drafts_address` ON `drafts` (`address`);--> statement-breakpoint
CREATE INDEX `drafts_sent_order` ON `drafts` (`sent_at`,`id`) WHERE sent_at is not null;--> statement-breakpoint
CREATE TABLE `eval_cases` (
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
	`mail` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `eval_cases_key` ON `eval_cases` (`flow_id`,`key`);--> statement-breakpoint
CREATE INDEX `eval_cases_address` ON `eval_cases` (`address`);--> statement-breakpoint
CREATE TABLE `eval_results` (
	`eval_run_id` text NOT NULL,
	`case_id` text NOT NULL,
	`flow_id` text NOT NULL,
	`mailbox_id` text,
	`conversation_id` text,
	`address` text NOT NULL,
	`result` text,
	PRIMARY KEY(`eval_run_id`, `case_id`)
);
--> statement-breakpoint
CREATE INDEX `eval_results_case` ON `eval_results` (`case_id`);--> statement-breakpoint
CREATE TABLE `eval_runs` (
	`id` text PRIMARY KEY NOT NULL,
	`flow_id` text NOT NULL,
	`version` integer,
	`model` text,
	`base_url` text,
	`status` text NOT NULL,
	`problem` text,
	`author` text NOT NULL,
	`created_at` integer NOT NULL,
	`definition` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `flow_drafts` (
	`flow_id` text NOT NULL,
	`revision` integer NOT NULL,
	`author` text NOT NULL,
	`saved_at` integer NOT NULL,
	`editors` text NOT NULL,
	`definition` text NOT NULL,
	PRIMARY KEY(`flow_id`, `revision`)
);
--> statement-breakpoint
CREATE TABLE `flow_versions` (
	`id` text PRIMARY KEY NOT NULL,
	`flow_id` text NOT NULL,
	`number` integer NOT NULL,
	`definition` text NOT NULL,
	`author` text NOT NULL,
	`created_at` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `flow_versions_number` ON `flow_versions` (`flow_id`,`number`);--> statement-breakpoint
CREATE TABLE `flows` (
	`id` text PRIMARY KEY NOT NULL,
	`name` text NOT NULL,
	`published_version_id` text,
	`created_at` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `history_imports` (
	`mailbox_id` text PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`status` text NOT NULL,
	`mails` integer NOT NULL,
	`skipped` integer NOT NULL,
	`share` real NOT NULL,
	`problem` text,
	`updated_at` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `replay_answers` (
	`conversation_id` text NOT NULL,
	`message_id` text NOT NULL,
	`question` text NOT NULL,
	`answer` text NOT NULL,
	PRIMARY KEY(`conversation_id`, `message_id`, `question`)
);
--> statement-breakpoint
CREATE TABLE `replays` (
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
	`definition` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `counted_conversations` (
	`conversation_id` text PRIMARY KEY NOT NULL,
	`newest` text NOT NULL,
	`days` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `counting_cursors` (
	`name` text PRIMARY KEY NOT NULL,
	`after` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `daily_counts` (
	`mailbox_id` text NOT NULL,
	`day` text NOT NULL,
	`counts` text NOT NULL,
	PRIMARY KEY(`mailbox_id`, `day`)
);
--> statement-breakpoint
CREATE TABLE `promotions` (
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
	PRIMARY KEY(`flow_id`, `step`, `rung`)
);
--> statement-breakpoint
CREATE TABLE `proposal_searches` (
	`mailbox_id` text PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`next_at` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `proposals` (
	`id` text PRIMARY KEY NOT NULL,
	`mailbox_id` text NOT NULL,
	`target_flow_id` text,
	`status` text NOT NULL,
	`decided_by` text,
	`updated_at` integer NOT NULL,
	`suggestion` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `proposals_mailbox` ON `proposals` (`mailbox_id`);--> statement-breakpoint
CREATE TABLE `recounts` (
	`id` text PRIMARY KEY NOT NULL,
	`conversation_id` text NOT NULL,
	`due_at` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `recounts_due` ON `recounts` (`due_at`);--> statement-breakpoint
CREATE TABLE `knowledge_documents` (
	`id` text PRIMARY KEY NOT NULL,
	`title` text NOT NULL,
	`file_name` text,
	`revision` integer NOT NULL,
	`author` text NOT NULL,
	`updated_at` integer NOT NULL,
	`characters` integer NOT NULL,
	`text` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `knowledge_drafts` (
	`id` text PRIMARY KEY NOT NULL,
	`document_id` text,
	`title` text NOT NULL,
	`author` text NOT NULL,
	`created_at` integer NOT NULL,
	`text` text NOT NULL,
	`base` text
);
--> statement-breakpoint
CREATE TABLE `knowledge_passages` (
	`id` text PRIMARY KEY NOT NULL,
	`document_id` text NOT NULL,
	`title` text NOT NULL,
	`text` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `knowledge_passages_document` ON `knowledge_passages` (`document_id`);--> statement-breakpoint
CREATE TABLE `learned_examples` (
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
	`text` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `learned_examples_message` ON `learned_examples` (`message_id`,`flow_id`,`step`);--> statement-breakpoint
CREATE INDEX `learned_examples_step` ON `learned_examples` (`flow_id`,`step`,`id`,`wording`);--> statement-breakpoint
CREATE INDEX `learned_examples_conversation` ON `learned_examples` (`conversation_id`);--> statement-breakpoint
CREATE TABLE `http_secrets` (
	`name` text PRIMARY KEY NOT NULL,
	`host` text NOT NULL,
	`use` text NOT NULL,
	`header` text,
	`sealed` text NOT NULL,
	`updated_at` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `lookup_keys` (
	`batch` text NOT NULL,
	`key` text NOT NULL,
	`position` integer NOT NULL,
	PRIMARY KEY(`batch`, `key`, `position`)
);
--> statement-breakpoint
CREATE TABLE `lookup_rows` (
	`address` text NOT NULL,
	`batch` text NOT NULL,
	`position` integer NOT NULL,
	`cells` text NOT NULL,
	PRIMARY KEY(`address`, `batch`, `position`)
);
--> statement-breakpoint
CREATE INDEX `lookup_rows_batch` ON `lookup_rows` (`batch`,`position`);--> statement-breakpoint
CREATE TABLE `lookup_tables` (
	`id` text PRIMARY KEY NOT NULL,
	`key` text NOT NULL,
	`name` text NOT NULL,
	`columns` text NOT NULL,
	`address_column` text,
	`batch` text NOT NULL,
	`row_count` integer NOT NULL,
	`unowned_rows` integer NOT NULL,
	`options` text NOT NULL,
	`source` text,
	`digest` text NOT NULL,
	`updated_at` integer NOT NULL,
	`checked_at` integer NOT NULL,
	`problem` text
);
--> statement-breakpoint
CREATE UNIQUE INDEX `lookup_tables_key` ON `lookup_tables` (`key`);--> statement-breakpoint
CREATE TABLE `draft_mirrors` (
	`draft_id` text PRIMARY KEY NOT NULL,
	`mailbox_id` text NOT NULL,
	`conversation_id` text NOT NULL,
	`revision` integer NOT NULL,
	`state` text NOT NULL,
	`message_id` text NOT NULL,
	`in_reply_to` text,
	`digest` text NOT NULL,
	`location` text
);
--> statement-breakpoint
CREATE INDEX `draft_mirrors_mailbox` ON `draft_mirrors` (`mailbox_id`);--> statement-breakpoint
CREATE TABLE `folders` (
	`mailbox_id` text NOT NULL,
	`path` text NOT NULL,
	`uid_validity` text NOT NULL,
	`last_uid` integer NOT NULL,
	`history_until` integer,
	PRIMARY KEY(`mailbox_id`, `path`)
);
--> statement-breakpoint
CREATE TABLE `mailbox_accounts` (
	`mailbox_id` text PRIMARY KEY NOT NULL,
	`imap` text NOT NULL,
	`smtp` text NOT NULL,
	`method` text NOT NULL,
	`login` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `mailboxes` (
	`id` text PRIMARY KEY NOT NULL,
	`address` text NOT NULL,
	`source` text NOT NULL,
	`flow_id` text,
	`settings` text NOT NULL,
	`created_at` integer NOT NULL,
	`last_sync_at` integer,
	`problem` text
);
--> statement-breakpoint
CREATE TABLE `unsettled_messages` (
	`message_id` text PRIMARY KEY NOT NULL,
	`mailbox_id` text NOT NULL,
	`conversation_id` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `unsettled_messages_mailbox` ON `unsettled_messages` (`mailbox_id`);--> statement-breakpoint
CREATE TABLE `model_calls` (
	`id` text PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`model` text NOT NULL,
	`purpose` text NOT NULL,
	`mailbox_id` text,
	`run_id` text,
	`step` text,
	`status` text NOT NULL,
	`input_tokens` integer,
	`output_tokens` integer,
	`cost` real,
	`charged` real NOT NULL,
	`latency` integer
);
--> statement-breakpoint
CREATE INDEX `model_calls_at` ON `model_calls` (`at`);--> statement-breakpoint
CREATE INDEX `model_calls_run` ON `model_calls` (`run_id`);--> statement-breakpoint
CREATE TABLE `model_spending` (
	`day` text PRIMARY KEY NOT NULL,
	`charged` real NOT NULL
);
--> statement-breakpoint
CREATE TABLE `notice_channels` (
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
	`problem` text
);
--> statement-breakpoint
CREATE TABLE `mailbox_tasks` (
	`id` text PRIMARY KEY NOT NULL,
	`mailbox_id` text NOT NULL,
	`message_id` text NOT NULL,
	`action` text NOT NULL,
	`attempts` integer DEFAULT 0 NOT NULL
);
--> statement-breakpoint
CREATE INDEX `mailbox_tasks_mailbox` ON `mailbox_tasks` (`mailbox_id`,`id`);--> statement-breakpoint
CREATE TABLE `runs` (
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
	`model_calls` integer NOT NULL,
	`cost` real,
	`created_at` integer NOT NULL,
	`halt` text NOT NULL,
	`state` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `runs_conversation` ON `runs` (`conversation_id`);--> statement-breakpoint
CREATE INDEX `runs_flow` ON `runs` (`flow_id`,`created_at`);--> statement-breakpoint
CREATE TABLE `audit_log` (
	`id` text PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`actor` text NOT NULL,
	`action` text NOT NULL,
	`details` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `audit_log_at` ON `audit_log` (`at`,`id`);--> statement-breakpoint
CREATE TABLE `files` (
	`id` text PRIMARY KEY NOT NULL,
	`name` text NOT NULL,
	`type` text NOT NULL,
	`size` integer NOT NULL,
	`created_at` integer NOT NULL,
	`content` blob NOT NULL
);
--> statement-breakpoint
CREATE TABLE `jobs` (
	`id` text PRIMARY KEY NOT NULL,
	`lane` text NOT NULL,
	`name` text NOT NULL,
	`payload` text,
	`due_at` integer NOT NULL,
	`attempts` integer DEFAULT 0 NOT NULL
);
--> statement-breakpoint
CREATE INDEX `jobs_due` ON `jobs` (`lane`,`due_at`);--> statement-breakpoint
CREATE TABLE `leases` (
	`name` text PRIMARY KEY NOT NULL,
	`holder` text NOT NULL,
	`expires_at` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `settings` (
	`key` text PRIMARY KEY NOT NULL,
	`value` text
);
--> statement-breakpoint
CREATE TABLE `internal_notes` (
	`id` text PRIMARY KEY NOT NULL,
	`mailbox_id` text NOT NULL,
	`conversation_id` text NOT NULL,
	`author` text NOT NULL,
	`created_at` integer NOT NULL,
	`text` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `internal_notes_conversation` ON `internal_notes` (`conversation_id`);--> statement-breakpoint
CREATE TABLE `presence` (
	`user_id` text NOT NULL,
	`tab` text NOT NULL,
	`conversation_id` text NOT NULL,
	`expires_at` integer NOT NULL,
	PRIMARY KEY(`user_id`, `tab`)
);
--> statement-breakpoint
CREATE TABLE `snippets` (
	`id` text PRIMARY KEY NOT NULL,
	`name` text NOT NULL,
	`text` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `open_traces` (
	`run_id` text PRIMARY KEY NOT NULL,
	`conversation_id` text NOT NULL,
	`turn` integer NOT NULL,
	`steps` integer NOT NULL,
	`calls` integer NOT NULL
);
