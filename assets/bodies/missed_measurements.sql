-- The people whose fitted body misses a length that it was meant to meet by over a centimetre.
SELECT body_id
FROM bodies
WHERE shape_from <> 'photos' AND 1 < greatest(
    abs(fitted_height_cm - height_cm),
    abs(fitted_bust_cm - bust_cm),
    abs(fitted_waist_cm - waist_cm),
    abs(fitted_navel_cm - navel_cm),
    abs(fitted_hips_cm - hips_cm)
)
ORDER BY body_id
