-- The other tables of the catalogue, with ids in place of keys.

CREATE TABLE garment_sizes AS
WITH cells AS (
    SELECT
        id AS garment_id, size, dimension, min_cm, max_cm, basis,
        bool_or(in_stock) OVER one_size AS in_stock, count(dimension) OVER one_size > 0 AS is_charted
    FROM all_sizes JOIN garment_ids ON (garment_ids.source, key) = (all_sizes.source, garment)
    WINDOW one_size AS (PARTITION BY id, size)
)
SELECT
    garment_id, size, size_rank, dimension, min(min_cm) AS min_cm, max(max_cm) AS max_cm, basis, in_stock
FROM cells LEFT JOIN size_ranks USING (size)
WHERE dimension IS NOT NULL OR NOT is_charted
GROUP BY ALL;

CREATE TABLE wears AS
SELECT
    body.id AS body_id, worn.id AS garment_id, size, size_rank,
    min(w.first_seen) OVER pair AS first_seen, max(w.last_seen) OVER pair AS last_seen
FROM all_wears AS w
JOIN body_ids AS body ON body.source = w.source AND body.key = w.person
JOIN garment_ids AS worn ON worn.source = w.source AND worn.key = w.garment
LEFT JOIN size_ranks USING (size)
WINDOW pair AS (PARTITION BY body.id, worn.id)
QUALIFY row_number() OVER (pair ORDER BY size IS NULL, w.source, w.last_seen DESC, size) = 1;

CREATE TABLE judgements AS
SELECT
    j.source, form, judge, body.id AS body_id, other.id AS other_body_id, shown.id AS garment_id,
    liked.id AS better_id, disliked.id AS worse_id, item, answer, from_study
FROM all_judgements AS j
LEFT JOIN body_ids AS body ON body.source = j.source AND body.key = j.person
LEFT JOIN body_ids AS other ON other.source = j.source AND other.key = j.other_person
LEFT JOIN garment_ids AS shown ON shown.source = j.source AND shown.key = j.garment
LEFT JOIN garment_ids AS liked ON liked.source = j.source AND liked.key = j.better
LEFT JOIN garment_ids AS disliked ON disliked.source = j.source AND disliked.key = j.worse
WHERE list_count([j.person, j.other_person, j.garment, j.better, j.worse])
    = list_count([body.id, other.id, shown.id, liked.id, disliked.id]);

CREATE TABLE linked AS
SELECT
    hashed('i', p.source, origin) AS image_id, shown.id AS garment_id, body.id AS body_id,
    p.* REPLACE (coalesce(garments.category, p.category) AS category)
FROM all_photos AS p
LEFT JOIN body_ids AS body ON body.source = p.source AND body.key = p.person
LEFT JOIN garment_ids AS shown ON shown.source = p.source AND shown.key = p.garment
LEFT JOIN garments ON garments.garment_id = shown.id
WHERE list_count([p.person, p.garment]) = list_count([body.id, shown.id]);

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
    WHERE listed OR body_id IN (SELECT id FROM body_ids)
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

CREATE TABLE crawl_runs AS SELECT * EXCLUDE (offline) FROM all_runs;
