-- The body that a macro is asked about: a shopper's, from whatever she gave, or a stored person's.
-- Both macros give exactly one row. If `refusal` is set, its measurements are NULL.
-- `most_useful` needs facts_tried := 6, which costs time.

CREATE MACRO dressform_given_body(height, bust, waist, hips, weight, bra, usual_size, shape, girth_sd, facts_tried := 0) AS TABLE
WITH supplied AS MATERIALIZED (
    SELECT height::DOUBLE AS tall, [bust::DOUBLE, waist::DOUBLE, hips::DOUBLE] AS stated,
        nullif(trim(usual_size::VARCHAR), '') AS usual_text,
        -- 'Size us-8 petite' becomes 'US8', and 'S-M' becomes 'S/M'.
        regexp_replace(regexp_replace(upper(usual_text), 'SIZE|PETITE|REGULAR|TALL|[^A-Z0-9/-]', '', 'g'), '([0-9SML])-([0-9XSML])', '\1/\2') AS usual_key,
        (
            SELECT [standard.bust_cm, standard.waist_cm, standard.hips_cm]
            FROM dressform_standard_sizes AS standard
            WHERE standard.spelling IN (replace(usual_key, '-', ''), regexp_replace(usual_key, '[-/]', '', 'g'))
            ORDER BY standard.spelling LIMIT 1
        ) AS usual_cm
),
checked AS (
    SELECT estimated.* EXCLUDE (refusal), coalesce(
        dressform_bad_body(tall, stated[1], stated[2], stated[3]),
        CASE WHEN usual_text IS NOT NULL AND usual_cm IS NULL THEN
            printf('usual_size ''%s'' is not a size with its system, such as US 8, UK 12, EU 38, IT 42, W28, M or 2X.', usual_text)
        END,
        estimated.refusal
    ) AS reason
    FROM supplied, dressform_shopper(height, bust, waist, hips, weight, bra, shape, girth_sd, (SELECT usual_cm FROM supplied), additions := facts_tried) AS estimated
)
SELECT NULL::VARCHAR AS body_id, CASE WHEN reason IS NULL THEN height_cm END AS height_cm,
    CASE WHEN reason IS NULL THEN least(greatest(bust_cm, 60), 200) END AS bust_cm,
    CASE WHEN reason IS NULL THEN least(greatest(waist_cm, 45), 200) END AS waist_cm,
    CASE WHEN reason IS NULL THEN least(greatest(hips_cm, 60), 210) END AS hips_cm,
    0.0::DOUBLE AS shift_cm, NULL::DOUBLE[] AS pictured_betas, weight_kg, cup_inches, covariance, 1.0::DOUBLE AS variance_left, most_useful, reason AS refusal
FROM checked;
COMMENT ON MACRO TABLE dressform_given_body IS 'Internal: one row with a shopper''s likeliest girths and their covariance, or why she is refused.';

CREATE MACRO dressform_stored_body(wanted_id) AS TABLE
SELECT known.body_id, profile.height_cm, profile.bust_cm, profile.waist_cm, profile.hips_cm, profile.shift_cm,
    known.cup_inches, CASE WHEN known.photo_count > 0 THEN known.betas END AS pictured_betas,
    coalesce(known.girth_covariance, list_resize([]::DOUBLE[], 9, profile.variance)) AS covariance, profile.variance_left,
    CASE
        WHEN known.body_id IS NULL THEN printf('Nobody has the id ''%s''. See bodies.body_id.', coalesce(asked, 'NULL'))
        WHEN profile.body_id IS NULL THEN
            printf('Nothing shows the size of ''%s'': she has no girth, weight, bra or usual size, and took no size that can be read.', asked)
    END AS refusal
FROM (SELECT wanted_id::VARCHAR AS asked)
LEFT JOIN dressform_bodies AS known ON known.body_id = asked
LEFT JOIN dressform_size_profiles AS profile ON profile.body_id = asked;
COMMENT ON MACRO TABLE dressform_stored_body IS 'Internal: one row with a stored person''s girths as she dresses, or why she cannot be given a size.';

CREATE MACRO dressform_vector(body, wanted, betas) AS TABLE
WITH her AS MATERIALIZED (SELECT body AS one)
FROM dressform_body(
    (SELECT one['height_cm'] FROM her), (SELECT one['bust_cm'] - one['shift_cm'] FROM her),
    (SELECT one['waist_cm'] - one['shift_cm'] FROM her), (SELECT one['hips_cm'] - one['shift_cm'] FROM her),
    wanted, coalesce(betas::DOUBLE[], (SELECT one['pictured_betas'] FROM her)), cup_inches := (SELECT one['cup_inches'] FROM her)
);
COMMENT ON MACRO TABLE dressform_vector IS 'Internal: dressform_body for a row of either macro above, passed as a struct.';

CREATE MACRO body_estimate(height, bust, waist, hips, weight := NULL, bra := NULL, usual_size := NULL, shape := NULL, girth_sd := NULL) AS TABLE
WITH her AS MATERIALIZED (FROM dressform_given_body(height, bust, waist, hips, weight, bra, usual_size, shape, girth_sd, facts_tried := 6))
SELECT * EXCLUDE (refused)
FROM (
    SELECT height_cm, bust_cm, waist_cm, hips_cm,
        sqrt(covariance[1]) AS bust_sd_cm, sqrt(covariance[5]) AS waist_sd_cm, sqrt(covariance[9]) AS hips_sd_cm, most_useful
    FROM her WHERE refusal IS NULL
    UNION ALL BY NAME
    FROM dressform_refuse((SELECT refusal FROM her))
);
COMMENT ON MACRO TABLE body_estimate IS
    'Gives height_cm, bust_cm, waist_cm, hips_cm, their standard deviations, and most_useful, the one more fact that would help most. It needs a height in cm, and any of: bust, waist and hips in cm (NULL if unknown), weight := in kg, bra := such as ''34C'', usual_size := such as ''US 8'', and shape := such as ''pear''. If the girths are estimates, as from a photo, girth_sd := gives their three standard deviations in cm.';
