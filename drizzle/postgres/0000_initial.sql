CREATE TABLE "conversations" (
	"id" text PRIMARY KEY NOT NULL,
	"mailboxId" text NOT NULL,
	"address" text NOT NULL,
	"name" text NOT NULL,
	"subject" text NOT NULL,
	"snippet" text NOT NULL,
	"kind" text NOT NULL,
	"place" text NOT NULL,
	"unanswered" text NOT NULL,
	"handOver" text,
	"problem" text,
	"runId" text,
	"assigneeId" text,
	"snoozedUntil" bigint,
	"waitingSince" bigint NOT NULL,
	"lastMessageAt" bigint NOT NULL
);
--> statement-breakpoint
CREATE TABLE "messages" (
	"id" text PRIMARY KEY NOT NULL,
	"mailboxId" text NOT NULL,
	"conversationId" text NOT NULL,
	"direction" text NOT NULL,
	"fingerprint" text NOT NULL,
	"copyIn" text NOT NULL,
	"messageId" text,
	"address" text NOT NULL,
	"from" text NOT NULL,
	"subject" text NOT NULL,
	"history" boolean NOT NULL,
	"receivedAt" bigint NOT NULL,
	"location" text,
	"mail" text NOT NULL,
	"source" "bytea"
);
--> statement-breakpoint
CREATE TABLE "sender_rules" (
	"address" text PRIMARY KEY NOT NULL,
	"blocked" boolean NOT NULL,
	"noModel" boolean NOT NULL
);
--> statement-breakpoint
CREATE TABLE "unindexed_messages" (
	"id" text PRIMARY KEY NOT NULL
);
--> statement-breakpoint
CREATE TABLE "draft_revisions" (
	"draftId" text NOT NULL,
	"revision" bigint NOT NULL,
	"to" text NOT NULL,
	"cc" text NOT NULL,
	"subject" text NOT NULL,
	"text" text NOT NULL,
	"attachments" text NOT NULL,
	"origins" text NOT NULL,
	"author" text NOT NULL,
	CONSTRAINT "draft_revisions_draftId_revision_pk" PRIMARY KEY("draftId","revision")
);
--> statement-breakpoint
CREATE TABLE "drafts" (
	"id" text PRIMARY KEY NOT NULL,
	"mailboxId" text NOT NULL,
	"conversationId" text NOT NULL,
	"answers" text NOT NULL,
	"kind" text NOT NULL,
	"status" text NOT NULL,
	"runId" text,
	"step" text,
	"rung" text NOT NULL,
	"templateKey" text,
	"automatic" boolean NOT NULL,
	"approvedRevision" bigint,
	"decidedBy" text,
	"sendAt" bigint,
	"attempts" bigint DEFAULT 0 NOT NULL,
	"messageId" text NOT NULL,
	"sentAt" bigint,
	"bouncedAt" bigint,
	"problem" text,
	"createdAt" bigint NOT NULL,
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
CREATE TABLE "flow_versions" (
	"id" text PRIMARY KEY NOT NULL,
	"flowId" text NOT NULL,
	"number" bigint NOT NULL,
	"definition" text NOT NULL,
	"author" text NOT NULL,
	"createdAt" bigint NOT NULL
);
--> statement-breakpoint
CREATE TABLE "flows" (
	"id" text PRIMARY KEY NOT NULL,
	"name" text NOT NULL,
	"publishedVersionId" text,
	"createdAt" bigint NOT NULL
);
--> statement-breakpoint
CREATE TABLE "folders" (
	"mailboxId" text NOT NULL,
	"path" text NOT NULL,
	"uidValidity" text NOT NULL,
	"lastUid" bigint NOT NULL,
	CONSTRAINT "folders_mailboxId_path_pk" PRIMARY KEY("mailboxId","path")
);
--> statement-breakpoint
CREATE TABLE "mailboxes" (
	"id" text PRIMARY KEY NOT NULL,
	"address" text NOT NULL,
	"source" text NOT NULL,
	"flowId" text,
	"settings" text NOT NULL,
	"createdAt" bigint NOT NULL,
	"lastSyncAt" bigint,
	"problem" text
);
--> statement-breakpoint
CREATE TABLE "mailbox_tasks" (
	"id" text PRIMARY KEY NOT NULL,
	"mailboxId" text NOT NULL,
	"messageId" text NOT NULL,
	"action" text NOT NULL,
	"attempts" bigint DEFAULT 0 NOT NULL
);
--> statement-breakpoint
CREATE TABLE "runs" (
	"id" text PRIMARY KEY NOT NULL,
	"mailboxId" text NOT NULL,
	"conversationId" text NOT NULL,
	"messageId" text NOT NULL,
	"flowId" text NOT NULL,
	"flowVersionId" text NOT NULL,
	"status" text NOT NULL,
	"turn" bigint NOT NULL,
	"path" text NOT NULL,
	"category" text,
	"rung" text NOT NULL,
	"modelCalls" bigint NOT NULL,
	"cost" double precision,
	"createdAt" bigint NOT NULL,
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
	"createdAt" bigint NOT NULL,
	"content" "bytea" NOT NULL
);
--> statement-breakpoint
CREATE TABLE "jobs" (
	"id" text PRIMARY KEY NOT NULL,
	"lane" text NOT NULL,
	"name" text NOT NULL,
	"payload" text,
	"dueAt" bigint NOT NULL,
	"attempts" bigint DEFAULT 0 NOT NULL
);
--> statement-breakpoint
CREATE TABLE "leases" (
	"name" text PRIMARY KEY NOT NULL,
	"holder" text NOT NULL,
	"expiresAt" bigint NOT NULL
);
--> statement-breakpoint
CREATE TABLE "settings" (
	"key" text PRIMARY KEY NOT NULL,
	"value" text
);
--> statement-breakpoint
CREATE INDEX "conversations_place" ON "conversations" USING btree ("place","lastMessageAt","id","mailboxId","snoozedUntil");--> statement-breakpoint
CREATE INDEX "conversations_address" ON "conversations" USING btree ("address");--> statement-breakpoint
CREATE UNIQUE INDEX "messages_fingerprint" ON "messages" USING btree ("fingerprint","copyIn");--> statement-breakpoint
CREATE INDEX "messages_conversation" ON "messages" USING btree ("conversationId");--> statement-breakpoint
CREATE INDEX "messages_message_id" ON "messages" USING btree ("messageId");--> statement-breakpoint
CREATE INDEX "messages_address" ON "messages" USING btree ("address");--> statement-breakpoint
CREATE INDEX "messages_received" ON "messages" USING btree ("receivedAt","id","mailboxId") WHERE direction = 'in';--> statement-breakpoint
CREATE INDEX "drafts_conversation" ON "drafts" USING btree ("conversationId");--> statement-breakpoint
CREATE INDEX "drafts_status" ON "drafts" USING btree ("status","mailboxId","sendAt");--> statement-breakpoint
CREATE INDEX "drafts_automatic" ON "drafts" USING btree ("mailboxId","createdAt") WHERE automatic;--> statement-breakpoint
CREATE INDEX "drafts_to" ON "drafts" USING btree ("to");--> statement-breakpoint
CREATE UNIQUE INDEX "flow_versions_number" ON "flow_versions" USING btree ("flowId","number");--> statement-breakpoint
CREATE INDEX "mailbox_tasks_mailbox" ON "mailbox_tasks" USING btree ("mailboxId","id");--> statement-breakpoint
CREATE INDEX "runs_conversation" ON "runs" USING btree ("conversationId");--> statement-breakpoint
CREATE INDEX "runs_flow" ON "runs" USING btree ("flowId","createdAt");--> statement-breakpoint
CREATE INDEX "jobs_due" ON "jobs" USING btree ("lane","dueAt");