-- Sizes, wears, judgements and photos, from the records with their ids (linked_*).

CREATE TABLE listed_sizes AS
WITH cells AS (
    SELECT
        garment_id, size, dimension, min_cm, max_cm, basis,
        bool_or(in_stock) OVER one_size AS in_stock, count(dimension) OVER one_size > 0 AS is_charted,
        min(sku) OVER one_size AS sku, min(length) OVER one_size AS length
    FROM linked_sizes
    WINDOW one_size AS (PARTITION BY garment_id, size)
)
SELECT
    garment_id, size, size_rank, dimension, min(min_cm) AS min_cm, max(max_cm) AS max_cm, basis, in_stock,
    sku, length
FROM cells LEFT JOIN size_ranks USING (size)
WHERE dimension IS NOT NULL OR NOT is_charted
GROUP BY ALL;

CREATE TABLE wears AS
SELECT
    person_id AS body_id, garment_id, size, size_rank,
    min(w.first_seen) OVER pair AS first_seen, max(w.last_seen) OVER pair AS last_seen
FROM linked_wears AS w LEFT JOIN size_ranks USING (size)
ANTI JOIN (FROM garments WHERE audience IN ('men', 'children')) USING (garment_id)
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
