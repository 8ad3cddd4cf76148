CREATE TABLE `api_tokens` (
	`id` text PRIMARY KEY NOT NULL,
	`hash` text NOT NULL,
	`userId` text NOT NULL,
	`name` text NOT NULL,
	`scopes` text NOT NULL,
	`createdAt` integer NOT NULL,
	`expiresAt` integer,
	`lastUsedAt` integer,
	FOREIGN KEY (`userId`) REFERENCES `users`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE UNIQUE INDEX `api_tokens_hash_unique` ON `api_tokens` (`hash`);--> statement-breakpoint
CREATE TABLE `credentials` (
	`id` text PRIMARY KEY NOT NULL,
	`userId` text NOT NULL,
	`providerId` text NOT NULL,
	`accountId` text NOT NULL,
	`password` text,
	`accessToken` text,
	`refreshToken` text,
	`idToken` text,
	`accessTokenExpiresAt` integer,
	`refreshTokenExpiresAt` integer,
	`scope` text,
	`createdAt` integer NOT NULL,
	`updatedAt` integer NOT NULL,
	FOREIGN KEY (`userId`) REFERENCES `users`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `credentials_user` ON `credentials` (`userId`);--> statement-breakpoint
CREATE TABLE `invitations` (
	`id` text PRIMARY KEY NOT NULL,
	`hash` text NOT NULL,
	`purpose` text NOT NULL,
	`email` text,
	`role` text NOT NULL,
	`mailboxIds` text,
	`expiresAt` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `invitations_hash_unique` ON `invitations` (`hash`);--> statement-breakpoint
CREATE TABLE `second_factors` (
	`id` text PRIMARY KEY NOT NULL,
	`userId` text NOT NULL,
	`secret` text NOT NULL,
	`backupCodes` text NOT NULL,
	`verified` integer DEFAULT true,
	`failedVerificationCount` integer DEFAULT 0,
	`lockedUntil` integer,
	FOREIGN KEY (`userId`) REFERENCES `users`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `sessions` (
	`id` text PRIMARY KEY NOT NULL,
	`userId` text NOT NULL,
	`token` text NOT NULL,
	`expiresAt` integer NOT NULL,
	`ipAddress` text,
	`userAgent` text,
	`createdAt` integer NOT NULL,
	`updatedAt` integer NOT NULL,
	FOREIGN KEY (`userId`) REFERENCES `users`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE UNIQUE INDEX `sessions_token_unique` ON `sessions` (`token`);--> statement-breakpoint
CREATE INDEX `sessions_user` ON `sessions` (`userId`);--> statement-breakpoint
CREATE TABLE `sign_in_attempts` (
	`key` text PRIMARY KEY NOT NULL,
	`count` integer NOT NULL,
	`expiresAt` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `users` (
	`id` text PRIMARY KEY NOT NULL,
	`name` text NOT NULL,
	`email` text NOT NULL,
	`emailVerified` integer DEFAULT false NOT NULL,
	`image` text,
	`twoFactorEnabled` integer DEFAULT false,
	`role` text DEFAULT 'viewer' NOT NULL,
	`mailboxIds` text,
	`createdAt` integer NOT NULL,
	`updatedAt` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `users_email_unique` ON `users` (`email`);--> statement-breakpoint
CREATE TABLE `verifications` (
	`id` text PRIMARY KEY NOT NULL,
	`identifier` text NOT NULL,
	`value` text NOT NULL,
	`expiresAt` integer NOT NULL,
	`createdAt` integer NOT NULL,
	`updatedAt` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `verifications_identifier` ON `verifications` (`identifier`);--> statement-breakpoint
CREATE TABLE `conversations` (
	`id` text PRIMARY KEY NOT NULL,
	`mailboxId` text NOT NULL,
	`address` text NOT NULL,
	`name` text NOT NULL,
	`subject` text NOT NULL,
	`snippet` text NOT NULL,
	`kind` text NOT NULL,
	`place` text NOT NULL,
	`unanswered` text NOT NULL,
	`handOver` text,
	`problem` text,
	`runId` text,
	`assigneeId` text,
	`snoozedUntil` integer,
	`waitingSince` integer NOT NULL,
	`lastMessageAt` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `conversations_place` ON `conversations` (`place`,`lastMessageAt`,`id`,`mailboxId`,`snoozedUntil`);--> statement-breakpoint
CREATE INDEX `conversations_address` ON `conversations` (`address`);--> statement-breakpoint
CREATE TABLE `messages` (
	`id` text PRIMARY KEY NOT NULL,
	`mailboxId` text NOT NULL,
	`conversationId` text NOT NULL,
	`direction` text NOT NULL,
	`fingerprint` text NOT NULL,
	`copyIn` text NOT NULL,
	`messageId` text,
	`inReplyTo` text,
	`address` text NOT NULL,
	`from` text NOT NULL,
	`subject` text NOT NULL,
	`history` integer NOT NULL,
	`receivedAt` integer NOT NULL,
	`location` text,
	`mail` text NOT NULL,
	`source` blob
);
--> statement-breakpoint
CREATE UNIQUE INDEX `messages_fingerprint` ON `messages` (`fingerprint`,`copyIn`);--> statement-breakpoint
CREATE INDEX `messages_conversation` ON `messages` (`conversationId`);--> statement-breakpoint
CREATE INDEX `messages_message_id` ON `messages` (`messageId`);--> statement-breakpoint
CREATE INDEX `messages_in_reply_to` ON `messages` (`inReplyTo`) WHERE in_reply_to is not null;--> statement-breakpoint
CREATE INDEX `messages_address` ON `messages` (`address`);--> statement-breakpoint
CREATE INDEX `messages_received` ON `messages` (`receivedAt`,`id`,`mailboxId`) WHERE direction = 'in';--> statement-breakpoint
CREATE TABLE `sender_rules` (
	`address` text PRIMARY KEY NOT NULL,
	`blocked` integer NOT NULL,
	`noModel` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `unindexed_messages` (
	`id` text PRIMARY KEY NOT NULL
);
--> statement-breakpoint
CREATE TABLE `draft_revisions` (
	`draftId` text NOT NULL,
	`revision` integer NOT NULL,
	`to` text NOT NULL,
	`cc` text NOT NULL,
	`subject` text NOT NULL,
	`text` text NOT NULL,
	`attachments` text NOT NULL,
	`origins` text NOT NULL,
	`author` text NOT NULL,
	PRIMARY KEY(`draftId`, `revision`)
);
--> statement-breakpoint
CREATE TABLE `drafts` (
	`id` text PRIMARY KEY NOT NULL,
	`mailboxId` text NOT NULL,
	`conversationId` text NOT NULL,
	`address` text NOT NULL,
	`answers` text NOT NULL,
	`kind` text NOT NULL,
	`status` text NOT NULL,
	`runId` text,
	`step` text,
	`rung` text NOT NULL,
	`templateKey` text,
	`automatic` integer NOT NULL,
	`approvedRevision` integer,
	`decidedBy` text,
	`sendAt` integer,
	`attempts` integer DEFAULT 0 NOT NULL,
	`sentAt` integer,
	`bouncedAt` integer,
	`problem` text,
	`createdAt` integer NOT NULL,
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
CREATE INDEX `drafts_conversation` ON `drafts` (`conversationId`);--> statement-breakpoint
CREATE INDEX `drafts_status` ON `drafts` (`status`,`mailboxId`,`sendAt`);--> statement-breakpoint
CREATE INDEX `drafts_sent` ON `drafts` (`mailboxId`,`sentAt`) WHERE sent_at is not null;--> statement-breakpoint
CREATE INDEX `drafts_address` ON `drafts` (`address`);--> statement-breakpoint
CREATE TABLE `flow_versions` (
	`id` text PRIMARY KEY NOT NULL,
	`flowId` text NOT NULL,
	`number` integer NOT NULL,
	`definition` text NOT NULL,
	`author` text NOT NULL,
	`createdAt` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `flow_versions_number` ON `flow_versions` (`flowId`,`number`);--> statement-breakpoint
CREATE TABLE `flows` (
	`id` text PRIMARY KEY NOT NULL,
	`name` text NOT NULL,
	`publishedVersionId` text,
	`createdAt` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `folders` (
	`mailboxId` text NOT NULL,
	`path` text NOT NULL,
	`uidValidity` text NOT NULL,
	`lastUid` integer NOT NULL,
	PRIMARY KEY(`mailboxId`, `path`)
);
--> statement-breakpoint
CREATE TABLE `mailboxes` (
	`id` text PRIMARY KEY NOT NULL,
	`address` text NOT NULL,
	`source` text NOT NULL,
	`flowId` text,
	`settings` text NOT NULL,
	`createdAt` integer NOT NULL,
	`lastSyncAt` integer,
	`problem` text
);
--> statement-breakpoint
CREATE TABLE `mailbox_tasks` (
	`id` text PRIMARY KEY NOT NULL,
	`mailboxId` text NOT NULL,
	`messageId` text NOT NULL,
	`action` text NOT NULL,
	`attempts` integer DEFAULT 0 NOT NULL
);
--> statement-breakpoint
CREATE INDEX `mailbox_tasks_mailbox` ON `mailbox_tasks` (`mailboxId`,`id`);--> statement-breakpoint
CREATE TABLE `runs` (
	`id` text PRIMARY KEY NOT NULL,
	`mailboxId` text NOT NULL,
	`conversationId` text NOT NULL,
	`messageId` text NOT NULL,
	`flowId` text NOT NULL,
	`flowVersionId` text NOT NULL,
	`status` text NOT NULL,
	`turn` integer NOT NULL,
	`path` text NOT NULL,
	`category` text,
	`rung` text NOT NULL,
	`modelCalls` integer NOT NULL,
	`cost` real,
	`createdAt` integer NOT NULL,
	`halt` text NOT NULL,
	`state` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `runs_conversation` ON `runs` (`conversationId`);--> statement-breakpoint
CREATE INDEX `runs_flow` ON `runs` (`flowId`,`createdAt`);--> statement-breakpoint
CREATE TABLE `audit_log` (
	`id` text PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`actor` text NOT NULL,
	`action` text NOT NULL,
	`details` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `files` (
	`id` text PRIMARY KEY NOT NULL,
	`name` text NOT NULL,
	`type` text NOT NULL,
	`size` integer NOT NULL,
	`createdAt` integer NOT NULL,
	`content` blob NOT NULL
);
--> statement-breakpoint
CREATE TABLE `jobs` (
	`id` text PRIMARY KEY NOT NULL,
	`lane` text NOT NULL,
	`name` text NOT NULL,
	`payload` text,
	`dueAt` integer NOT NULL,
	`attempts` integer DEFAULT 0 NOT NULL
);
--> statement-breakpoint
CREATE INDEX `jobs_due` ON `jobs` (`lane`,`dueAt`);--> statement-breakpoint
CREATE TABLE `leases` (
	`name` text PRIMARY KEY NOT NULL,
	`holder` text NOT NULL,
	`expiresAt` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `settings` (
	`key` text PRIMARY KEY NOT NULL,
	`value` text
);
