PRAGMA auto_vacuum = FULL;
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
PRAGMA secure_delete = ON;

-- The last response from each page or photo. A photo's bytes are in the photo store, under its hash.
CREATE TABLE IF NOT EXISTS addresses (
    url TEXT PRIMARY KEY,
    final_url TEXT NOT NULL,
    etag TEXT,
    modified TEXT,
    sha256 TEXT,
    checked_at REAL NOT NULL
);

-- Each page's bodies as fetched, compressed with Brotli. `evidence` is the page's content hash.
CREATE TABLE IF NOT EXISTS versions (
    id INTEGER PRIMARY KEY,
    url TEXT NOT NULL,
    final_url TEXT NOT NULL,
    content_type TEXT NOT NULL,
    evidence TEXT NOT NULL,
    body BLOB NOT NULL
);
CREATE INDEX IF NOT EXISTS versions_by_url ON versions (url);

-- The URLs that were products in the last crawl. `way` is the discovery method that found them.
CREATE TABLE IF NOT EXISTS products (url TEXT PRIMARY KEY, way TEXT NOT NULL);

-- One row while a crawl is under way, which a killed one leaves behind.
CREATE TABLE IF NOT EXISTS crawl (started_at REAL NOT NULL);
