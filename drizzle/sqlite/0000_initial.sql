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
	`messageId` text NOT NULL,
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
CREATE INDEX `drafts_automatic` ON `drafts` (`mailboxId`,`createdAt`) WHERE automatic;--> statement-breakpoint
CREATE INDEX `drafts_to` ON `drafts` (`to`);--> statement-breakpoint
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
