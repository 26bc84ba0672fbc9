-- Everybody whose girths are known, or can be guessed from the sizes that fitted her, like a model of whom a
-- shop says only what she wears.
WITH guessed AS (
    SELECT body_id, median(coalesce((low + high) / 2, position)) AS position
    FROM taken
    JOIN systems USING (garment_id)
    JOIN labels ON labels.size = taken.size AND labels.size_system IS NOT DISTINCT FROM systems.size_system
    LEFT JOIN own_codes USING (scale, kind, rank)
    WHERE needs = 'this' AND kind <> 'one size'
    GROUP BY body_id
)
SELECT
    row_number() OVER (ORDER BY body_id) - 1 AS person, body_id,
    coalesce(height_cm, fitted_height_cm, $usual_height) AS height_cm,
    girths_cm IS NOT NULL AS is_measured,
    coalesce(girths_cm, [NULL, NULL, NULL]) AS girths_cm,
    coalesce(list_avg(girth_covariance), $guessed_sd ** 2) AS variance,
    guessed.position AS guessed_position
FROM bodies LEFT JOIN guessed USING (body_id)
WHERE is_measured OR guessed_position IS NOT NULL
ORDER BY person
