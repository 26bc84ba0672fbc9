-- How much a source holds, for the guard to compare with earlier runs. Each name is used in its message.

WITH latest AS (
    FROM garments QUALIFY row_number() OVER (PARTITION BY key ORDER BY valid_from DESC) = 1
), active AS (
    FROM latest WHERE offered AND NOT retracted
), withdrawn AS (
    SELECT key AS garment FROM latest ANTI JOIN active USING (key)
), counted_people AS (
    -- A shop's models come and go with its seasons, so they are counted through their products.
    FROM people WHERE listed AND ($authoritative OR NOT EXISTS (FROM garments))
)
SELECT
    count(key) AS "products",
    count(name) AS "products with a name",
    count(price) AS "products with a price",
    count(description) AS "products with a description",
    count(*) FILTER (key IN (SELECT garment FROM sizes WHERE min_cm > 0)) AS "products with a size chart",
    count(*) FILTER (key IN (SELECT garment FROM photos)) AS "products with a photo",
    (SELECT count(*) FROM active SEMI JOIN wears ON garment = key AND wears.last_seen >= active.last_seen)
        AS "products with a wearer",
    (SELECT count(*) FROM counted_people) AS "people",
    (SELECT count(coalesce(height_cm, bust_cm, waist_cm, hips_cm)) FROM counted_people)
        AS "people with measurements",
    (SELECT count(*) FROM photos WHERE garment IS NULL) AS "photos",
    (SELECT count(*) FROM judgements) AS "judgements",
    (SELECT count(*) FROM purchases) AS "purchases",
    -- A file can be cut short at any row. A shop's pages cannot, and its sizes and wears vary by the week.
    (SELECT count(*) FROM wears ANTI JOIN withdrawn USING (garment) WHERE $authoritative) AS "wears",
    (SELECT count(DISTINCT (garment, size)) FROM sizes ANTI JOIN withdrawn USING (garment) WHERE $authoritative)
        AS "sizes"
FROM active
