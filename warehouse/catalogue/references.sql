-- Finds the id that each key in `mentions` means, and the keys that mean nobody and nothing.

-- The user's files say who is there, so a row that was deleted from them describes nobody. The same goes
-- for every row of a source that is no longer in the settings.
CREATE TABLE described AS
SELECT all_people.*, keyed, NOT keyed OR (listed AND configured) AS is_present
FROM all_people JOIN sources USING (source);

-- A key that was respelt in a file still means the person, for as long as that file lists her.
CREATE TABLE known AS
SELECT 'garment' AS kind, source, source_key AS key, garment_id AS written_id, garment_id AS id, true AS is_own
FROM garments
UNION ALL
SELECT 'person', source, key, 'b_' || alias, body_id, bool_or(is_present) OVER (PARTITION BY body_id, source)
FROM described QUALIFY bool_or(is_present) OVER (PARTITION BY body_id);

CREATE TABLE defined_kinds AS
SELECT DISTINCT 'garment' AS kind, source FROM all_garments UNION SELECT 'person', source FROM all_people;

-- A key is the source's own, or else a published id. It means a record of another source only if this
-- source has no records of that kind, and just one other has that key. A bare number, which any shop may
-- use for anybody, does so only from a source that has neither people nor garments.
CREATE TABLE resolved AS
WITH own AS (
    SELECT kind, source, key, coalesce(own.id, by_id.id) AS id
    FROM (SELECT DISTINCT kind, source, key FROM mentions WHERE key IS NOT NULL)
    LEFT JOIN (FROM known WHERE is_own) AS own USING (kind, source, key)
    LEFT JOIN (SELECT kind, written_id AS key, id FROM known) AS by_id USING (kind, key)
), may_cross AS (
    FROM own ANTI JOIN defined_kinds USING (kind, source)
    WHERE id IS NULL AND NOT (
        kind = 'person' AND regexp_full_match(key, '\d+') AND source IN (SELECT source FROM defined_kinds)
    )
), elsewhere AS (
    -- A source that is still in the settings comes before one that is not, such as its own former name.
    SELECT kind, may_cross.source, key, known.id
    FROM may_cross JOIN known USING (kind, key) JOIN sources ON sources.source = known.source
    WHERE is_own QUALIFY configured = max(configured) OVER (PARTITION BY kind, may_cross.source, key)
)
SELECT kind, source, key, coalesce(own.id, only_one.id) AS id
FROM own LEFT JOIN (
    SELECT kind, source, key, min(id) AS id FROM elsewhere GROUP BY ALL HAVING min(id) = max(id)
) AS only_one USING (kind, source, key);
