-- Each field comes from the best description that states it: one that is still listed, from the user's
-- own file, the newest, and the most often worn. Somebody whom a shop no longer lists stays for as long as
-- a record refers to her.
CREATE TABLE people AS
WITH candidates AS (
    SELECT *, count(*) OVER (PARTITION BY body_id) AS descriptions FROM described
    WHERE is_present AND (listed OR body_id IN (SELECT id FROM resolved))
), ranked AS (
    SELECT candidates.*, row_number() OVER (
        PARTITION BY body_id ORDER BY listed DESC, keyed DESC, round DESC, worn DESC, alias
    ) AS place
    FROM candidates
    LEFT JOIN (SELECT source, person AS key, count(*) AS worn FROM all_wears GROUP BY ALL) USING (source, key)
    WHERE descriptions > 1
)
SELECT
    body_id,
    arg_min(source, (round, 'b_' || alias <> body_id, place)) AS source,
    arg_min(name, (NOT listed, -round, -length(name), place)) AS name,
    bool_and(is_customer) AS is_customer,
    arg_min(COLUMNS(* EXCLUDE (body_id, source, name, is_customer)), place)
FROM ranked GROUP BY body_id
UNION ALL BY NAME
FROM candidates WHERE descriptions = 1;

CREATE TABLE body_aliases AS
SELECT source, key AS source_key, 'a_' || alias AS alias_id, body_id
FROM described SEMI JOIN people USING (body_id) WHERE is_present;
