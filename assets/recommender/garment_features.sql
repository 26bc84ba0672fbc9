-- What the recommenders may know of each garment. Stock and price are left out, so that neither retrains.
WITH cells AS (
    SELECT garment_id, dimension, coalesce(size_rank, 12) - 12 AS above, (min_cm + max_cm) / 2 AS cm, size
    FROM garment_sizes
    WHERE basis = 'garment'
),
nearest AS (
    -- Each dimension in the size nearest to 12, with girths graded to 12 at the usual 2.5 cm a rank.
    SELECT garment_id, dimension,
        first(cm - if(dimension IN ('bust', 'waist', 'hips'), 2.5 * above, 0) ORDER BY abs(above), size) AS cm
    FROM cells
    GROUP BY ALL
),
cuts AS (
    PIVOT nearest ON dimension IN ('bust', 'waist', 'hips', 'length', 'sleeve', 'waist_to_hem') USING first(cm)
),
listings AS (
    SELECT garment_id, string_agg(word, ' ' ORDER BY word) AS listed
    FROM (
        SELECT garment_id, 'size:' || regexp_replace(upper(size), '\W', '', 'g') AS word FROM garment_sizes
        UNION
        SELECT garment_id, 'has:' || dimension FROM garment_sizes
    )
    GROUP BY ALL
)
SELECT
    garment_id, category, source, style_id, product_id,
    concat_ws('/', source, lower(garments.brand)) AS brand,
    coalesce(description, '') AS text,
    coalesce(garments.name, '') AS title,
    concat_ws(' ', garments.brand, garments.name) AS name,
    coalesce(colour, '') AS colour,
    concat_ws(' ', 'chart', listed) AS listed,
    [bust, waist, hips, length, sleeve, waist_to_hem, waist - bust, hips - bust, hips - waist] AS cut
FROM garments
LEFT JOIN cuts USING (garment_id)
LEFT JOIN listings USING (garment_id)
WHERE coalesce(audience, 'women') NOT IN ('men', 'children')
ORDER BY garment_id
