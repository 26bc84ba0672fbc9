-- Today's macros for the command line, in terms of those of a release that version 0.1.0 published.
-- That release needs all three girths, and knows no confidence or SKU.
CREATE TEMP MACRO dressform_needs_run(is_needed, answer) AS CASE
    WHEN is_needed THEN error('Version 0.1.0 published this warehouse, so it takes only a height and three girths. Run `dressform run` first.')
    ELSE answer
END;

CREATE TEMP MACRO dressform_given_body(height, bust, waist, hips, weight, bra, usual_size, shape, girth_sd) AS TABLE
SELECT height::DOUBLE AS height_cm, bust::DOUBLE AS bust_cm, waist::DOUBLE AS waist_cm, hips::DOUBLE AS hips_cm;

CREATE TEMP MACRO dressform_vector(body, wanted, betas) AS TABLE
FROM dressform_body(body['height_cm'], body['bust_cm'], body['waist_cm'], body['hips_cm'], wanted, betas);

CREATE TEMP MACRO body_estimate(height, bust, waist, hips, weight, bra, usual_size, shape, girth_sd) AS TABLE
SELECT *, (girth_sd::DOUBLE[])[1] AS bust_sd_cm, (girth_sd::DOUBLE[])[2] AS waist_sd_cm, (girth_sd::DOUBLE[])[3] AS hips_sd_cm,
    dressform_needs_run(bust_cm + waist_cm + hips_cm IS NULL, NULL) AS most_useful
FROM dressform_given_body(height, bust, waist, hips, NULL, NULL, NULL, NULL, NULL);

CREATE TEMP MACRO recommend(height, bust, waist, hips, category, top, source, betas, weight, bra, usual_size, shape, girth_sd) AS TABLE
SELECT *, NULL AS confidence, NULL AS sku, NULL AS alternative, NULL AS basis,
    CASE WHEN regexp_matches(warning, '^(Size .* is sold out|It is not made)') THEN false WHEN size IS NOT NULL THEN true END AS available
FROM warehouse.recommend(height, bust, waist, hips, category, top := top, source := source, betas := betas);

CREATE TEMP MACRO garment_scores(height, bust, waist, hips, category, betas, weight, bra, usual_size, shape, girth_sd) AS TABLE
FROM warehouse.garment_scores(height, bust, waist, hips, category, betas := betas);

CREATE TEMP MACRO explain_body(height, bust, waist, hips, category, betas, shown, weight, bra, usual_size, shape, girth_sd) AS TABLE
FROM warehouse.explain_body(height, bust, waist, hips, category, betas := betas);

CREATE TEMP MACRO shape_type_of(height, bust, waist, hips, weight, bra, usual_size, shape) AS TABLE
FROM warehouse.shape_type_of(height, dressform_needs_run(bra IS NOT NULL OR bust + waist + hips IS NULL, bust), waist, hips, weight := weight);

CREATE TEMP MACRO styles_for(height, bust, waist, hips, weight, bra, usual_size, shape, category, top) AS TABLE
FROM warehouse.styles_for(height, bust, waist, hips, category := category, top := top, weight := weight);
