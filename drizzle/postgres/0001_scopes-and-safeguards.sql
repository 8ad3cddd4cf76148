ALTER TABLE "conversations" ADD COLUMN "linked_to" text;--> statement-breakpoint
ALTER TABLE "conversations" ADD COLUMN "unseen" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "conversations" ADD COLUMN "blocked" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "sender_rules" ADD COLUMN "blocked_except" text DEFAULT '[]' NOT NULL;--> statement-breakpoint
ALTER TABLE "sender_rules" ADD COLUMN "no_model_except" text DEFAULT '[]' NOT NULL;--> statement-breakpoint
ALTER TABLE "runs" ADD COLUMN "rolled_back" boolean DEFAULT false NOT NULL;--> statement-breakpoint
CREATE INDEX "conversations_linked" ON "conversations" USING btree ("linked_to") WHERE linked_to is not null;--> statement-breakpoint
CREATE INDEX "conversations_unseen" ON "conversations" USING btree ("place","mailbox_id") WHERE unseen;--> statement-breakpoint
UPDATE "settings" SET "key" = 'sending-pause', "value" = '{"on":' || "value" || ',"except":[]}' WHERE "key" = 'sending-paused';