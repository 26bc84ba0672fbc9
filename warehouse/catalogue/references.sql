-- Turns the keys that records refer to each other by into ids, and sets aside those that lead nowhere.

CREATE TABLE described AS
SELECT all_people.*, alias, body_id, round
FROM all_people JOIN aliases ON 'a_' || alias = hashed('a', source, key);

CREATE TABLE known AS
SELECT 'garment' AS kind, source, source_key AS key, garment_id AS written_id, garment_id AS id FROM garments
UNION ALL
SELECT 'person', source, key, 'b_' || alias, body_id FROM described;

CREATE TABLE mentions AS
SELECT source, "row" AS origin, 'garment' AS kind, 'garment' AS field, garment AS key FROM all_sizes
UNION SELECT source, "row", 'garment', 'garment', garment FROM all_wears
UNION SELECT source, "row", 'person', 'person', person FROM all_wears
UNION SELECT source, origin, 'garment', 'garment', garment FROM all_photos
UNION SELECT source, origin, 'person', 'person', person FROM all_photos
UNION SELECT source, "row", if(field LIKE '%person', 'person', 'garment'), field, key
FROM all_judgements UNPIVOT (key FOR field IN (person, other_person, garment, better, worse));

-- A key is the source's own, else a published id, else a key that just one other source has.
CREATE TABLE resolved AS
SELECT kind, source, key, coalesce(own.id, by_id.id, elsewhere.id) AS id
FROM (SELECT DISTINCT kind, source, key FROM mentions WHERE key IS NOT NULL)
LEFT JOIN known AS own USING (kind, source, key)
LEFT JOIN (SELECT kind, written_id AS key, id FROM known) AS by_id USING (kind, key)
LEFT JOIN (
    SELECT kind, key, min(id) AS id FROM known GROUP BY ALL HAVING min(id) = max(id)
) AS elsewhere USING (kind, key);

CREATE TABLE garment_ids AS SELECT source, key, id FROM resolved WHERE kind = 'garment' AND id IS NOT NULL;
CREATE TABLE body_ids AS SELECT source, key, id FROM resolved WHERE kind = 'person' AND id IS NOT NULL;

CREATE TABLE catalogue_rejects AS
SELECT source, origin, field, value, reason FROM all_rejects
UNION ALL
SELECT source, coalesce(origin, source), field, key, 'there is no such ' || kind
FROM mentions SEMI JOIN (FROM resolved WHERE id IS NULL) USING (kind, source, key);
