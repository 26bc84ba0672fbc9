-- Compares the people who model garments with the shop's customers, or with the synthetic population if it has
-- too few. With no wears, every body is compared with the population.
WITH against AS (
    SELECT EXISTS (FROM wears) AND EXISTS (FROM size_coverage WHERE body_id IS NOT NULL) AS customers
), compared AS MATERIALIZED (
    SELECT body_id, fitted_height_cm AS height, fitted_bust_cm AS bust, fitted_waist_cm AS waist,
        fitted_hips_cm AS hips, ffit_shape, body_id IN (SELECT body_id FROM wears) AS models
    FROM bodies
    WHERE shape_from IS NOT NULL
    QUALIFY models = bool_or(models) OVER ()
), drawn AS MATERIALIZED (
    SELECT height_cm AS height, bust_cm AS bust, waist_cm AS waist, hips_cm AS hips, ffit_shape
    FROM (FROM population, against WHERE NOT customers ORDER BY population_id LIMIT 2000)
    UNION ALL
    SELECT fitted_height_cm, fitted_bust_cm, fitted_waist_cm, fitted_hips_cm, ffit_shape
    FROM bodies SEMI JOIN size_coverage USING (body_id), against
    WHERE customers AND shape_from IS NOT NULL
), weighted AS MATERIALIZED (
    SELECT *, 1 / count(*) OVER (PARTITION BY ours) AS share
    FROM (SELECT *, true AS ours FROM compared UNION ALL BY NAME SELECT *, false AS ours FROM drawn)
), lengths AS MATERIALIZED (
    SELECT * FROM weighted UNPIVOT (cm FOR measure IN (height, bust, waist, hips))
), ranges AS (
    SELECT measure, min(cm) AS low, max(cm) AS high FROM lengths WHERE ours GROUP BY ALL
), bins AS (
    SELECT measure, 4 * floor(cm / 4) AS cm,
        coalesce(sum(share) FILTER (ours), 0) AS ours,
        coalesce(sum(share) FILTER (NOT ours), 0) AS population,
        coalesce(sum(share) FILTER (NOT ours AND lengths.cm < low), 0) AS below,
        coalesce(sum(share) FILTER (NOT ours AND lengths.cm > high), 0) AS above
    FROM lengths JOIN ranges USING (measure)
    GROUP BY measure, 4 * floor(lengths.cm / 4)
), shapes AS (
    SELECT ffit_shape AS name,
        coalesce(sum(share) FILTER (ours), 0) AS ours, coalesce(sum(share) FILTER (NOT ours), 0) AS population
    FROM weighted WHERE ffit_shape IS NOT NULL GROUP BY ALL
), near AS (
    SELECT count(*) AS matched
    FROM drawn SEMI JOIN (FROM compared ORDER BY body_id LIMIT 5000) AS one
    ON greatest(
        abs(drawn.height - one.height), abs(drawn.bust - one.bust),
        abs(drawn.waist - one.waist), abs(drawn.hips - one.hips)
    ) <= 5
)
SELECT *, matched / population AS near
FROM (SELECT count(*) AS bodies, bool_or(models) AS models FROM compared),
    (SELECT count(*) AS population FROM drawn),
    (SELECT list(bins ORDER BY cm) AS bins FROM bins),
    (SELECT list(shapes ORDER BY population DESC, name) AS shapes FROM shapes),
    near, against
WHERE bodies > 0 AND population > 0
