-- The bodies whose proportions are known: from photos, girths, weight, bra size or usual size.
SELECT
    body_id,
    [coalesce(height_cm, fitted_height_cm)] || girths_cm AS measurements,
    cup_inches,
    betas,
    body_model,
    coalesce(photo_count, 0) > 0 AS photographed,
    is_customer IS TRUE AND body_id NOT IN (SELECT body_id FROM wears) AS customer
FROM bodies
WHERE betas IS NOT NULL AND girths_cm IS NOT NULL
ORDER BY body_id
