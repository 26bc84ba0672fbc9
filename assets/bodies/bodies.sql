-- Everybody, with her fitted body if she has one. A height only scales the photos, and gives no shape.
WITH fitted AS (
    SELECT from_girths.*, photo_count, photos_contradict FROM from_girths LEFT JOIN from_pictures USING (body_id)
    UNION ALL BY NAME
    FROM from_pictures ANTI JOIN from_girths USING (body_id)
)
SELECT people.*, fitted.* EXCLUDE (body_id, photo_count, ffit_shape),
    coalesce(photo_count, 0) AS photo_count,
    CASE WHEN has_size THEN [girths.bust, girths.waist, girths.hips] END AS girths_cm,
    CASE WHEN has_size THEN covariance END AS girth_covariance,
    cup_inches,
    CASE WHEN greatest(fitted_bust_sd_cm, fitted_waist_sd_cm, fitted_hips_sd_cm) <= $ffit_sd THEN ffit_shape END AS ffit_shape,
    CASE
        WHEN betas IS NULL THEN NULL
        WHEN photo_count IS NULL THEN 'measurements'
        WHEN $method = 'joint' AND coalesce(bust_cm, waist_cm, navel_cm, hips_cm, weight_kg, bra_band, len(usual_size)) IS NOT NULL THEN 'both'
        ELSE 'photos'
    END AS shape_from
FROM people
LEFT JOIN fitted USING (body_id)
LEFT JOIN girths USING (body_id)
