-- The sizes that each garment is known to come in: its chart's, and any beyond those in which its style was worn.
WITH charted AS (
    SELECT
        garment_id, size, min(size_rank) AS rank,
        bool_or(in_stock) AS in_stock,
        coalesce(bool_or(basis = 'body' AND dimension IN ('bust', 'waist', 'hips')), false) AS of_body,
        -- Where a chart gives both, the body's girth is the one to go by.
        [
            first((min_cm + max_cm) / 2 ORDER BY basis) FILTER (dimension = 'bust'),
            first((min_cm + max_cm) / 2 ORDER BY basis) FILTER (dimension = 'waist'),
            first((min_cm + max_cm) / 2 ORDER BY basis) FILTER (dimension = 'hips')
        ] AS girths,
        count(*) OVER (PARTITION BY garment_id) AS listed
    FROM garment_sizes SEMI JOIN garments USING (garment_id)
    GROUP BY garment_id, size
),
spans AS (
    SELECT garment_id, min(rank) AS low, max(rank) AS high FROM charted GROUP BY ALL
),
worn AS (
    SELECT DISTINCT colourway.garment_id, wears.size, wears.size_rank AS rank, [NULL, NULL, NULL]::DOUBLE[] AS girths
    FROM wears
    JOIN garments USING (garment_id)
    JOIN garments AS colourway USING (style_id)
    LEFT JOIN spans ON spans.garment_id = colourway.garment_id
    WHERE wears.size_rank IS NOT NULL AND (spans.garment_id IS NULL OR wears.size_rank NOT BETWEEN low AND high)
),
sizes AS (
    FROM (FROM charted WHERE rank IS NOT NULL OR listed = 1 UNION ALL BY NAME FROM worn)
    QUALIFY row_number() OVER (
        PARTITION BY garment_id, rank ORDER BY in_stock DESC NULLS LAST, of_body DESC, length(size), size
    ) = 1
)
SELECT
    garment_id, size, rank, girths, in_stock,
    coalesce(of_body, false) AS of_body,
    -- A chart of one size is a sample's, and one that a wear goes beyond is cut short.
    count(listed) OVER garment = count(*) OVER garment AND count(*) OVER garment > 1 AS whole
FROM sizes
WINDOW garment AS (PARTITION BY garment_id)
ORDER BY garment_id, rank
