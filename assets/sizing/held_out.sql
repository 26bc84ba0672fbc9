-- Each held-out wear or purchase, beside the size that is advised for her. Sizes are compared by their place
-- among the garment's served sizes; `steps_off` is NULL where there is no advice, or her size is not among them.
-- `is_right` also accepts a variant that was merged into the advised size, such as another length of an own code.
WITH placed AS (
    SELECT served.*, names.name,
        row_number() OVER (PARTITION BY garment_id, height_from ORDER BY bust_to, waist_to, hips_to, build_to) AS place
    FROM served SEMI JOIN tested USING (garment_id) LEFT JOIN names USING (size)
),
her AS (
    SELECT row_number() OVER (ORDER BY body_id, garment_id, size) AS number, *
    FROM tested JOIN names USING (size) JOIN profiles USING (body_id) LEFT JOIN merged USING (garment_id, name)
)
SELECT her.body_id, her.garment_id, her.scenario, garments.source, garments.category, her.size AS taken, advised.size AS advised, her.sizes_taken,
    coalesce(advised.name = her.name, false) AS is_exact,
    coalesce(advised.name = coalesce(main_name, her.name), false) AS is_right,
    advised.place - own.place AS steps_off,
    advised.garment_id IS NOT NULL AS has_advice,
    EXISTS (FROM placed WHERE placed.garment_id = her.garment_id AND placed.name = her.name) AS is_listed,
    dressform_confidence(
        dressform_chance_smaller(advised, her), dressform_chance_larger(advised, her), advised.reliability
    ) AS confidence,
    advised.width_cm, advised.sparsity
FROM her
JOIN garments USING (garment_id)
LEFT JOIN placed AS advised ON advised.garment_id = her.garment_id AND dressform_is_her_size(advised, her)
LEFT JOIN placed AS own ON own.garment_id = her.garment_id AND own.name = coalesce(main_name, her.name) AND own.height_from = advised.height_from
ORDER BY number
