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
CREATE TABLE "assignment_turns" (
	"mailbox_id" text NOT NULL,
	"among" text NOT NULL,
	"last_id" text NOT NULL,
	CONSTRAINT "assignment_turns_mailbox_id_among_pk" PRIMARY KEY("mailbox_id","among")
);--> statement-breakpoint
CREATE TABLE "flagged_messages" (
	"message_id" text PRIMARY KEY NOT NULL,
	"mailbox_id" text NOT NULL,
	"conversation_id" text NOT NULL
);--> statement-breakpoint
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
	"before" text NOT NULL,
	"bulk_id" text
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
CREATE TABLE "audition_mails" (
	"audition_id" text NOT NULL,
	"message_id" text NOT NULL,
	"reply_id" text NOT NULL,
	"opener_id" text,
	"group_id" text NOT NULL,
	"position" bigint NOT NULL,
	"result" text,
	"draft" text,
	CONSTRAINT "audition_mails_audition_id_message_id_pk" PRIMARY KEY("audition_id","message_id")
);--> statement-breakpoint
CREATE TABLE "auditions" (
	"id" text PRIMARY KEY NOT NULL,
	"mailbox_id" text NOT NULL,
	"flow_id" text NOT NULL,
	"status" text NOT NULL,
	"allowed_calls" bigint NOT NULL,
	"spent" text NOT NULL,
	"problem" text,
	"created_at" bigint NOT NULL,
	"groups" text NOT NULL,
	"definition" text NOT NULL
);--> statement-breakpoint
CREATE TABLE "mentions" (
	"user_id" text NOT NULL,
	"note_id" text NOT NULL,
	CONSTRAINT "mentions_user_id_note_id_pk" PRIMARY KEY("user_id","note_id")
);--> statement-breakpoint
CREATE TABLE "saved_views" (
	"id" text PRIMARY KEY NOT NULL,
	"user_id" text NOT NULL,
	"name" text NOT NULL,
	"query" text NOT NULL
);--> statement-breakpoint
CREATE TABLE "keyword_checks" (
	"id" text PRIMARY KEY NOT NULL,
	"flow_id" text NOT NULL,
	"step" text NOT NULL,
	"mailbox_id" text NOT NULL,
	"conversation_id" text NOT NULL,
	"message_id" text NOT NULL,
	"address" text NOT NULL,
	"keyword" text NOT NULL,
	"category" text NOT NULL,
	"checked_by" text NOT NULL,
	"was_right" boolean NOT NULL,
	"answer" text,
	"on_record" boolean NOT NULL,
	"created_at" bigint NOT NULL
);--> statement-breakpoint
CREATE TABLE "promises" (
	"draft_id" text NOT NULL,
	"words" text NOT NULL,
	"status" text NOT NULL,
	"day" text NOT NULL,
	"returns_at" bigint,
	CONSTRAINT "promises_draft_id_words_pk" PRIMARY KEY("draft_id","words")
);--> statement-breakpoint
CREATE TABLE "topic_mails" (
	"message_id" text PRIMARY KEY NOT NULL,
	"reply_id" text NOT NULL,
	"mailbox_id" text NOT NULL,
	"proposal_id" text,
	"held_back" boolean NOT NULL
);--> statement-breakpoint
CREATE TABLE "topic_examples" (
	"conversation_id" text NOT NULL,
	"topic" text NOT NULL,
	"mark" text NOT NULL,
	"day" text NOT NULL,
	CONSTRAINT "topic_examples_conversation_id_topic_mark_day_pk" PRIMARY KEY("conversation_id","topic","mark","day")
);--> statement-breakpoint
CREATE TABLE "offered_answers" (
	"draft_id" text PRIMARY KEY NOT NULL,
	"mailbox_id" text NOT NULL,
	"message_ids" text NOT NULL,
	"wordings" text NOT NULL
);--> statement-breakpoint
CREATE TABLE "erasures" (
	"id" text PRIMARY KEY NOT NULL,
	"address_hash" text NOT NULL,
	"at" bigint NOT NULL,
	"installation" text NOT NULL,
	"fingerprints" text NOT NULL
);--> statement-breakpoint
DROP INDEX "conversations_place";--> statement-breakpoint
ALTER TABLE "skills" ADD COLUMN "mailbox_ids" text;--> statement-breakpoint
ALTER TABLE "tool_servers" ADD COLUMN "mailbox_ids" text;--> statement-breakpoint
ALTER TABLE "assistant_tokens" ADD COLUMN "first_used_at" bigint;--> statement-breakpoint
ALTER TABLE "invitations" ADD COLUMN "invited_by" text;--> statement-breakpoint
ALTER TABLE "users" ADD COLUMN "signature" text;--> statement-breakpoint
ALTER TABLE "conversations" ADD COLUMN "linked_to" text;--> statement-breakpoint
ALTER TABLE "conversations" ADD COLUMN "unseen" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "conversations" ADD COLUMN "blocked" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "conversations" ADD COLUMN "unreadable" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "conversations" ADD COLUMN "closed" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "conversations" ADD COLUMN "tags" text DEFAULT '[]' NOT NULL;--> statement-breakpoint
ALTER TABLE "conversations" ADD COLUMN "priority" text DEFAULT 'normal' NOT NULL;--> statement-breakpoint
ALTER TABLE "conversations" ADD COLUMN "priority_chosen" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "conversations" ADD COLUMN "urgency" bigint DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE "conversations" ADD COLUMN "owed_since" bigint;--> statement-breakpoint
ALTER TABLE "conversations" ADD COLUMN "due_at" bigint;--> statement-breakpoint
ALTER TABLE "conversations" ADD COLUMN "warn_at" bigint;--> statement-breakpoint
ALTER TABLE "conversations" ADD COLUMN "opened_at" bigint;--> statement-breakpoint
ALTER TABLE "conversations" ADD COLUMN "first_due_at" bigint;--> statement-breakpoint
ALTER TABLE "conversations" ADD COLUMN "first_reply_at" bigint;--> statement-breakpoint
ALTER TABLE "conversations" ADD COLUMN "settled_at" bigint;--> statement-breakpoint
ALTER TABLE "sender_rules" ADD COLUMN "blocked_except" text DEFAULT '[]' NOT NULL;--> statement-breakpoint
ALTER TABLE "sender_rules" ADD COLUMN "no_model_except" text DEFAULT '[]' NOT NULL;--> statement-breakpoint
ALTER TABLE "draft_revisions" ADD COLUMN "bcc" text DEFAULT '[]' NOT NULL;--> statement-breakpoint
ALTER TABLE "draft_revisions" ADD COLUMN "formatted" text;--> statement-breakpoint
ALTER TABLE "draft_revisions" ADD COLUMN "signature" text;--> statement-breakpoint
ALTER TABLE "drafts" ADD COLUMN "unfinished" text;--> statement-breakpoint
ALTER TABLE "drafts" ADD COLUMN "bcc" text DEFAULT '[]' NOT NULL;--> statement-breakpoint
ALTER TABLE "drafts" ADD COLUMN "formatted" text;--> statement-breakpoint
ALTER TABLE "drafts" ADD COLUMN "signature" text;--> statement-breakpoint
ALTER TABLE "flows" ADD COLUMN "home_mailbox_ids" text;--> statement-breakpoint
ALTER TABLE "flows" ADD COLUMN "shared" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "counted_conversations" ADD COLUMN "topics" text;--> statement-breakpoint
ALTER TABLE "daily_counts" ADD COLUMN "topics" text;--> statement-breakpoint
ALTER TABLE "promotions" ADD COLUMN "ways" text;--> statement-breakpoint
ALTER TABLE "knowledge_documents" ADD COLUMN "mailbox_ids" text;--> statement-breakpoint
ALTER TABLE "knowledge_drafts" ADD COLUMN "mailbox_ids" text;--> statement-breakpoint
ALTER TABLE "knowledge_passages" ADD COLUMN "encoder" text;--> statement-breakpoint
ALTER TABLE "knowledge_passages" ADD COLUMN "vectors" "bytea";--> statement-breakpoint
ALTER TABLE "learned_examples" ADD COLUMN "reading" text;--> statement-breakpoint
ALTER TABLE "learned_examples" ADD COLUMN "encoder" text;--> statement-breakpoint
ALTER TABLE "learned_examples" ADD COLUMN "vector" "bytea";--> statement-breakpoint
ALTER TABLE "http_secrets" ADD COLUMN "token_path" text;--> statement-breakpoint
ALTER TABLE "http_secrets" ADD COLUMN "shop" text;--> statement-breakpoint
ALTER TABLE "http_secrets" ADD COLUMN "mailbox_ids" text;--> statement-breakpoint
ALTER TABLE "lookup_tables" ADD COLUMN "mailbox_ids" text;--> statement-breakpoint
ALTER TABLE "folders" ADD COLUMN "latest_at" bigint;--> statement-breakpoint
ALTER TABLE "mailboxes" ADD COLUMN "send_outage" text;--> statement-breakpoint
ALTER TABLE "runs" ADD COLUMN "route" text;--> statement-breakpoint
ALTER TABLE "runs" ADD COLUMN "rolled_back" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "snippets" ADD COLUMN "revision" bigint DEFAULT 1 NOT NULL;--> statement-breakpoint
ALTER TABLE "assignment_turns" ADD CONSTRAINT "assignment_turns_mailbox_id_mailboxes_id_fk" FOREIGN KEY ("mailbox_id") REFERENCES "mailboxes"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "flagged_messages" ADD CONSTRAINT "flagged_messages_message_id_messages_id_fk" FOREIGN KEY ("message_id") REFERENCES "messages"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "held_decisions" ADD CONSTRAINT "held_decisions_conversation_id_conversations_id_fk" FOREIGN KEY ("conversation_id") REFERENCES "conversations"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "undo_records" ADD CONSTRAINT "undo_records_conversation_id_conversations_id_fk" FOREIGN KEY ("conversation_id") REFERENCES "conversations"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "reading_attempts" ADD CONSTRAINT "reading_attempts_mailbox_id_mailboxes_id_fk" FOREIGN KEY ("mailbox_id") REFERENCES "mailboxes"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "warned_drafts" ADD CONSTRAINT "warned_drafts_draft_id_drafts_id_fk" FOREIGN KEY ("draft_id") REFERENCES "drafts"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "audition_mails" ADD CONSTRAINT "audition_mails_audition_id_auditions_id_fk" FOREIGN KEY ("audition_id") REFERENCES "auditions"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "audition_mails" ADD CONSTRAINT "audition_mails_message_id_messages_id_fk" FOREIGN KEY ("message_id") REFERENCES "messages"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "audition_mails" ADD CONSTRAINT "audition_mails_reply_id_messages_id_fk" FOREIGN KEY ("reply_id") REFERENCES "messages"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "auditions" ADD CONSTRAINT "auditions_mailbox_id_mailboxes_id_fk" FOREIGN KEY ("mailbox_id") REFERENCES "mailboxes"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "auditions" ADD CONSTRAINT "auditions_flow_id_flows_id_fk" FOREIGN KEY ("flow_id") REFERENCES "flows"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "mentions" ADD CONSTRAINT "mentions_user_id_users_id_fk" FOREIGN KEY ("user_id") REFERENCES "users"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "mentions" ADD CONSTRAINT "mentions_note_id_internal_notes_id_fk" FOREIGN KEY ("note_id") REFERENCES "internal_notes"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "saved_views" ADD CONSTRAINT "saved_views_user_id_users_id_fk" FOREIGN KEY ("user_id") REFERENCES "users"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "keyword_checks" ADD CONSTRAINT "keyword_checks_message_id_messages_id_fk" FOREIGN KEY ("message_id") REFERENCES "messages"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "promises" ADD CONSTRAINT "promises_draft_id_drafts_id_fk" FOREIGN KEY ("draft_id") REFERENCES "drafts"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "topic_mails" ADD CONSTRAINT "topic_mails_message_id_messages_id_fk" FOREIGN KEY ("message_id") REFERENCES "messages"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "topic_mails" ADD CONSTRAINT "topic_mails_proposal_id_proposals_id_fk" FOREIGN KEY ("proposal_id") REFERENCES "proposals"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "topic_examples" ADD CONSTRAINT "topic_examples_conversation_id_conversations_id_fk" FOREIGN KEY ("conversation_id") REFERENCES "conversations"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "offered_answers" ADD CONSTRAINT "offered_answers_mailbox_id_mailboxes_id_fk" FOREIGN KEY ("mailbox_id") REFERENCES "mailboxes"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "audition_mails_message" ON "audition_mails" USING btree ("message_id");--> statement-breakpoint
CREATE INDEX "audition_mails_reply" ON "audition_mails" USING btree ("reply_id");--> statement-breakpoint
CREATE INDEX "mentions_note" ON "mentions" USING btree ("note_id");--> statement-breakpoint
CREATE INDEX "saved_views_user" ON "saved_views" USING btree ("user_id");--> statement-breakpoint
CREATE UNIQUE INDEX "keyword_checks_message" ON "keyword_checks" USING btree ("message_id","flow_id","step");--> statement-breakpoint
CREATE INDEX "keyword_checks_keyword" ON "keyword_checks" USING btree ("flow_id","step","keyword","id");--> statement-breakpoint
CREATE INDEX "keyword_checks_conversation" ON "keyword_checks" USING btree ("conversation_id");--> statement-breakpoint
CREATE INDEX "promises_status" ON "promises" USING btree ("status","day");--> statement-breakpoint
CREATE INDEX "topic_mails_mailbox" ON "topic_mails" USING btree ("mailbox_id");--> statement-breakpoint
CREATE INDEX "topic_mails_proposal" ON "topic_mails" USING btree ("proposal_id");--> statement-breakpoint
CREATE INDEX "topic_examples_mark" ON "topic_examples" USING btree ("topic","mark","day","conversation_id");--> statement-breakpoint
CREATE INDEX "offered_answers_mailbox" ON "offered_answers" USING btree ("mailbox_id");--> statement-breakpoint
CREATE INDEX "erasures_address" ON "erasures" USING btree ("address_hash");--> statement-breakpoint
ALTER TABLE "agent_events" ADD CONSTRAINT "agent_events_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "runs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "memories" ADD CONSTRAINT "memories_mailbox_id_mailboxes_id_fk" FOREIGN KEY ("mailbox_id") REFERENCES "mailboxes"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "assistant_saves" ADD CONSTRAINT "assistant_saves_draft_id_drafts_id_fk" FOREIGN KEY ("draft_id") REFERENCES "drafts"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "assistant_saves" ADD CONSTRAINT "assistant_saves_flow_id_flows_id_fk" FOREIGN KEY ("flow_id") REFERENCES "flows"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "conversations" ADD CONSTRAINT "conversations_mailbox_id_mailboxes_id_fk" FOREIGN KEY ("mailbox_id") REFERENCES "mailboxes"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "messages" ADD CONSTRAINT "messages_conversation_id_conversations_id_fk" FOREIGN KEY ("conversation_id") REFERENCES "conversations"("id") ON DELETE cascade ON UPDATE no action DEFERRABLE INITIALLY DEFERRED;--> statement-breakpoint
ALTER TABLE "unindexed_messages" ADD CONSTRAINT "unindexed_messages_id_messages_id_fk" FOREIGN KEY ("id") REFERENCES "messages"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "draft_revisions" ADD CONSTRAINT "draft_revisions_draft_id_drafts_id_fk" FOREIGN KEY ("draft_id") REFERENCES "drafts"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "drafts" ADD CONSTRAINT "drafts_conversation_id_conversations_id_fk" FOREIGN KEY ("conversation_id") REFERENCES "conversations"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "eval_cases" ADD CONSTRAINT "eval_cases_flow_id_flows_id_fk" FOREIGN KEY ("flow_id") REFERENCES "flows"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "eval_cases" ADD CONSTRAINT "eval_cases_mailbox_id_mailboxes_id_fk" FOREIGN KEY ("mailbox_id") REFERENCES "mailboxes"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "eval_results" ADD CONSTRAINT "eval_results_eval_run_id_eval_runs_id_fk" FOREIGN KEY ("eval_run_id") REFERENCES "eval_runs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "eval_results" ADD CONSTRAINT "eval_results_case_id_eval_cases_id_fk" FOREIGN KEY ("case_id") REFERENCES "eval_cases"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "eval_results" ADD CONSTRAINT "eval_results_mailbox_id_mailboxes_id_fk" FOREIGN KEY ("mailbox_id") REFERENCES "mailboxes"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "eval_runs" ADD CONSTRAINT "eval_runs_flow_id_flows_id_fk" FOREIGN KEY ("flow_id") REFERENCES "flows"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "flow_drafts" ADD CONSTRAINT "flow_drafts_flow_id_flows_id_fk" FOREIGN KEY ("flow_id") REFERENCES "flows"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "history_imports" ADD CONSTRAINT "history_imports_mailbox_id_mailboxes_id_fk" FOREIGN KEY ("mailbox_id") REFERENCES "mailboxes"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "replay_answers" ADD CONSTRAINT "replay_answers_message_id_messages_id_fk" FOREIGN KEY ("message_id") REFERENCES "messages"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "replays" ADD CONSTRAINT "replays_flow_id_flows_id_fk" FOREIGN KEY ("flow_id") REFERENCES "flows"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "counted_conversations" ADD CONSTRAINT "counted_conversations_conversation_id_conversations_id_fk" FOREIGN KEY ("conversation_id") REFERENCES "conversations"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "daily_counts" ADD CONSTRAINT "daily_counts_mailbox_id_mailboxes_id_fk" FOREIGN KEY ("mailbox_id") REFERENCES "mailboxes"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "promotions" ADD CONSTRAINT "promotions_flow_id_flows_id_fk" FOREIGN KEY ("flow_id") REFERENCES "flows"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "proposal_searches" ADD CONSTRAINT "proposal_searches_mailbox_id_mailboxes_id_fk" FOREIGN KEY ("mailbox_id") REFERENCES "mailboxes"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "proposals" ADD CONSTRAINT "proposals_mailbox_id_mailboxes_id_fk" FOREIGN KEY ("mailbox_id") REFERENCES "mailboxes"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "recounts" ADD CONSTRAINT "recounts_conversation_id_conversations_id_fk" FOREIGN KEY ("conversation_id") REFERENCES "conversations"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "learned_examples" ADD CONSTRAINT "learned_examples_message_id_messages_id_fk" FOREIGN KEY ("message_id") REFERENCES "messages"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "draft_mirrors" ADD CONSTRAINT "draft_mirrors_mailbox_id_mailboxes_id_fk" FOREIGN KEY ("mailbox_id") REFERENCES "mailboxes"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "folders" ADD CONSTRAINT "folders_mailbox_id_mailboxes_id_fk" FOREIGN KEY ("mailbox_id") REFERENCES "mailboxes"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "mailbox_accounts" ADD CONSTRAINT "mailbox_accounts_mailbox_id_mailboxes_id_fk" FOREIGN KEY ("mailbox_id") REFERENCES "mailboxes"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "unsettled_messages" ADD CONSTRAINT "unsettled_messages_message_id_messages_id_fk" FOREIGN KEY ("message_id") REFERENCES "messages"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "notice_channels" ADD CONSTRAINT "notice_channels_mailbox_id_mailboxes_id_fk" FOREIGN KEY ("mailbox_id") REFERENCES "mailboxes"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "mailbox_tasks" ADD CONSTRAINT "mailbox_tasks_message_id_messages_id_fk" FOREIGN KEY ("message_id") REFERENCES "messages"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "runs" ADD CONSTRAINT "runs_conversation_id_conversations_id_fk" FOREIGN KEY ("conversation_id") REFERENCES "conversations"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "internal_notes" ADD CONSTRAINT "internal_notes_conversation_id_conversations_id_fk" FOREIGN KEY ("conversation_id") REFERENCES "conversations"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "presence" ADD CONSTRAINT "presence_conversation_id_conversations_id_fk" FOREIGN KEY ("conversation_id") REFERENCES "conversations"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "open_traces" ADD CONSTRAINT "open_traces_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "runs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "assistant_saves_draft" ON "assistant_saves" USING btree ("draft_id");--> statement-breakpoint
CREATE INDEX "conversations_queue" ON "conversations" USING btree ("place","urgency","waiting_since","id","mailbox_id","snoozed_until","warn_at","due_at","assignee_id") WHERE (place = 'approval' or place = 'person' or place = 'problem');--> statement-breakpoint
CREATE INDEX "conversations_assigned" ON "conversations" USING btree ("assignee_id","urgency","waiting_since","id","mailbox_id","snoozed_until","place") WHERE assignee_id is not null and (place = 'approval' or place = 'person' or place = 'problem');--> statement-breakpoint
CREATE INDEX "conversations_tagged" ON "conversations" USING btree ("tags","mailbox_id","id") WHERE tags <> '[]';--> statement-breakpoint
CREATE INDEX "conversations_snoozed" ON "conversations" USING btree ("place","snoozed_until","mailbox_id") WHERE snoozed_until is not null;--> statement-breakpoint
CREATE INDEX "conversations_linked" ON "conversations" USING btree ("linked_to") WHERE linked_to is not null;--> statement-breakpoint
CREATE INDEX "conversations_unseen" ON "conversations" USING btree ("place","mailbox_id") WHERE unseen;--> statement-breakpoint
CREATE INDEX "replay_answers_message" ON "replay_answers" USING btree ("message_id");--> statement-breakpoint
CREATE INDEX "recounts_conversation" ON "recounts" USING btree ("conversation_id");--> statement-breakpoint
CREATE INDEX "knowledge_documents_mailboxes" ON "knowledge_documents" USING btree ("mailbox_ids","id");--> statement-breakpoint
CREATE INDEX "knowledge_passages_encoder" ON "knowledge_passages" USING btree ("encoder","id");--> statement-breakpoint
CREATE INDEX "mailbox_tasks_message" ON "mailbox_tasks" USING btree ("message_id");--> statement-breakpoint
CREATE INDEX "presence_conversation" ON "presence" USING btree ("conversation_id");--> statement-breakpoint
CREATE INDEX "conversations_place" ON "conversations" USING btree ("place","last_message_at","id","mailbox_id","snoozed_until","waiting_since","urgency");--> statement-breakpoint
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
