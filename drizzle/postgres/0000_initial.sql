CREATE TABLE "agent_events" (
	"id" text PRIMARY KEY NOT NULL,
	"run_id" text NOT NULL,
	"conversation_id" text NOT NULL,
	"visit" bigint NOT NULL,
	"position" bigint NOT NULL,
	"type" text NOT NULL,
	"event" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "memories" (
	"id" text PRIMARY KEY NOT NULL,
	"mailbox_id" text NOT NULL,
	"kind" text NOT NULL,
	"address" text,
	"conversation_id" text,
	"status" text NOT NULL,
	"text" text NOT NULL,
	"accepted_by" text,
	"created_at" bigint NOT NULL
);
--> statement-breakpoint
CREATE TABLE "skills" (
	"name" text PRIMARY KEY NOT NULL,
	"description" text NOT NULL,
	"instructions" text NOT NULL,
	"updated_at" bigint NOT NULL
);
--> statement-breakpoint
CREATE TABLE "tool_servers" (
	"name" text PRIMARY KEY NOT NULL,
	"url" text,
	"auth" text NOT NULL,
	"secret" text,
	"problem" text,
	"checked_at" bigint,
	"tools" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "assistant_clients" (
	"id" text PRIMARY KEY NOT NULL,
	"name" text NOT NULL,
	"redirect_uris" text NOT NULL,
	"secret_hash" text,
	"caller" text NOT NULL,
	"trusted" boolean NOT NULL,
	"created_at" bigint NOT NULL
);
--> statement-breakpoint
CREATE TABLE "assistant_connections" (
	"id" text PRIMARY KEY NOT NULL,
	"user_id" text NOT NULL,
	"client_id" text NOT NULL,
	"client_name" text NOT NULL,
	"redirect_uri" text NOT NULL,
	"resource" text NOT NULL,
	"challenge" text NOT NULL,
	"scopes" text NOT NULL,
	"mailbox_ids" text NOT NULL,
	"created_at" bigint NOT NULL,
	"expires_at" bigint NOT NULL,
	"calls" bigint NOT NULL,
	"recent_calls" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "assistant_model_calls" (
	"user_id" text NOT NULL,
	"day" bigint NOT NULL,
	"calls" bigint NOT NULL,
	CONSTRAINT "assistant_model_calls_user_id_day_pk" PRIMARY KEY("user_id","day")
);
--> statement-breakpoint
CREATE TABLE "assistant_saves" (
	"key" text PRIMARY KEY NOT NULL,
	"author_id" text NOT NULL,
	"draft_id" text,
	"flow_id" text,
	"conflicts" text
);
--> statement-breakpoint
CREATE TABLE "assistant_tokens" (
	"hash" text PRIMARY KEY NOT NULL,
	"connection_id" text NOT NULL,
	"kind" text NOT NULL,
	"scopes" text NOT NULL,
	"expires_at" bigint NOT NULL,
	"used" boolean NOT NULL
);
--> statement-breakpoint
CREATE TABLE "api_tokens" (
	"id" text PRIMARY KEY NOT NULL,
	"hash" text NOT NULL,
	"user_id" text NOT NULL,
	"name" text NOT NULL,
	"scopes" text NOT NULL,
	"created_at" bigint NOT NULL,
	"expires_at" bigint,
	"last_used_at" bigint,
	CONSTRAINT "api_tokens_hash_unique" UNIQUE("hash")
);
--> statement-breakpoint
CREATE TABLE "credentials" (
	"id" text PRIMARY KEY NOT NULL,
	"user_id" text NOT NULL,
	"provider_id" text NOT NULL,
	"account_id" text NOT NULL,
	"password" text,
	"access_token" text,
	"refresh_token" text,
	"id_token" text,
	"access_token_expires_at" timestamp with time zone,
	"refresh_token_expires_at" timestamp with time zone,
	"scope" text,
	"created_at" timestamp with time zone NOT NULL,
	"updated_at" timestamp with time zone NOT NULL
);
--> statement-breakpoint
CREATE TABLE "invitations" (
	"id" text PRIMARY KEY NOT NULL,
	"hash" text NOT NULL,
	"purpose" text NOT NULL,
	"email" text,
	"role" text NOT NULL,
	"mailbox_ids" text,
	"expires_at" bigint NOT NULL,
	CONSTRAINT "invitations_hash_unique" UNIQUE("hash")
);
--> statement-breakpoint
CREATE TABLE "second_factors" (
	"id" text PRIMARY KEY NOT NULL,
	"user_id" text NOT NULL,
	"secret" text NOT NULL,
	"backup_codes" text NOT NULL,
	"verified" boolean DEFAULT true,
	"failed_verification_count" bigint DEFAULT 0,
	"locked_until" timestamp with time zone
);
--> statement-breakpoint
CREATE TABLE "sessions" (
	"id" text PRIMARY KEY NOT NULL,
	"user_id" text NOT NULL,
	"token" text NOT NULL,
	"expires_at" timestamp with time zone NOT NULL,
	"ip_address" text,
	"user_agent" text,
	"created_at" timestamp with time zone NOT NULL,
	"updated_at" timestamp with time zone NOT NULL,
	CONSTRAINT "sessions_token_unique" UNIQUE("token")
);
--> statement-breakpoint
CREATE TABLE "sign_in_attempts" (
	"key" text PRIMARY KEY NOT NULL,
	"count" bigint NOT NULL,
	"expires_at" bigint NOT NULL
);
--> statement-breakpoint
CREATE TABLE "users" (
	"id" text PRIMARY KEY NOT NULL,
	"name" text NOT NULL,
	"email" text NOT NULL,
	"email_verified" boolean DEFAULT false NOT NULL,
	"image" text,
	"two_factor_enabled" boolean DEFAULT false,
	"role" text DEFAULT 'viewer' NOT NULL,
	"mailbox_ids" text,
	"created_at" timestamp with time zone NOT NULL,
	"updated_at" timestamp with time zone NOT NULL,
	CONSTRAINT "users_email_unique" UNIQUE("email")
);
--> statement-breakpoint
CREATE TABLE "verifications" (
	"id" text PRIMARY KEY NOT NULL,
	"identifier" text NOT NULL,
	"value" text NOT NULL,
	"expires_at" timestamp with time zone NOT NULL,
	"created_at" timestamp with time zone NOT NULL,
	"updated_at" timestamp with time zone NOT NULL
);
--> statement-breakpoint
CREATE TABLE "conversations" (
	"id" text PRIMARY KEY NOT NULL,
	"mailbox_id" text NOT NULL,
	"address" text NOT NULL,
	"name" text NOT NULL,
	"subject" text NOT NULL,
	"snippet" text NOT NULL,
	"kind" text NOT NULL,
	"place" text NOT NULL,
	"unanswered" text NOT NULL,
	"hand_over" text,
	"problem" text,
	"run_id" text,
	"assignee_id" text,
	"snoozed_until" bigint,
	"waiting_since" bigint NOT NULL,
	"last_message_at" bigint NOT NULL
);
--> statement-breakpoint
CREATE TABLE "forgotten_mail" (
	"fingerprint" text PRIMARY KEY NOT NULL
);
--> statement-breakpoint
CREATE TABLE "messages" (
	"id" text PRIMARY KEY NOT NULL,
	"mailbox_id" text NOT NULL,
	"conversation_id" text NOT NULL,
	"direction" text NOT NULL,
	"fingerprint" text NOT NULL,
	"copy_in" text NOT NULL,
	"message_id" text,
	"in_reply_to" text,
	"address" text NOT NULL,
	"from" text NOT NULL,
	"subject" text NOT NULL,
	"history" boolean NOT NULL,
	"received_at" bigint NOT NULL,
	"location" text,
	"mail" text NOT NULL,
	"source" "bytea"
);
--> statement-breakpoint
CREATE TABLE "sender_rules" (
	"address" text PRIMARY KEY NOT NULL,
	"blocked" boolean NOT NULL,
	"no_model" boolean NOT NULL
);
--> statement-breakpoint
CREATE TABLE "unindexed_messages" (
	"id" text PRIMARY KEY NOT NULL
);
--> statement-breakpoint
CREATE TABLE "draft_revisions" (
	"draft_id" text NOT NULL,
	"revision" bigint NOT NULL,
	"to" text NOT NULL,
	"cc" text NOT NULL,
	"subject" text NOT NULL,
	"text" text NOT NULL,
	"attachments" text NOT NULL,
	"origins" text NOT NULL,
	"author" text NOT NULL,
	CONSTRAINT "draft_revisions_draft_id_revision_pk" PRIMARY KEY("draft_id","revision")
);
--> statement-breakpoint
CREATE TABLE "drafts" (
	"id" text PRIMARY KEY NOT NULL,
	"mailbox_id" text NOT NULL,
	"conversation_id" text NOT NULL,
	"address" text NOT NULL,
	"answers" text NOT NULL,
	"kind" text NOT NULL,
	"status" text NOT NULL,
	"run_id" text,
	"step" text,
	"rung" text NOT NULL,
	"template_key" text,
	"automatic" boolean NOT NULL,
	"approved_revision" bigint,
	"decided_by" text,
	"send_at" bigint,
	"attempts" bigint DEFAULT 0 NOT NULL,
	"sent_at" bigint,
	"bounced_at" bigint,
	"problem" text,
	"created_at" bigint NOT NULL,
	"notes" text NOT NULL,
	"revision" bigint NOT NULL,
	"to" text NOT NULL,
	"cc" text NOT NULL,
	"subject" text NOT NULL,
	"text" text NOT NULL,
	"attachments" text NOT NULL,
	"origins" text NOT NULL,
	"author" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "eval_cases" (
	"id" text PRIMARY KEY NOT NULL,
	"flow_id" text NOT NULL,
	"mailbox_id" text,
	"conversation_id" text,
	"message_id" text,
	"address" text NOT NULL,
	"key" text NOT NULL,
	"name" text NOT NULL,
	"source" text NOT NULL,
	"author" text NOT NULL,
	"received_at" bigint NOT NULL,
	"expected" text NOT NULL,
	"earlier" text NOT NULL,
	"mail" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "eval_results" (
	"eval_run_id" text NOT NULL,
	"case_id" text NOT NULL,
	"flow_id" text NOT NULL,
	"mailbox_id" text,
	"conversation_id" text,
	"address" text NOT NULL,
	"result" text,
	CONSTRAINT "eval_results_eval_run_id_case_id_pk" PRIMARY KEY("eval_run_id","case_id")
);
--> statement-breakpoint
CREATE TABLE "eval_runs" (
	"id" text PRIMARY KEY NOT NULL,
	"flow_id" text NOT NULL,
	"version" bigint,
	"model" text,
	"base_url" text,
	"status" text NOT NULL,
	"problem" text,
	"author" text NOT NULL,
	"created_at" bigint NOT NULL,
	"definition" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "flow_drafts" (
	"flow_id" text NOT NULL,
	"revision" bigint NOT NULL,
	"author" text NOT NULL,
	"saved_at" bigint NOT NULL,
	"editors" text NOT NULL,
	"definition" text NOT NULL,
	CONSTRAINT "flow_drafts_flow_id_revision_pk" PRIMARY KEY("flow_id","revision")
);
--> statement-breakpoint
CREATE TABLE "flow_versions" (
	"id" text PRIMARY KEY NOT NULL,
	"flow_id" text NOT NULL,
	"number" bigint NOT NULL,
	"definition" text NOT NULL,
	"author" text NOT NULL,
	"created_at" bigint NOT NULL
);
--> statement-breakpoint
CREATE TABLE "flows" (
	"id" text PRIMARY KEY NOT NULL,
	"name" text NOT NULL,
	"published_version_id" text,
	"created_at" bigint NOT NULL
);
--> statement-breakpoint
CREATE TABLE "history_imports" (
	"mailbox_id" text PRIMARY KEY NOT NULL,
	"id" text NOT NULL,
	"status" text NOT NULL,
	"mails" bigint NOT NULL,
	"skipped" bigint NOT NULL,
	"share" double precision NOT NULL,
	"problem" text,
	"updated_at" bigint NOT NULL
);
--> statement-breakpoint
CREATE TABLE "replay_answers" (
	"conversation_id" text NOT NULL,
	"message_id" text NOT NULL,
	"question" text NOT NULL,
	"answer" text NOT NULL,
	CONSTRAINT "replay_answers_conversation_id_message_id_question_pk" PRIMARY KEY("conversation_id","message_id","question")
);
--> statement-breakpoint
CREATE TABLE "replays" (
	"id" text PRIMARY KEY NOT NULL,
	"flow_id" text NOT NULL,
	"revision" bigint NOT NULL,
	"version_id" text,
	"mailbox_ids" text NOT NULL,
	"status" text NOT NULL,
	"total" bigint NOT NULL,
	"allowed_calls" bigint NOT NULL,
	"cursor" text,
	"problem" text,
	"created_at" bigint NOT NULL,
	"tally" text NOT NULL,
	"definition" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "counted_conversations" (
	"conversation_id" text PRIMARY KEY NOT NULL,
	"newest" text NOT NULL,
	"days" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "counting_cursors" (
	"name" text PRIMARY KEY NOT NULL,
	"after" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "daily_counts" (
	"mailbox_id" text NOT NULL,
	"day" text NOT NULL,
	"counts" text NOT NULL,
	CONSTRAINT "daily_counts_mailbox_id_day_pk" PRIMARY KEY("mailbox_id","day")
);
--> statement-breakpoint
CREATE TABLE "promotions" (
	"flow_id" text NOT NULL,
	"step" text NOT NULL,
	"rung" text NOT NULL,
	"template_key" text NOT NULL,
	"version" bigint NOT NULL,
	"promoted_by" text NOT NULL,
	"promoted_at" bigint NOT NULL,
	"demoted_at" bigint,
	"reason" text,
	"counts_from" bigint NOT NULL,
	CONSTRAINT "promotions_flow_id_step_rung_pk" PRIMARY KEY("flow_id","step","rung")
);
--> statement-breakpoint
CREATE TABLE "proposal_searches" (
	"mailbox_id" text PRIMARY KEY NOT NULL,
	"at" bigint NOT NULL,
	"next_at" bigint NOT NULL
);
--> statement-breakpoint
CREATE TABLE "proposals" (
	"id" text PRIMARY KEY NOT NULL,
	"mailbox_id" text NOT NULL,
	"target_flow_id" text,
	"status" text NOT NULL,
	"decided_by" text,
	"updated_at" bigint NOT NULL,
	"suggestion" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "recounts" (
	"id" text PRIMARY KEY NOT NULL,
	"conversation_id" text NOT NULL,
	"due_at" bigint NOT NULL
);
--> statement-breakpoint
CREATE TABLE "knowledge_documents" (
	"id" text PRIMARY KEY NOT NULL,
	"title" text NOT NULL,
	"file_name" text,
	"revision" bigint NOT NULL,
	"author" text NOT NULL,
	"updated_at" bigint NOT NULL,
	"characters" bigint NOT NULL,
	"text" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "knowledge_drafts" (
	"id" text PRIMARY KEY NOT NULL,
	"document_id" text,
	"title" text NOT NULL,
	"author" text NOT NULL,
	"created_at" bigint NOT NULL,
	"text" text NOT NULL,
	"base" text
);
--> statement-breakpoint
CREATE TABLE "knowledge_passages" (
	"id" text PRIMARY KEY NOT NULL,
	"document_id" text NOT NULL,
	"title" text NOT NULL,
	"text" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "learned_examples" (
	"id" text PRIMARY KEY NOT NULL,
	"flow_id" text NOT NULL,
	"step" text NOT NULL,
	"mailbox_id" text NOT NULL,
	"conversation_id" text NOT NULL,
	"message_id" text NOT NULL,
	"address" text NOT NULL,
	"category" text,
	"teacher" text NOT NULL,
	"by_keyword" boolean NOT NULL,
	"wording" text NOT NULL,
	"meaning" text NOT NULL,
	"created_at" bigint NOT NULL,
	"text" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "http_secrets" (
	"name" text PRIMARY KEY NOT NULL,
	"host" text NOT NULL,
	"use" text NOT NULL,
	"header" text,
	"sealed" text NOT NULL,
	"updated_at" bigint NOT NULL
);
--> statement-breakpoint
CREATE TABLE "lookup_keys" (
	"batch" text NOT NULL,
	"key" text NOT NULL,
	"position" bigint NOT NULL,
	CONSTRAINT "lookup_keys_batch_key_position_pk" PRIMARY KEY("batch","key","position")
);
--> statement-breakpoint
CREATE TABLE "lookup_rows" (
	"address" text NOT NULL,
	"batch" text NOT NULL,
	"position" bigint NOT NULL,
	"cells" text NOT NULL,
	CONSTRAINT "lookup_rows_address_batch_position_pk" PRIMARY KEY("address","batch","position")
);
--> statement-breakpoint
CREATE TABLE "lookup_tables" (
	"id" text PRIMARY KEY NOT NULL,
	"key" text NOT NULL,
	"name" text NOT NULL,
	"columns" text NOT NULL,
	"address_column" text,
	"batch" text NOT NULL,
	"row_count" bigint NOT NULL,
	"unowned_rows" bigint NOT NULL,
	"options" text NOT NULL,
	"source" text,
	"digest" text NOT NULL,
	"updated_at" bigint NOT NULL,
	"checked_at" bigint NOT NULL,
	"problem" text
);
--> statement-breakpoint
CREATE TABLE "draft_mirrors" (
	"draft_id" text PRIMARY KEY NOT NULL,
	"mailbox_id" text NOT NULL,
	"conversation_id" text NOT NULL,
	"revision" bigint NOT NULL,
	"state" text NOT NULL,
	"message_id" text NOT NULL,
	"in_reply_to" text,
	"digest" text NOT NULL,
	"location" text
);
--> statement-breakpoint
CREATE TABLE "folders" (
	"mailbox_id" text NOT NULL,
	"path" text NOT NULL,
	"uid_validity" text NOT NULL,
	"last_uid" bigint NOT NULL,
	"history_until" bigint,
	CONSTRAINT "folders_mailbox_id_path_pk" PRIMARY KEY("mailbox_id","path")
);
--> statement-breakpoint
CREATE TABLE "mailbox_accounts" (
	"mailbox_id" text PRIMARY KEY NOT NULL,
	"imap" text NOT NULL,
	"smtp" text NOT NULL,
	"method" text NOT NULL,
	"login" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "mailboxes" (
	"id" text PRIMARY KEY NOT NULL,
	"address" text NOT NULL,
	"source" text NOT NULL,
	"flow_id" text,
	"settings" text NOT NULL,
	"created_at" bigint NOT NULL,
	"last_sync_at" bigint,
	"problem" text
);
--> statement-breakpoint
CREATE TABLE "unsettled_messages" (
	"message_id" text PRIMARY KEY NOT NULL,
	"mailbox_id" text NOT NULL,
	"conversation_id" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "model_calls" (
	"id" text PRIMARY KEY NOT NULL,
	"at" bigint NOT NULL,
	"model" text NOT NULL,
	"purpose" text NOT NULL,
	"mailbox_id" text,
	"run_id" text,
	"step" text,
	"status" text NOT NULL,
	"input_tokens" bigint,
	"output_tokens" bigint,
	"cost" double precision,
	"charged" double precision NOT NULL,
	"latency" bigint
);
--> statement-breakpoint
CREATE TABLE "model_spending" (
	"day" text PRIMARY KEY NOT NULL,
	"charged" double precision NOT NULL
);
--> statement-breakpoint
CREATE TABLE "notice_channels" (
	"id" text PRIMARY KEY NOT NULL,
	"format" text NOT NULL,
	"label" text NOT NULL,
	"target" text NOT NULL,
	"mailbox_id" text,
	"events" text NOT NULL,
	"language" text NOT NULL,
	"deadline_hours" bigint NOT NULL,
	"digest_at" text NOT NULL,
	"told" text NOT NULL,
	"last_tried_at" bigint,
	"problem" text
);
--> statement-breakpoint
CREATE TABLE "mailbox_tasks" (
	"id" text PRIMARY KEY NOT NULL,
	"mailbox_id" text NOT NULL,
	"message_id" text NOT NULL,
	"action" text NOT NULL,
	"attempts" bigint DEFAULT 0 NOT NULL
);
--> statement-breakpoint
CREATE TABLE "runs" (
	"id" text PRIMARY KEY NOT NULL,
	"mailbox_id" text NOT NULL,
	"conversation_id" text NOT NULL,
	"message_id" text NOT NULL,
	"flow_id" text NOT NULL,
	"flow_version_id" text NOT NULL,
	"status" text NOT NULL,
	"turn" bigint NOT NULL,
	"path" text NOT NULL,
	"category" text,
	"rung" text NOT NULL,
	"model_calls" bigint NOT NULL,
	"cost" double precision,
	"created_at" bigint NOT NULL,
	"halt" text NOT NULL,
	"state" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "audit_log" (
	"id" text PRIMARY KEY NOT NULL,
	"at" bigint NOT NULL,
	"actor" text NOT NULL,
	"action" text NOT NULL,
	"details" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "files" (
	"id" text PRIMARY KEY NOT NULL,
	"name" text NOT NULL,
	"type" text NOT NULL,
	"size" bigint NOT NULL,
	"created_at" bigint NOT NULL,
	"content" "bytea" NOT NULL
);
--> statement-breakpoint
CREATE TABLE "jobs" (
	"id" text PRIMARY KEY NOT NULL,
	"lane" text NOT NULL,
	"name" text NOT NULL,
	"payload" text,
	"due_at" bigint NOT NULL,
	"attempts" bigint DEFAULT 0 NOT NULL
);
--> statement-breakpoint
CREATE TABLE "leases" (
	"name" text PRIMARY KEY NOT NULL,
	"holder" text NOT NULL,
	"expires_at" bigint NOT NULL
);
--> statement-breakpoint
CREATE TABLE "settings" (
	"key" text PRIMARY KEY NOT NULL,
	"value" text
);
--> statement-breakpoint
CREATE TABLE "internal_notes" (
	"id" text PRIMARY KEY NOT NULL,
	"mailbox_id" text NOT NULL,
	"conversation_id" text NOT NULL,
	"author" text NOT NULL,
	"created_at" bigint NOT NULL,
	"text" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "presence" (
	"user_id" text NOT NULL,
	"tab" text NOT NULL,
	"conversation_id" text NOT NULL,
	"expires_at" bigint NOT NULL,
	CONSTRAINT "presence_user_id_tab_pk" PRIMARY KEY("user_id","tab")
);
--> statement-breakpoint
CREATE TABLE "snippets" (
	"id" text PRIMARY KEY NOT NULL,
	"name" text NOT NULL,
	"text" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "open_traces" (
	"run_id" text PRIMARY KEY NOT NULL,
	"conversation_id" text NOT NULL,
	"turn" bigint NOT NULL,
	"steps" bigint NOT NULL,
	"calls" bigint NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX "agent_events_place" ON "agent_events" USING btree ("run_id","visit","position");--> statement-breakpoint
CREATE INDEX "agent_events_conversation" ON "agent_events" USING btree ("conversation_id","type");--> statement-breakpoint
CREATE INDEX "memories_address" ON "memories" USING btree ("address","mailbox_id");--> statement-breakpoint
CREATE INDEX "assistant_clients_created" ON "assistant_clients" USING btree ("created_at");--> statement-breakpoint
CREATE INDEX "assistant_saves_author" ON "assistant_saves" USING btree ("author_id");--> statement-breakpoint
CREATE INDEX "assistant_tokens_expiry" ON "assistant_tokens" USING btree ("expires_at");--> statement-breakpoint
CREATE INDEX "credentials_user" ON "credentials" USING btree ("user_id");--> statement-breakpoint
CREATE INDEX "sessions_user" ON "sessions" USING btree ("user_id");--> statement-breakpoint
CREATE INDEX "verifications_identifier" ON "verifications" USING btree ("identifier");--> statement-breakpoint
CREATE INDEX "conversations_place" ON "conversations" USING btree ("place","last_message_at","id","mailbox_id","snoozed_until","waiting_since");--> statement-breakpoint
CREATE INDEX "conversations_recent" ON "conversations" USING btree ("last_message_at","id","mailbox_id");--> statement-breakpoint
CREATE INDEX "conversations_address" ON "conversations" USING btree ("address");--> statement-breakpoint
CREATE UNIQUE INDEX "messages_fingerprint" ON "messages" USING btree ("fingerprint","copy_in");--> statement-breakpoint
CREATE INDEX "messages_conversation" ON "messages" USING btree ("conversation_id");--> statement-breakpoint
CREATE INDEX "messages_message_id" ON "messages" USING btree ("message_id");--> statement-breakpoint
CREATE INDEX "messages_in_reply_to" ON "messages" USING btree ("in_reply_to") WHERE in_reply_to is not null;--> statement-breakpoint
CREATE INDEX "messages_address" ON "messages" USING btree ("address");--> statement-breakpoint
CREATE INDEX "messages_received" ON "messages" USING btree ("received_at","id","mailbox_id") WHERE direction = 'in';--> statement-breakpoint
CREATE INDEX "drafts_conversation" ON "drafts" USING btree ("conversation_id");--> statement-breakpoint
CREATE INDEX "drafts_status" ON "drafts" USING btree ("status","mailbox_id","send_at");--> statement-breakpoint
CREATE INDEX "drafts_sent" ON "drafts" USING btree ("mailbox_id","sent_at") WHERE sent_at is not null;--> statement-breakpoint
CREATE INDEX "drafts_judged" ON "drafts" USING btree ("template_key","rung","id") WHERE template_key is not null and (decided_by is not null or problem is not null);--> statement-breakpoint
CREATE INDEX "drafts_address" ON "drafts" USING btree ("address");--> statement-breakpoint
CREATE INDEX "drafts_sent_order" ON "drafts" USING btree ("sent_at","id") WHERE sent_at is not null;--> statement-breakpoint
CREATE UNIQUE INDEX "eval_cases_key" ON "eval_cases" USING btree ("flow_id","key");--> statement-breakpoint
CREATE INDEX "eval_cases_address" ON "eval_cases" USING btree ("address");--> statement-breakpoint
CREATE INDEX "eval_results_case" ON "eval_results" USING btree ("case_id");--> statement-breakpoint
CREATE UNIQUE INDEX "flow_versions_number" ON "flow_versions" USING btree ("flow_id","number");--> statement-breakpoint
CREATE INDEX "proposals_mailbox" ON "proposals" USING btree ("mailbox_id");--> statement-breakpoint
CREATE INDEX "recounts_due" ON "recounts" USING btree ("due_at");--> statement-breakpoint
CREATE INDEX "knowledge_passages_document" ON "knowledge_passages" USING btree ("document_id");--> statement-breakpoint
CREATE UNIQUE INDEX "learned_examples_message" ON "learned_examples" USING btree ("message_id","flow_id","step");--> statement-breakpoint
CREATE INDEX "learned_examples_step" ON "learned_examples" USING btree ("flow_id","step","id","wording");--> statement-breakpoint
CREATE INDEX "learned_examples_conversation" ON "learned_examples" USING btree ("conversation_id");--> statement-breakpoint
CREATE INDEX "lookup_rows_batch" ON "lookup_rows" USING btree ("batch","position");--> statement-breakpoint
CREATE UNIQUE INDEX "lookup_tables_key" ON "lookup_tables" USING btree ("key");--> statement-breakpoint
CREATE INDEX "draft_mirrors_mailbox" ON "draft_mirrors" USING btree ("mailbox_id");--> statement-breakpoint
CREATE INDEX "unsettled_messages_mailbox" ON "unsettled_messages" USING btree ("mailbox_id");--> statement-breakpoint
CREATE INDEX "model_calls_at" ON "model_calls" USING btree ("at");--> statement-breakpoint
CREATE INDEX "model_calls_run" ON "model_calls" USING btree ("run_id");--> statement-breakpoint
CREATE INDEX "mailbox_tasks_mailbox" ON "mailbox_tasks" USING btree ("mailbox_id","id");--> statement-breakpoint
CREATE INDEX "runs_conversation" ON "runs" USING btree ("conversation_id");--> statement-breakpoint
CREATE INDEX "runs_flow" ON "runs" USING btree ("flow_id","created_at");--> statement-breakpoint
CREATE INDEX "audit_log_at" ON "audit_log" USING btree ("at","id");--> statement-breakpoint
CREATE INDEX "jobs_due" ON "jobs" USING btree ("lane","due_at");--> statement-breakpoint
CREATE INDEX "internal_notes_conversation" ON "internal_notes" USING btree ("conversation_id");