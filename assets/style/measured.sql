-- The bodies whose proportions are known, without a shop's customers, who are not on the style map.
-- A missing girth is taken from the fitted mesh only if the fit used photos or the other two girths.
-- With less, the fit gives the population's average and not her shape.
SELECT
    body_id,
    height_cm,
    coalesce(bust_cm, fitted_bust_cm) AS bust_cm,
    coalesce(waist_cm, fitted_waist_cm) AS waist_cm,
    coalesce(hips_cm, fitted_hips_cm) AS hips_cm,
    weight_kg,
    bra_band,
    cup,
    (md5_number(cup) % 1000000007)::DOUBLE AS cup_code,
    stated_shape,
    ffit_shape
FROM bodies
WHERE is_customer IS NOT TRUE AND (photo_count > 0 OR list_count([bust_cm, waist_cm, hips_cm]) >= 2)
    AND coalesce(bust_cm, fitted_bust_cm) + coalesce(waist_cm, fitted_waist_cm)
        + coalesce(hips_cm, fitted_hips_cm) IS NOT NULL
ORDER BY body_id
