-- A paper stored again gets a new serial, by which the search indexes notice it.
CREATE TABLE papers (
    serial INTEGER PRIMARY KEY AUTOINCREMENT,
    record_id TEXT NOT NULL UNIQUE,
    revision TEXT NOT NULL,
    record TEXT NOT NULL,
    paper TEXT NOT NULL
);
CREATE TABLE replies (
    key TEXT PRIMARY KEY,
    record_id TEXT NOT NULL,
    reply TEXT NOT NULL
);
CREATE TABLE outcomes (
    record_id TEXT NOT NULL,
    job TEXT NOT NULL,
    source_url TEXT NOT NULL,
    summary TEXT NOT NULL,
    entities TEXT NOT NULL,
    claims TEXT NOT NULL,
    rejections TEXT NOT NULL,
    PRIMARY KEY (record_id, job)
);
