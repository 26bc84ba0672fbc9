-- The edges of served_sizes at which an offered garment's tier changes. models/sizing/availability.py describes them.
-- Between two sizes that are both in stock, the steps cancel.
WITH ends AS (
    SELECT garment_id, height_from, height_to, per_bust, per_waist, per_hips, per_height, unnest([
        {'bust': bust_from, 'waist': waist_from, 'hips': hips_from, 'build': build_from, 'step': if(available, -1, 1)},
        {'bust': bust_to, 'waist': waist_to, 'hips': hips_to, 'build': build_to, 'step': if(available, 1, -1)}
    ], recursive := true)
    FROM served_sizes SEMI JOIN offered USING (garment_id)
)
SELECT * EXCLUDE (step), sum(step)::INTEGER AS step
FROM ends
GROUP BY ALL
HAVING sum(step) <> 0
ORDER BY garment_id
