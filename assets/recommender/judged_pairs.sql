-- The agreed pairs of one category's garments, with the features of the body that each is about.
WITH pairs AS (
    SELECT
        coalesce(body_id, item) AS subject, better_id, worse_id,
        if(from_study, 'study', 'judged') AS scenario,
        if(from_study, form, NULL) AS subset,
        coalesce(features, list_resize(try_cast(string_split(item, '/') AS DOUBLE[]), $width, 0)) AS features,
        body_id IS NOT NULL OR regexp_full_match(item, '\d{2,3}(/\d{2,3}){3}') AS is_named
    FROM verdicts LEFT JOIN body_features USING (body_id)
    WHERE better_id IN (SELECT garment_id FROM garments) AND worse_id IN (SELECT garment_id FROM garments)
        AND (body_id IS NULL OR features IS NOT NULL)
)
SELECT subject AS body_id, * EXCLUDE (subject, is_named) FROM pairs WHERE is_named ORDER BY ALL
