-- The attributes that most raise, and most lower, the scores of each known body but customers. explain_body() does the same.
-- `bodies` is materialized, or the optimiser may multiply another method's vectors, which have another length.
WITH bodies AS MATERIALIZED (
    SELECT body_id, category, embedding
    FROM body_embeddings JOIN served_models USING (category, method) JOIN body_features USING (body_id)
    WHERE NOT customer
),
weighed AS (
    SELECT body_id, category, attribute, list_dot_product(bodies.embedding, attributes.embedding) AS weight
    FROM bodies JOIN served_attributes AS attributes USING (category)
),
-- What one of her 20 best garments has is never said to suit her less.
recommended AS (
    SELECT DISTINCT body_id, category, attribute, true AS is_recommended
    FROM recommendations JOIN garment_attributes USING (category, garment_id)
    WHERE rank <= 20
),
strongest AS (
    SELECT body_id, category, weight > 0 AS suitable,
        max_by({'attribute': attribute, 'weight': weight}, abs(weight), $count) AS found
    FROM weighed LEFT JOIN recommended USING (body_id, category, attribute)
    WHERE weight > 0 OR weight < 0 AND is_recommended IS NULL
    GROUP BY ALL
)
SELECT body_id, category, suitable, generate_subscripts(found, 1) AS rank, unnest(found, recursive := true)
FROM strongest
