-- Each rental of a known dress by a test customer who gave her height, weight and bra size.
WITH rentals AS (
    SELECT person, garment_id, asked.size, fit, (fit = 'fit' AND rating >= 4) IS TRUE AS liked,
        2.54::DOUBLE * height_in AS height, 0.45359237::DOUBLE * weight_lb AS weight, bra
    FROM asked JOIN garments ON source_key = asked.garment
    WHERE garments.category = 'dress' AND height_in IS NOT NULL AND weight_lb IS NOT NULL AND bra IS NOT NULL
),
bodies AS MATERIALIZED (
    SELECT stated.*, her.height_cm, her.bust_cm, her.waist_cm, her.hips_cm, her.cup_inches
    FROM (SELECT DISTINCT height AS stated_height, weight AS stated_weight, bra AS stated_bra FROM rentals) AS stated,
        dressform_given_body(stated_height, NULL, NULL, NULL, stated_weight, stated_bra, NULL, NULL, NULL) AS her
    WHERE her.refusal IS NULL
),
vectors AS MATERIALIZED (
    SELECT her.*, model.embedding
    FROM bodies AS her,
        dressform_body(her.height_cm, her.bust_cm, her.waist_cm, her.hips_cm, 'dress', NULL, cup_inches := her.cup_inches) AS model
)
SELECT rentals.*, [height_cm, bust_cm, waist_cm, hips_cm] AS measurements, cup_inches,
    vectors.embedding AS body, served_garments.embedding AS garment, small_weights, large_weights
FROM rentals
JOIN vectors ON (height, weight, bra) = (stated_height, stated_weight, stated_bra)
JOIN served_garments USING (garment_id)
JOIN served_fit_chances USING (garment_id)
ORDER BY person, garment_id
