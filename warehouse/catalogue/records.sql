-- The other tables of the catalogue, from the records with their ids (linked_*).

CREATE TABLE garment_sizes AS
WITH cells AS (
    SELECT
        garment_id, size, dimension, min_cm, max_cm, basis,
        bool_or(in_stock) OVER one_size AS in_stock, count(dimension) OVER one_size > 0 AS is_charted
    FROM linked_sizes
    WINDOW one_size AS (PARTITION BY garment_id, size)
)
SELECT
    garment_id, size, size_rank, dimension, min(min_cm) AS min_cm, max(max_cm) AS max_cm, basis, in_stock
FROM cells LEFT JOIN size_ranks USING (size)
WHERE dimension IS NOT NULL OR NOT is_charted
GROUP BY ALL;

CREATE TABLE wears AS
SELECT
    person_id AS body_id, garment_id, size, size_rank,
    min(w.first_seen) OVER pair AS first_seen, max(w.last_seen) OVER pair AS last_seen
FROM linked_wears AS w LEFT JOIN size_ranks USING (size)
WINDOW pair AS (PARTITION BY person_id, garment_id)
QUALIFY row_number() OVER (pair ORDER BY size IS NULL, w.source, w.last_seen DESC, size) = 1;

CREATE TABLE judgements AS SELECT *, person_id AS body_id, other_person_id AS other_body_id FROM linked_judgements;

CREATE TABLE linked AS
SELECT
    hashed('i', p.source, origin) AS image_id, person_id AS body_id,
    p.* REPLACE (coalesce(garments.category, p.category) AS category)
FROM linked_photos AS p LEFT JOIN garments USING (garment_id);

-- An inactive garment may remember other bytes at the same address. Those of an active one are newer.
CREATE TABLE photo_files AS
SELECT DISTINCT ON (image_id) image_id, linked.source, origin, sha256, licence, author
FROM linked LEFT JOIN garments USING (garment_id)
ORDER BY image_id, active DESC NULLS FIRST, sha256, licence, author;

CREATE TABLE image_links AS
SELECT image_id, garment_id, body_id, category, max(view) AS view, max(kind) AS kind FROM linked GROUP BY ALL;

-- Each field comes from the best description that states it: one that is still listed, from the user's
-- own file, the newest, and the most often worn.
CREATE TABLE people AS
WITH ranked AS (
    SELECT described.*, row_number() OVER (
        PARTITION BY body_id ORDER BY listed DESC, keyed DESC, round DESC, worn DESC, alias
    ) AS place
    FROM described JOIN sources USING (source)
    LEFT JOIN (SELECT source, person AS key, count(*) AS worn FROM all_wears GROUP BY ALL) USING (source, key)
    WHERE listed OR body_id IN (SELECT id FROM resolved)
)
SELECT
    body_id,
    arg_min(source, (round, 'b_' || alias <> body_id, place)) AS source,
    arg_min(name, (NOT listed, -round, -length(name), place)) AS name,
    arg_min(COLUMNS('_cm$|_kg$|^bra_band$|^cup$|^stated_shape$'), place)
FROM ranked GROUP BY body_id;

CREATE TABLE body_aliases AS
SELECT source, key AS source_key, 'a_' || alias AS alias_id, body_id
FROM described SEMI JOIN people USING (body_id);

CREATE TABLE crawl_runs AS FROM all_runs;
