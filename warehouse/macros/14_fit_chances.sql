-- models/recommender/customers/fit_chances.py learns the weights, and computes the same terms and chances.

CREATE MACRO dressform_scaled(measurement, typical, scale) AS least(greatest((measurement - typical) / scale, -3), 3);
COMMENT ON MACRO dressform_scaled IS 'Internal: a measurement in units from the typical one, clipped to three either way.';

CREATE MACRO fit_chances(
    height, bust, waist, hips, category, source := NULL,
    weight := NULL, bra := NULL, usual_size := NULL, shape := NULL, girth_sd := NULL
) AS TABLE
WITH her AS MATERIALIZED (FROM dressform_given_body(height, bust, waist, hips, weight, bra, usual_size, shape, girth_sd)),
request AS (SELECT source::VARCHAR AS shop, category::VARCHAR AS wanted),
scaled AS (
    SELECT dressform_scaled(height_cm, 165, 8) AS tall, dressform_scaled(bust_cm, 92, 10) AS b,
        dressform_scaled(waist_cm, 74, 10) AS w, dressform_scaled(hips_cm, 100, 10) AS h,
        dressform_scaled(dressform_cup_excess(bust_cm, cup_inches), 0, 2) AS full_cup
    FROM her
),
body AS MATERIALIZED (SELECT [1, tall, b, w, h, full_cup, tall ** 2 / 2, ((b + w + h) / 3) ** 2 / 2]::DOUBLE[] AS terms FROM scaled),
odds AS (
    SELECT served.garment_id, served.reviews,
        exp(list_dot_product(small_weights, terms)) AS small, exp(list_dot_product(large_weights, terms)) AS large
    FROM dressform_served_fit_chances AS served, body
    WHERE served.category = (SELECT wanted FROM request) AND served.garment_id IN (
        SELECT sold.garment_id FROM dressform_womenswear() AS sold WHERE coalesce(sold.source = (SELECT shop FROM request), sold.is_served)
    )
)
SELECT * EXCLUDE (refused)
FROM (
    SELECT garment_id, small / (small + 1 + large) AS runs_small, 1 / (small + 1 + large) AS true_to_size,
        large / (small + 1 + large) AS runs_large, reviews
    FROM odds
    UNION ALL BY NAME
    FROM dressform_refuse(coalesce(
        (SELECT refusal FROM her),
        dressform_bad_request((SELECT wanted FROM request), (SELECT shop FROM request), NULL),
        (
            SELECT 'Too few customers have said how garments fit. Add purchases with a fit of small, fit or large.'
            FROM dressform_served_fit_chances HAVING count(*) = 0
        )
    ))
);
COMMENT ON MACRO TABLE fit_chances IS
    'Gives garment_id, runs_small, true_to_size, runs_large, reviews: the chance that a body will say each of these of a garment. The body is as in body_estimate. A garment with no reviews gets its brand''s chances. Garments are of served sources, unless source := names one.';
