-- A purchase names its garment by key or by SKU. A SKU is one of the source's own sizes or garments. A
-- source with no garments of its own may use a SKU that just one active garment elsewhere has.
CREATE TABLE sku_garments AS
WITH skus AS (
    SELECT DISTINCT garments.source, sku, garment_id, size, active
    FROM linked_sizes JOIN garments USING (garment_id) WHERE sku IS NOT NULL
    UNION ALL
    SELECT source, source_key, garment_id, NULL, active FROM garments
), matches AS (
    SELECT bought.source, sku, garment_id, size
    FROM (SELECT DISTINCT source, sku FROM all_purchases) AS bought JOIN skus USING (sku)
    WHERE bought.source = skus.source OR bought.source NOT IN (SELECT source FROM garments)
    QUALIFY active = max(active) OVER (PARTITION BY bought.source, sku)
)
SELECT source, sku, min(garment_id) AS sku_garment_id, if(min(size) = max(size), min(size), NULL) AS sku_size
FROM matches GROUP BY ALL HAVING min(garment_id) = max(garment_id);

CREATE TABLE bought AS
SELECT p.* REPLACE (coalesce(garment_id, sku_garment_id) AS garment_id, coalesce(size, sku_size) AS size)
FROM linked_purchases AS p LEFT JOIN sku_garments USING (source, sku);

-- The id hashes what cannot change after the sale, so it survives a later review or return.
CREATE TABLE purchases AS
SELECT
    hashed('p', source, concat_ws('/', person, garment_id, size, date, row_number() OVER same_sale)) AS purchase_id,
    person_id AS body_id, *
FROM bought WHERE garment_id IS NOT NULL
WINDOW same_sale AS (
    PARTITION BY source, person, garment_id, size, date
    ORDER BY sku, quantity, fit, rating, returned, return_reason
);
