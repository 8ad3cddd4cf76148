CREATE TABLE "api_tokens" (
	"id" text PRIMARY KEY NOT NULL,
	"hash" text NOT NULL,
	"userId" text NOT NULL,
	"name" text NOT NULL,
	"scopes" text NOT NULL,
	"createdAt" bigint NOT NULL,
	"expiresAt" bigint,
	"lastUsedAt" bigint,
	CONSTRAINT "api_tokens_hash_unique" UNIQUE("hash")
);
--> statement-breakpoint
CREATE TABLE "credentials" (
	"id" text PRIMARY KEY NOT NULL,
	"userId" text NOT NULL,
	"providerId" text NOT NULL,
	"accountId" text NOT NULL,
	"password" text,
	"accessToken" text,
	"refreshToken" text,
	"idToken" text,
	"accessTokenExpiresAt" timestamp with time zone,
	"refreshTokenExpiresAt" timestamp with time zone,
	"scope" text,
	"createdAt" timestamp with time zone NOT NULL,
	"updatedAt" timestamp with time zone NOT NULL
);
--> statement-breakpoint
CREATE TABLE "invitations" (
	"id" text PRIMARY KEY NOT NULL,
	"hash" text NOT NULL,
	"purpose" text NOT NULL,
	"email" text,
	"role" text NOT NULL,
	"mailboxIds" text,
	"expiresAt" bigint NOT NULL,
	CONSTRAINT "invitations_hash_unique" UNIQUE("hash")
);
--> statement-breakpoint
CREATE TABLE "second_factors" (
	"id" text PRIMARY KEY NOT NULL,
	"userId" text NOT NULL,
	"secret" text NOT NULL,
	"backupCodes" text NOT NULL,
	"verified" boolean DEFAULT true,
	"failedVerificationCount" bigint DEFAULT 0,
	"lockedUntil" timestamp with time zone
);
--> statement-breakpoint
CREATE TABLE "sessions" (
	"id" text PRIMARY KEY NOT NULL,
	"userId" text NOT NULL,
	"token" text NOT NULL,
	"expiresAt" timestamp with time zone NOT NULL,
	"ipAddress" text,
	"userAgent" text,
	"createdAt" timestamp with time zone NOT NULL,
	"updatedAt" timestamp with time zone NOT NULL,
	CONSTRAINT "sessions_token_unique" UNIQUE("token")
);
--> statement-breakpoint
CREATE TABLE "sign_in_attempts" (
	"key" text PRIMARY KEY NOT NULL,
	"count" bigint NOT NULL,
	"expiresAt" bigint NOT NULL
);
--> statement-breakpoint
CREATE TABLE "users" (
	"id" text PRIMARY KEY NOT NULL,
	"name" text NOT NULL,
	"email" text NOT NULL,
	"emailVerified" boolean DEFAULT false NOT NULL,
	"image" text,
	"twoFactorEnabled" boolean DEFAULT false,
	"role" text DEFAULT 'viewer' NOT NULL,
	"mailboxIds" text,
	"createdAt" timestamp with time zone NOT NULL,
	"updatedAt" timestamp with time zone NOT NULL,
	CONSTRAINT "users_email_unique" UNIQUE("email")
);
--> statement-breakpoint
CREATE TABLE "verifications" (
	"id" text PRIMARY KEY NOT NULL,
	"identifier" text NOT NULL,
	"value" text NOT NULL,
	"expiresAt" timestamp with time zone NOT NULL,
	"createdAt" timestamp with time zone NOT NULL,
	"updatedAt" timestamp with time zone NOT NULL
);
--> statement-breakpoint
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
	"inReplyTo" text,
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
	"address" text NOT NULL,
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
ALTER TABLE "api_tokens" ADD CONSTRAINT "api_tokens_userId_users_id_fk" FOREIGN KEY ("userId") REFERENCES "public"."users"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "credentials" ADD CONSTRAINT "credentials_userId_users_id_fk" FOREIGN KEY ("userId") REFERENCES "public"."users"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "second_factors" ADD CONSTRAINT "second_factors_userId_users_id_fk" FOREIGN KEY ("userId") REFERENCES "public"."users"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "sessions" ADD CONSTRAINT "sessions_userId_users_id_fk" FOREIGN KEY ("userId") REFERENCES "public"."users"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "credentials_user" ON "credentials" USING btree ("userId");--> statement-breakpoint
CREATE INDEX "sessions_user" ON "sessions" USING btree ("userId");--> statement-breakpoint
CREATE INDEX "verifications_identifier" ON "verifications" USING btree ("identifier");--> statement-breakpoint
CREATE INDEX "conversations_place" ON "conversations" USING btree ("place","lastMessageAt","id","mailboxId","snoozedUntil");--> statement-breakpoint
CREATE INDEX "conversations_address" ON "conversations" USING btree ("address");--> statement-breakpoint
CREATE UNIQUE INDEX "messages_fingerprint" ON "messages" USING btree ("fingerprint","copyIn");--> statement-breakpoint
CREATE INDEX "messages_conversation" ON "messages" USING btree ("conversationId");--> statement-breakpoint
CREATE INDEX "messages_message_id" ON "messages" USING btree ("messageId");--> statement-breakpoint
CREATE INDEX "messages_in_reply_to" ON "messages" USING btree ("inReplyTo") WHERE in_reply_to is not null;--> statement-breakpoint
CREATE INDEX "messages_address" ON "messages" USING btree ("address");--> statement-breakpoint
CREATE INDEX "messages_received" ON "messages" USING btree ("receivedAt","id","mailboxId") WHERE direction = 'in';--> statement-breakpoint
CREATE INDEX "drafts_conversation" ON "drafts" USING btree ("conversationId");--> statement-breakpoint
CREATE INDEX "drafts_status" ON "drafts" USING btree ("status","mailboxId","sendAt");--> statement-breakpoint
CREATE INDEX "drafts_sent" ON "drafts" USING btree ("mailboxId","sentAt") WHERE sent_at is not null;--> statement-breakpoint
CREATE INDEX "drafts_address" ON "drafts" USING btree ("address");--> statement-breakpoint
CREATE UNIQUE INDEX "flow_versions_number" ON "flow_versions" USING btree ("flowId","number");--> statement-breakpoint
CREATE INDEX "mailbox_tasks_mailbox" ON "mailbox_tasks" USING btree ("mailboxId","id");--> statement-breakpoint
CREATE INDEX "runs_conversation" ON "runs" USING btree ("conversationId");--> statement-breakpoint
CREATE INDEX "runs_flow" ON "runs" USING btree ("flowId","createdAt");--> statement-breakpoint
CREATE INDEX "jobs_due" ON "jobs" USING btree ("lane","dueAt");