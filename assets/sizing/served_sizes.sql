-- Each size's range of bodies. Where a garment's whole range is known, the bodies below it, above it and in any
-- gap get a row with no size, which says that theirs is not made.
WITH sizes AS (
    SELECT *, edges[1:4] AS lower, edges[5:8] AS upper,
        lag(upper) OVER one_run AS previous_upper, lead(lower) OVER one_run AS next_lower,
        if(previous_upper = lower, lag(size) OVER one_run, NULL) AS smaller,
        if(next_lower = upper, lead(size) OVER one_run, NULL) AS larger
    FROM corrected
    WHERE is_sold
    WINDOW one_run AS (PARTITION BY run ORDER BY row)
),
everything AS (
    SELECT garment_id, category, height_from, height_to, weights, lower, upper, size, sku, in_stock AS available, basis,
        smaller, larger, noise_cm, personal_cm, doubt, 1.0::DOUBLE AS reliability,
        -- The terms of models/sizing/calibration.py.
        upper[4] - lower[4] AS width_cm, if(is_complete, 0, (1 + times_taken) ** -0.5) AS sparsity
    FROM sizes
    UNION ALL BY NAME
    SELECT garment_id, category, height_from, height_to, weights, basis, false AS available,
        coalesce(previous_upper, [-999, -999, -999, -999]::DOUBLE[]) AS lower, sizes.lower AS upper
    FROM sizes WHERE is_complete AND previous_upper IS DISTINCT FROM sizes.lower
    UNION ALL BY NAME
    SELECT garment_id, category, height_from, height_to, weights, basis, false AS available,
        sizes.upper AS lower, [999, 999, 999, 999]::DOUBLE[] AS upper
    FROM sizes WHERE is_complete AND next_lower IS NULL
)
SELECT * EXCLUDE (lower, upper, weights),
    weights[1] AS per_bust, weights[2] AS per_waist, weights[3] AS per_hips, weights[4] AS per_height,
    lower[4] AS build_from, upper[4] AS build_to,
    lower[1] AS bust_from, upper[1] AS bust_to, lower[2] AS waist_from, upper[2] AS waist_to, lower[3] AS hips_from, upper[3] AS hips_to
FROM everything
WHERE lower <> upper
ORDER BY category, garment_id, height_from, lower
