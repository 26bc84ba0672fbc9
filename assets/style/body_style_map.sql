-- One row for every pair of a style cluster and a shape type in a category, including pairs with no photo.
WITH types AS (
    SELECT category, shape_type, count(*) AS type_photos FROM styles GROUP BY ALL
),
pairs AS (
    SELECT
        category,
        style_cluster,
        types.shape_type,
        count(*) FILTER (styles.shape_type = types.shape_type) AS photos,
        photos / any_value(type_photos) AS share,
        -- Summed as decimals, so that the order in which threads finish cannot change the last digit.
        avg(posteriors[types.shape_type]::DECIMAL(18, 12)) AS probability,
        any_value(image_id) FILTER (is_exemplar) AS exemplar_image_id
    FROM styles JOIN types USING (category)
    GROUP BY category, style_cluster, types.shape_type
)
SELECT *, round(share / avg(share) OVER (PARTITION BY category, style_cluster), 9) AS lift
FROM pairs
ORDER BY category, style_cluster, shape_type
