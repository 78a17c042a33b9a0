-- A log: a value's latest decision counts. Those made by one call share `made`, and are undone together.
CREATE TABLE reviews (
    record_id TEXT NOT NULL,
    made INTEGER NOT NULL,
    position INTEGER NOT NULL,
    decision TEXT NOT NULL,
    PRIMARY KEY (record_id, made, position)
);
