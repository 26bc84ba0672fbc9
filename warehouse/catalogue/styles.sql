-- Gives one style_id to a design that a source lists more than once: for each colour, or under a new address.
-- Two products of one source, brand, category and audience are one design if
--   their names are the same but for the colour, and they share 80% of the shorter description's words
--     (60% if they have a brand and their colours differ, since each colour may have its own copy); or
--   neither has a description, and their names are the same but for a colour that differs, or are long; or
--   they have the same long description, and at most one more product has it. More would make it boilerplate.

CREATE TABLE products AS
WITH named AS (
    SELECT product_id, [source, lower(brand), category, audience] AS range_key, lower(colour) AS colour, lower(name) AS name,
        list_distinct(regexp_extract_all(lower(coalesce(description, '')), '[\pL\pN]+')) AS words, description,
        -- 'Trench Coat in Black', 'Trench Coat - Black' and 'Trench Coat (Black)' become 'trench coat'.
        regexp_replace(lower(name), '^(\S+ .*?\S)(?: in | [-–|/] |, | \()(?:[^\s\d]+ ?){1,3}$', '\1') AS unsuffixed
    FROM garments
    WHERE name IS NOT NULL
    QUALIFY row_number() OVER (PARTITION BY product_id ORDER BY garment_id) = 1
)
SELECT *,
    list_filter(
        regexp_extract_all(unsuffixed, '[\pL\pN]+'),
        lambda word: NOT list_contains(regexp_extract_all(coalesce(colour, ''), '[\pL\pN]+'), word)
    ) AS name_words,
    count(*) OVER (PARTITION BY range_key, name_words) AS namesakes,
    count(*) OVER (PARTITION BY range_key, description) AS same_description
FROM named;

CREATE TABLE same_design AS
SELECT one.product_id, other.product_id AS other_id
FROM products AS one JOIN products AS other USING (range_key, name_words)
-- A name that more than 40 products have, such as 'Dress', names no design. The limit also bounds this join.
WHERE one.namesakes BETWEEN 2 AND 40 AND other.namesakes BETWEEN 2 AND 40 AND CASE
    WHEN len(one.words) > 0 AND len(other.words) > 0
        THEN len(list_intersect(one.words, other.words)) / least(len(one.words), len(other.words))
            >= if(range_key[2] IS NOT NULL AND len(name_words) >= 2 AND one.colour <> other.colour, 0.6, 0.8)
    ELSE len(one.words) + len(other.words) = 0
        AND (len(name_words) >= 3 OR len(name_words) = 2 AND (one.name <> other.name OR one.colour <> other.colour))
END
UNION
SELECT one.product_id, other.product_id
FROM products AS one JOIN products AS other USING (range_key, description)
WHERE one.same_description BETWEEN 2 AND 3 AND other.same_description BETWEEN 2 AND 3 AND len(one.words) >= 25;

-- A design takes the least id of all the products that are joined to it, however indirectly.
UPDATE garments SET style_id = designs.style_id
FROM (
    WITH RECURSIVE reached AS (
        FROM same_design
        UNION
        SELECT reached.product_id, next.other_id FROM reached JOIN same_design AS next ON next.product_id = reached.other_id
    )
    SELECT product_id, min(other_id) AS style_id FROM reached GROUP BY product_id
) AS designs
WHERE designs.product_id = garments.product_id;
