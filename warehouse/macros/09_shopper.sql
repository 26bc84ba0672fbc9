-- A shopper's bust, waist and hips from whatever she knows, with their covariance.
-- The table shopper_model lists linear observations of her log girths. Those that apply are solved by weighted
-- least squares: with each one whitened to `slopes . ln girths = target + N(0, 1)`, the precision is the sum of
-- slopes slopes', and the mean is its inverse times the sum of slopes target.
-- A symmetric 3 x 3 matrix is six columns named by b, w and h, for bust, waist and hips.
-- With `additions := 0`, no fact is tried for `most_useful`, which saves most of the work for many people.

CREATE MACRO dressform_shopper(height, bust, waist, hips, weight, bra, shape, girth_sd, usual_girths, additions := 6) AS TABLE
WITH arguments AS (
    SELECT height::DOUBLE AS tall, [bust::DOUBLE, waist::DOUBLE, hips::DOUBLE] AS stated, weight::DOUBLE AS kg,
        nullif(upper(trim(bra::VARCHAR)), '') AS bra_text, nullif(trim(shape::VARCHAR), '') AS shape_text,
        girth_sd::DOUBLE[] AS stated_sd, usual_girths::DOUBLE[] AS usual
),
parsed AS (
    SELECT *,
        -- Matches '34C', 'UK 34 DD', '75b', 'FR 90C', '34DDD/E' and '34'.
        regexp_extract(
            bra_text, '^(US|UK|EU|FR|AU)? ?(\d{1,3}) ?-?(AA|DDD|DD|FF|GG|HH|JJ|[A-K])?(?:\+|/[A-K]+)?$',
            ['country', 'band', 'cup']
        ) AS bra_parts,
        try_cast(bra_parts['band'] AS INTEGER) - CASE WHEN bra_parts['country'] = 'FR' THEN 15 ELSE 0 END AS band_label,
        CASE
            WHEN band_label BETWEEN 60 AND 125 AND band_label % 5 = 0 THEN 28 + (band_label - 60) * 2 / 5
            WHEN band_label BETWEEN 6 AND 24 AND band_label % 2 = 0 THEN band_label + 22
            WHEN band_label BETWEEN 26 AND 56 THEN band_label
        END AS band_inches,
        [0, 1, 2, 3, 4, 5, 5, 6, 6, 7, 8, 8, 9, 9, 10, 11, 11, 12][list_position(
            ['AA', 'A', 'B', 'C', 'D', 'DD', 'E', 'DDD', 'F', 'G', 'FF', 'H', 'GG', 'I', 'J', 'HH', 'K', 'JJ'],
            bra_parts['cup']
        )] AS cup_inches,
        -- 'Pear-shaped' becomes 'pear', and 'Straight & narrow' becomes 'straight narrow'.
        trim(regexp_replace(lower(shape_text), '(?:[^a-z]|shaped?|figure|body)+', ' ', 'g')) AS shape_word,
        ln(CASE WHEN tall BETWEEN 1 AND 1000 THEN tall END) AS log_height,
        kg / (tall / 100) ** 2 AS mass_index
    FROM arguments
),
-- A girth with a standard deviation is an estimate, such as a photo's, and one without was taped.
quantities AS (
    SELECT quantity.name, ln(quantity.amount) AS log_amount, quantity.spread / quantity.amount AS log_sd
    FROM (
        SELECT unnest([
            {'name': 'weight', 'amount': kg, 'spread': NULL},
            {'name': CASE WHEN cup_inches IS NULL THEN 'band_bust' ELSE 'bra_bust' END,
                'amount': 2.54 * (band_inches + coalesce(cup_inches, 3)), 'spread': NULL},
            {'name': CASE WHEN stated_sd[1] > 0 THEN 'estimated_bust' ELSE 'taped_bust' END, 'amount': stated[1], 'spread': stated_sd[1]},
            {'name': CASE WHEN stated_sd[2] > 0 THEN 'estimated_waist' ELSE 'taped_waist' END, 'amount': stated[2], 'spread': stated_sd[2]},
            {'name': CASE WHEN stated_sd[3] > 0 THEN 'estimated_hips' ELSE 'taped_hips' END, 'amount': stated[3], 'spread': stated_sd[3]},
            {'name': 'usual_bust', 'amount': usual[1], 'spread': NULL},
            {'name': 'usual_waist', 'amount': usual[2], 'spread': NULL},
            {'name': 'usual_hips', 'amount': usual[3], 'spread': NULL}
        ]) AS quantity
        FROM parsed
    )
    WHERE quantity.amount BETWEEN 1 AND 1000
),
-- Three girths, or a usual size, already describe a whole woman. The prior would pull her towards the average
-- a second time, and somebody who wears an 8 would be told to take a 10.
observations AS (
    SELECT fact, correlation, words, coalesce(model.sd, least(greatest(log_sd, 1e-5), 1)) AS noise,
        log_amount IS NOT NULL OR coalesce(list_contains(words, shape_word), false) AS is_given,
        fact = 'prior' AND list_count(stated) < 3 AND usual IS NULL AS is_prior,
        per_bust / noise AS b, per_waist / noise AS w, per_hips / noise AS h,
        (coalesce(log_amount, 0) - intercept - per_height * log_height) / noise AS target
    FROM parsed, dressform_shopper_model AS model
    LEFT JOIN quantities ON quantities.name = model.observed
    WHERE is_given OR is_prior OR fact IN ('weight', 'bra', 'usual_size', 'bust', 'waist', 'hips')
),
-- The k errors of one fact share a correlation r. With s the sum of their slopes, their precision is
-- (sum of slopes slopes' - r / (1 + (k - 1) r) s s') / (1 - r).
facts AS (
    SELECT fact, is_given, is_given OR is_prior AS applies, words IS NOT NULL AS is_shape,
        correlation / (1 + (count(*) - 1) * correlation) AS shared, 1 - correlation AS own,
        sum(b) AS sum_b, sum(w) AS sum_w, sum(h) AS sum_h, sum(target) AS sum_target,
        (sum(b * b) - shared * sum_b * sum_b) / own AS bb, (sum(b * w) - shared * sum_b * sum_w) / own AS bw,
        (sum(b * h) - shared * sum_b * sum_h) / own AS bh, (sum(w * w) - shared * sum_w * sum_w) / own AS ww,
        (sum(w * h) - shared * sum_w * sum_h) / own AS wh, (sum(h * h) - shared * sum_h * sum_h) / own AS hh,
        (sum(b * target) - shared * sum_b * sum_target) / own AS bt,
        (sum(w * target) - shared * sum_w * sum_target) / own AS wt,
        (sum(h * target) - shared * sum_h * sum_target) / own AS ht
    FROM observations
    GROUP BY fact, is_given, is_prior, is_shape, correlation
),
-- One row for what she gave, and one for that with each fact that she could add. Sums are in a fixed order,
-- so that the same shopper always gets the same digits.
scenarios AS (
    SELECT addition,
        sum(bb ORDER BY fact) AS bb, sum(bw ORDER BY fact) AS bw, sum(bh ORDER BY fact) AS bh,
        sum(ww ORDER BY fact) AS ww, sum(wh ORDER BY fact) AS wh, sum(hh ORDER BY fact) AS hh,
        sum(bt ORDER BY fact) AS bt, sum(wt ORDER BY fact) AS wt, sum(ht ORDER BY fact) AS ht,
        bool_or(is_given) AS has_fact, bool_or(is_shape) AS has_shape,
        bool_or(is_given AND fact = addition) AS is_known
    FROM facts, (SELECT unnest(['', 'weight', 'bra', 'usual_size', 'bust', 'waist', 'hips'][1:1 + additions]) AS addition)
    WHERE applies OR fact = addition
    GROUP BY addition
),
-- The covariance of the log girths is the precision's inverse, by cofactors.
solved AS (
    SELECT *,
        nullif(bb * (ww * hh - wh * wh) + bw * (bh * wh - bw * hh) + bh * (bw * wh - bh * ww), 0) AS determinant,
        (ww * hh - wh * wh) / determinant AS cov_bb, (bh * wh - bw * hh) / determinant AS cov_bw,
        (bw * wh - bh * ww) / determinant AS cov_bh, (bb * hh - bh * bh) / determinant AS cov_ww,
        (bw * bh - bb * wh) / determinant AS cov_wh, (bb * ww - bw * bw) / determinant AS cov_hh,
        first(addition) OVER (
            ORDER BY addition = '' OR is_known, cov_bb + cov_ww + cov_hh, addition
        ) AS best_addition
    FROM scenarios
),
-- `b`, `w` and `h` turn the covariance of logs into cm^2, and are 0 for a taped girth.
estimate AS (
    SELECT tall, kg, mass_index, bra_text, band_inches, cup_inches, shape_text, stated, stated_sd, has_fact, has_shape,
        cov_bb, cov_bw, cov_bh, cov_ww, cov_wh, cov_hh, best_addition,
        cov_bb * bt + cov_bw * wt + cov_bh * ht AS log_b, cov_bw * bt + cov_ww * wt + cov_wh * ht AS log_w,
        cov_bh * bt + cov_wh * wt + cov_hh * ht AS log_h,
        CASE WHEN stated[1] IS NULL OR stated_sd[1] > 0 THEN exp(log_b) ELSE 0 END AS b,
        CASE WHEN stated[2] IS NULL OR stated_sd[2] > 0 THEN exp(log_w) ELSE 0 END AS w,
        CASE WHEN stated[3] IS NULL OR stated_sd[3] > 0 THEN exp(log_h) ELSE 0 END AS h,
        exp(intercept + per_height * log_height + per_bust * log_b + per_waist * log_w + per_hips * log_h) AS expected_kg
    FROM parsed
    LEFT JOIN solved ON addition = ''
    JOIN dressform_shopper_model AS model ON model.fact = 'weight'
)
SELECT tall AS height_cm,
    CASE WHEN b = 0 THEN stated[1] ELSE b END AS bust_cm, CASE WHEN w = 0 THEN stated[2] ELSE w END AS waist_cm, CASE WHEN h = 0 THEN stated[3] ELSE h END AS hips_cm,
    coalesce(kg, expected_kg) AS weight_kg, cup_inches,
    [
        cov_bb * b * b, cov_bw * b * w, cov_bh * b * h,
        cov_bw * b * w, cov_ww * w * w, cov_wh * w * h,
        cov_bh * b * h, cov_wh * w * h, cov_hh * h * h
    ] AS covariance,
    CASE WHEN b + w + h > 0 THEN best_addition END AS most_useful,
    CASE
        WHEN kg NOT BETWEEN 30 AND 300 THEN
            printf('weight of %g kg is not between 30 and 300 kg. If that is in pounds, divide it by 2.205.', kg)
        WHEN mass_index NOT BETWEEN 11 AND 100 OR (list_count(stated) > 0 AND kg / expected_kg NOT BETWEEN 0.6 AND 1.6)
        THEN
            printf('weight of %g kg does not go with the other measurements.', kg)
            || CASE WHEN kg > expected_kg OR mass_index > 100 THEN ' If that is in pounds, divide it by 2.205.' ELSE '' END
        WHEN bra_text IS NOT NULL AND band_inches IS NULL THEN
            printf('''%s'' is not a bra size such as 34C, EU 75C or AU 12C.', bra_text)
        WHEN shape_text IS NOT NULL AND NOT has_shape THEN
            printf('Unknown shape ''%s''. Choose from %s.', shape_text, (
                SELECT string_agg(DISTINCT fact, ', ' ORDER BY fact) FROM dressform_shopper_model WHERE words IS NOT NULL
            ))
        WHEN len(stated_sd) <> 3 OR list_min(stated_sd) < 0 OR list_max(stated_sd) > 50 THEN
            'girth_sd must be three standard deviations from 0 to 50 cm, for bust, waist and hips.'
        WHEN NOT has_fact THEN
            'A height says too little of her size. Add any of bust, waist, hips, weight, bra, usual_size or shape.'
    END AS refusal
FROM estimate;
COMMENT ON MACRO TABLE dressform_shopper IS
    'Internal: one row with her likeliest girths, their covariance in cm^2, the fact that would help most, and any refusal.';
