-- Customers of whom more than a height is known, with their estimated girths.
SELECT height_cm, bust AS bust_cm, waist AS waist_cm, hips AS hips_cm, weight_kg, bra_band, cup_inches, stated_shape
FROM customers JOIN girths USING (body_id)
WHERE has_size
ORDER BY body_id
