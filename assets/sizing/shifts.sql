-- Each corrected garment's shift, and the width of its sizes in build. Sizes at the ends are wider than the rest.
SELECT garment_id, any_value(shift_cm) AS shift_cm, any_value(shift_sd_cm) AS shift_sd_cm, median(edges[8] - edges[4]) AS step_cm
FROM corrected
WHERE is_sold AND NOT isnan(shift_sd_cm)
GROUP BY garment_id
