-- Ids are hashes, so the first by id are a fair sample, and the same one in each publish.
-- The garments are those that were worn or, in a category with no wears, those that were bought.
WITH types AS (
    SELECT garment_id, if(count(*) = 1, min(body_type), NULL) AS body_type FROM labels WHERE suits GROUP BY garment_id
), worn AS (
    SELECT category, garment_id, body_type
    FROM garments LEFT JOIN types USING (garment_id)
    WHERE types.garment_id IS NOT NULL
        OR (category NOT IN (SELECT category FROM labels) AND garment_id IN (SELECT garment_id FROM purchases))
    QUALIFY row_number() OVER (PARTITION BY category ORDER BY garment_id) <= 300
), wearers AS (
    FROM body_types QUALIFY row_number() OVER (PARTITION BY category ORDER BY body_id) <= 100
)
SELECT category, method, 'bodies' AS kind, body_id AS id, body_type, NULL AS name, embedding
FROM body_embeddings JOIN wearers USING (category, body_id)
UNION ALL
SELECT worn.category, method, 'garments', garment_id, body_type, left(name, 60), embedding
FROM worn JOIN garment_embeddings USING (garment_id) JOIN garments USING (garment_id)
ORDER BY category, method, id
