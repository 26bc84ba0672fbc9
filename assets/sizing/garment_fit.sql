-- How each purchased garment runs. Its colourways share their purchases.
WITH served AS (
    SELECT garments.* FROM garments JOIN sources USING (source)
    WHERE role = 'serve' AND coalesce(audience, 'women') NOT IN ('men', 'children')
),
bought AS (
    SELECT style_id, body_id,
        coalesce(return_reason = 'too_small' OR (fit = 'small' AND return_reason IS DISTINCT FROM 'too_large'), false) AS is_small,
        coalesce(return_reason = 'too_large' OR (fit = 'large' AND NOT is_small), false) AS is_large
    FROM purchases JOIN served USING (garment_id)
),
styles AS (
    SELECT style_id, count(*) AS purchases, avg(is_small::INTEGER) AS share_small, avg(is_large::INTEGER) AS share_large
    FROM bought GROUP BY style_id
),
-- Each customer is in the lowest, middle or highest third by height, by size, and by bust against hips.
thirds AS (
    SELECT body_id, unnest([
        ['shorter', NULL, 'taller'][ntile(3) OVER (ORDER BY height_cm, body_id)],
        ['smaller', NULL, 'larger'][ntile(3) OVER (ORDER BY list_sum(girths_cm), body_id)],
        ['fuller hips', NULL, 'fuller bust'][ntile(3) OVER (ORDER BY round(girths_cm[1] - girths_cm[3], 1), body_id)]
    ]) AS bodies
    FROM bodies SEMI JOIN bought USING (body_id)
    WHERE height_cm IS NOT NULL AND girths_cm IS NOT NULL
),
-- z compares a third's share of misfits with that of the style's other buyers. Six thirds are tried for each style,
-- so 2.4 is what chance exceeds in about one style of twenty.
worst AS (
    SELECT style_id, bodies AS fits_worst, avg((is_small OR is_large)::INTEGER) AS worst_share,
        share_small + share_large AS usual,
        (worst_share - usual) / nullif(sqrt(greatest(usual * (1 - usual) * (1 / count(*) - 1 / purchases), 0)), 0) AS z
    FROM bought JOIN thirds USING (body_id) JOIN styles USING (style_id)
    WHERE bodies IS NOT NULL
    GROUP BY style_id, bodies, purchases, usual
    HAVING count(*) >= 5
    QUALIFY z >= 2.4 AND row_number() OVER (PARTITION BY style_id ORDER BY z DESC NULLS LAST, bodies) = 1
),
centred AS (
    SELECT *, round(shift_cm - avg(shift_cm) OVER (PARTITION BY source), 3) AS runs_cm
    FROM served JOIN styles USING (style_id) LEFT JOIN shifts USING (garment_id) LEFT JOIN worst USING (style_id)
)
SELECT garment_id, category, name, brand, purchases, runs_cm,
    runs_cm - 1.96 * shift_sd_cm AS low_cm, runs_cm + 1.96 * shift_sd_cm AS high_cm,
    runs_cm / nullif(step_cm, 0) AS runs_sizes, share_small, share_large, fits_worst, worst_share
FROM centred
