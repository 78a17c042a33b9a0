-- A page holds its records and the cursor after them, so no cursor is saved past a paper that could be lost.
CREATE TABLE listing_pages (
    listing TEXT NOT NULL,
    number INTEGER NOT NULL,
    listed_at REAL NOT NULL,
    page TEXT NOT NULL,
    PRIMARY KEY (listing, number)
);
CREATE TABLE downloads (
    record_id TEXT PRIMARY KEY,
    version TEXT NOT NULL,
    summary TEXT NOT NULL,
    body BLOB NOT NULL
);
