-- Garments on sale that clearly run small or large: by half a size or more, with an interval that
-- excludes zero. Those that affect the most purchases come first, in one colourway of each style.
WITH clear AS (
    SELECT left(coalesce(fit.name, source_key), 80) AS name, fit.category, purchases, runs_cm, low_cm, high_cm, runs_sizes,
        share_small, share_large, fits_worst, runs_cm < 0 AS runs_small
    FROM garment_fit AS fit JOIN garments USING (garment_id)
    WHERE active AND abs(runs_sizes) >= 0.5 AND low_cm * high_cm > 0
    QUALIFY row_number() OVER (PARTITION BY style_id ORDER BY garment_id) = 1
)
SELECT *, count(*) OVER (PARTITION BY runs_small) AS alike
FROM clear
QUALIFY row_number() OVER (PARTITION BY runs_small ORDER BY purchases * abs(runs_sizes) DESC, name) <= 8
ORDER BY runs_small DESC, purchases * abs(runs_sizes) DESC, name
