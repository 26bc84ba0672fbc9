CREATE VIEW body_coverage AS
SELECT
    category, covered.population_id, covered.body_id,
    coalesce(drawn.height_cm, customer.height_cm) AS height_cm, coalesce(drawn.bust_cm, customer.bust_cm - shift_cm) AS bust_cm,
    coalesce(drawn.waist_cm, customer.waist_cm - shift_cm) AS waist_cm, coalesce(drawn.hips_cm, customer.hips_cm - shift_cm) AS hips_cm,
    coalesce(drawn.ffit_shape, known.ffit_shape) AS ffit_shape, in_range, garments, in_her_size, unavailable
FROM dressform_size_coverage AS covered
LEFT JOIN dressform_population AS drawn ON drawn.population_id = covered.population_id
LEFT JOIN dressform_size_profiles AS customer ON customer.body_id = covered.body_id
LEFT JOIN dressform_bodies AS known ON known.body_id = covered.body_id;
COMMENT ON VIEW body_coverage IS 'One row for each body and category: how much of what is on offer comes in her size. The bodies are a sample of 2,000 customers if there are 200 or more, and else the synthetic population. Beyond two million pairs in a category, the counts are scaled up from a sample of garments.';
COMMENT ON COLUMN body_coverage.category IS 'The garment category.';
COMMENT ON COLUMN body_coverage.population_id IS 'The synthetic body, in population; NULL for a customer.';
COMMENT ON COLUMN body_coverage.body_id IS 'The customer; NULL for a synthetic body.';
COMMENT ON COLUMN body_coverage.height_cm IS 'Her height (cm).';
COMMENT ON COLUMN body_coverage.bust_cm IS 'Her bust (cm).';
COMMENT ON COLUMN body_coverage.waist_cm IS 'Her waist (cm).';
COMMENT ON COLUMN body_coverage.hips_cm IS 'Her hips (cm).';
COMMENT ON COLUMN body_coverage.ffit_shape IS 'Her proportions, by the FFIT rules; NULL if her girths are only estimated.';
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
COMMENT ON COLUMN underserved_bodies.population_share IS 'Their share of the bodies in body_coverage.';
COMMENT ON COLUMN underserved_bodies.share_in_her_size IS 'The share of garments known to be available in her size, on average.';
COMMENT ON COLUMN underserved_bodies.share_unavailable IS 'The share known to be sold out or not made in her size.';
COMMENT ON COLUMN underserved_bodies.share_unlike_any_model IS 'The share of these bodies that are far from every model.';
