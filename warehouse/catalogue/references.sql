-- Finds the id that each key in `mentions` means, and rejects the keys that mean nobody and nothing.

CREATE TABLE described AS
SELECT all_people.*, alias, body_id, round
FROM all_people JOIN all_aliases ON 'a_' || alias = hashed('a', source, key);

CREATE TABLE known AS
SELECT 'garment' AS kind, source, source_key AS key, garment_id AS written_id, garment_id AS id FROM garments
UNION ALL
SELECT 'person', source, key, 'b_' || alias, body_id FROM described;

-- A key is the source's own, else a published id, else a key that just one other source has.
CREATE TABLE resolved AS
SELECT kind, source, key, coalesce(own.id, by_id.id, elsewhere.id) AS id
FROM (SELECT DISTINCT kind, source, key FROM mentions WHERE key IS NOT NULL)
LEFT JOIN known AS own USING (kind, source, key)
LEFT JOIN (SELECT kind, written_id AS key, id FROM known) AS by_id USING (kind, key)
LEFT JOIN (SELECT kind, key, min(id) AS id FROM known GROUP BY ALL HAVING min(id) = max(id)) AS elsewhere
    USING (kind, key);

CREATE MACRO id_of(k, s, written) AS (SELECT min(id) FROM resolved WHERE kind = k AND source = s AND key = written);

CREATE TABLE catalogue_rejects AS
SELECT source, origin, field, value, reason FROM all_rejects
UNION ALL
SELECT source, coalesce(origin, source), field, key, 'there is no such ' || kind
FROM mentions SEMI JOIN (FROM resolved WHERE id IS NULL) USING (kind, source, key);
