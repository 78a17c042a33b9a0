CREATE TABLE runs (
    run_id TEXT NOT NULL PRIMARY KEY,
    name TEXT NOT NULL,
    method TEXT NOT NULL,
    settings TEXT NOT NULL,
    metrics TEXT NOT NULL,
    cause TEXT NOT NULL
);
CREATE TABLE run_papers (
    run_id TEXT NOT NULL,
    record_id TEXT NOT NULL,
    position INTEGER NOT NULL,
    summary TEXT NOT NULL,
    checksum INTEGER NOT NULL,
    PRIMARY KEY (run_id, record_id)
) WITHOUT ROWID;
