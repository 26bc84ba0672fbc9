-- A running total over the ends of the size ranges counts the garments in each size, without a join of every body to every garment.
CREATE VIEW body_coverage AS
WITH offered AS (
    SELECT garment_id, category
    FROM dressform_garments AS garment JOIN dressform_sources AS shop ON shop.source = garment.source
    WHERE active AND in_stock IS NOT FALSE AND role = 'serve'
),
edges AS (
    SELECT sizes.category, unnest([from_index, to_index]) AS edge, unnest([1, -1]) AS step, available
    FROM dressform_served_sizes AS sizes JOIN offered ON offered.garment_id = sizes.garment_id
),
running_totals AS (
    SELECT category, edge,
        sum(sum(step * available::INTEGER)) OVER so_far AS in_her_size,
        sum(sum(step * (NOT available)::INTEGER)) OVER so_far AS unavailable
    FROM edges
    GROUP BY category, edge
    WINDOW so_far AS (PARTITION BY category ORDER BY edge)
)
SELECT
    served.category, served.population_id, height_cm, bust_cm, waist_cm, hips_cm, ffit_shape, in_range,
    totals.garments,
    coalesce(in_her_size, 0)::BIGINT AS in_her_size,
    coalesce(unavailable, 0)::BIGINT AS unavailable
FROM dressform_served_population AS served
ASOF LEFT JOIN running_totals ON running_totals.category = served.category AND served.size_index >= running_totals.edge
JOIN dressform_population AS body ON body.population_id = served.population_id
JOIN (SELECT category, count(*) AS garments FROM offered GROUP BY category) AS totals ON totals.category = served.category;
COMMENT ON VIEW body_coverage IS 'One row for each synthetic body and category: how much of what is on offer comes in her size.';
COMMENT ON COLUMN body_coverage.category IS 'The garment category.';
COMMENT ON COLUMN body_coverage.population_id IS 'The body, in population.';
COMMENT ON COLUMN body_coverage.height_cm IS 'Her height (cm).';
COMMENT ON COLUMN body_coverage.bust_cm IS 'Her bust (cm).';
COMMENT ON COLUMN body_coverage.waist_cm IS 'Her waist (cm).';
COMMENT ON COLUMN body_coverage.hips_cm IS 'Her hips (cm).';
COMMENT ON COLUMN body_coverage.ffit_shape IS 'Her proportions, by the FFIT rules.';
COMMENT ON COLUMN body_coverage.in_range IS 'False if no model is near enough to her to recommend without a warning.';
COMMENT ON COLUMN body_coverage.garments IS 'Active garments in stock in the category.';
COMMENT ON COLUMN body_coverage.in_her_size IS 'Those known to be available in her size.';
COMMENT ON COLUMN body_coverage.unavailable IS 'Those known to be sold out or not made in her size. Of the rest, nothing is known.';

CREATE VIEW underserved_bodies AS
SELECT
    category, (10 * floor(hips_cm / 10))::INTEGER AS hips_from_cm, ffit_shape,
    count(*) / sum(count(*)) OVER (PARTITION BY category) AS population_share,
    avg(in_her_size / garments) AS share_in_her_size,
    avg(unavailable / garments) AS share_unavailable,
    avg((NOT in_range)::INTEGER) AS share_unlike_any_model
FROM body_coverage
GROUP BY category, hips_from_cm, ffit_shape
ORDER BY category, share_in_her_size, hips_from_cm, ffit_shape;
COMMENT ON VIEW underserved_bodies IS 'One row for each category, band of hips and shape, worst served first: the bodies that the catalogue fails.';
COMMENT ON COLUMN underserved_bodies.category IS 'The garment category.';
COMMENT ON COLUMN underserved_bodies.hips_from_cm IS 'The band of hips, 10 cm wide, starts here (cm).';
COMMENT ON COLUMN underserved_bodies.ffit_shape IS 'Their proportions, by the FFIT rules.';
COMMENT ON COLUMN underserved_bodies.population_share IS 'Their share of the synthetic population.';
COMMENT ON COLUMN underserved_bodies.share_in_her_size IS 'The share of garments known to be available in her size, on average.';
COMMENT ON COLUMN underserved_bodies.share_unavailable IS 'The share known to be sold out or not made in her size.';
COMMENT ON COLUMN underserved_bodies.share_unlike_any_model IS 'The share of these bodies that are far from every model.';
