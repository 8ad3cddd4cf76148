ALTER TABLE `mailboxes` ADD `removed_at` integer;--> statement-breakpoint
-- From here on, stored values are brought up to date.
-- The search index of mail is now in parts, and is built anew. A backup has none.
CREATE TABLE IF NOT EXISTS search_messages (position integer primary key, id text not null unique);--> statement-breakpoint
INSERT OR IGNORE INTO unindexed_messages (id) SELECT id FROM search_messages WHERE id IN (SELECT id FROM messages);--> statement-breakpoint
DROP TABLE search_messages;--> statement-breakpoint
DROP TABLE IF EXISTS search_messages_words;
