-- Everybody whom any source holds, published or not: a person who is described, a key that records only
-- refer to, and a judge. Rows with the same `subject` are known to be one person.
WITH referred AS (
    SELECT source, key FROM mentions WHERE kind = 'person' AND key IS NOT NULL
    UNION SELECT source, person FROM all_rejects WHERE person IS NOT NULL
)
SELECT *, body_id AS subject, 'b_' || alias AS own_id, 'described' AS role FROM all_people
UNION ALL BY NAME
SELECT source, key, hashed('b', source, key) AS own_id, coalesce(id, own_id) AS subject, 'referred' AS role
FROM referred ANTI JOIN all_people USING (source, key)
LEFT JOIN (FROM resolved WHERE kind = 'person') USING (source, key)
WHERE NOT regexp_full_match(key, 'b_[0-9a-f]{16}')
UNION ALL BY NAME
SELECT DISTINCT source, judge AS key, hashed('j', source, 'judge/' || judge) AS own_id, own_id AS subject, 'judge' AS role
FROM all_judgements WHERE judge IS NOT NULL
ORDER BY subject, source, key
