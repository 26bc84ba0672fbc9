-- The people who state a measurement and have no usable picture.
FROM people
ANTI JOIN pictured USING (body_id)
WHERE coalesce(height_cm, bust_cm, waist_cm, navel_cm, hips_cm, weight_kg) IS NOT NULL
ORDER BY body_id
