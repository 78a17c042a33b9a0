-- The revisions make a row lapse when either paper changes.
CREATE TABLE duplicates (
    record_id TEXT PRIMARY KEY,
    revision TEXT NOT NULL,
    same_as TEXT NOT NULL,
    same_as_revision TEXT NOT NULL
);
