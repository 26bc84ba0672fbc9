-- The paper's section 7: a photo represents a type if its posterior is high, and well above every other type's.
WITH ranked AS (
    SELECT *, list_sort(posteriors, 'DESC', 'NULLS LAST') AS best FROM outfit_styles
),
chosen AS (
    SELECT
        category, list_position(posteriors, best[1]) AS shape_type, image_id, body_id, style_cluster,
        best[1] AS posterior, best[1] - best[2] AS lead
    FROM ranked
    WHERE best[1] > $min_posterior AND best[1] - best[2] > $min_lead
)
SELECT *, row_number() OVER (PARTITION BY category, shape_type ORDER BY posterior DESC, image_id) AS rank
FROM chosen
