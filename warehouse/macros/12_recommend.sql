-- Sizes and recommendations. `body` is a row of dressform_given_body or dressform_stored_body, as a struct.

CREATE MACRO dressform_sizes(body, wanted) AS TABLE
WITH given AS MATERIALIZED (SELECT unnest(one) FROM (SELECT body AS one)),
-- Her variance is that of the mean of the girths that the category covers.
shopper AS MATERIALIZED (
    SELECT height_cm, bust_cm, waist_cm, hips_cm, variance_left, (
        SELECT avg(covariance[3 * i + j - 3])
        FROM dressform_categories AS kind, range(1, 4) AS one (i), range(1, 4) AS other (j)
        WHERE kind.category = wanted AND ease_cm[i] + ease_cm[j] IS NOT NULL
    ) AS variance
    FROM given
),
own_shifts AS MATERIALIZED (
    SELECT shift.garment_id, shift.shift_cm FROM dressform_size_exceptions AS shift JOIN given ON given.body_id = shift.body_id
),
hers AS (
    SELECT sizes.*, shopper AS her
    FROM dressform_served_sizes AS sizes, shopper
    WHERE sizes.category = wanted AND dressform_is_her_size(sizes, shopper) AND sizes.garment_id NOT IN (SELECT garment_id FROM own_shifts)
    UNION ALL
    SELECT sizes.*, shifted
    FROM dressform_served_sizes AS sizes
    JOIN (
        SELECT garment_id, {
            'height_cm': height_cm, 'bust_cm': bust_cm + shift_cm, 'waist_cm': waist_cm + shift_cm,
            'hips_cm': hips_cm + shift_cm, 'variance_left': variance_left, 'variance': variance
        } AS shifted
        FROM shopper, own_shifts
    ) USING (garment_id)
    WHERE sizes.category = wanted AND dressform_is_her_size(sizes, shifted)
),
chances AS (
    SELECT *, dressform_chance_smaller(hers, her) AS too_large, dressform_chance_larger(hers, her) AS too_small FROM hers
)
SELECT garment_id, size, available,
    dressform_confidence(too_large, too_small, reliability) AS confidence,
    -- The likelier neighbour is named if about one woman in five like her needs it.
    CASE
        WHEN too_small >= 0.2 AND larger IS NOT NULL AND (too_small >= too_large OR smaller IS NULL) THEN larger
        WHEN too_large >= 0.2 THEN smaller
    END AS alternative,
    basis, sku,
    CASE WHEN size IS NULL THEN 'It is not made in this size.' WHEN NOT available THEN 'Size ' || size || ' is sold out.' END AS warning
FROM chances;
COMMENT ON MACRO TABLE dressform_sizes IS 'Internal: one body''s size in each garment of a category for which anything is known.';

CREATE MACRO dressform_size_advice(body, wanted, shop) AS TABLE
WITH her AS MATERIALIZED (SELECT body AS one)
FROM (
    SELECT advice.*
    FROM dressform_sizes((SELECT one FROM her), wanted) AS advice
    WHERE advice.garment_id IN (
        SELECT sold.garment_id FROM dressform_womenswear() AS sold WHERE coalesce(sold.source = shop::VARCHAR, sold.is_served)
    )
    UNION ALL BY NAME
    SELECT refused::VARCHAR AS garment_id, refused::VARCHAR AS size, refused::BOOLEAN AS available, refused::DOUBLE AS confidence
    FROM dressform_refuse(coalesce((SELECT one['refusal'] FROM her), dressform_bad_category(wanted), dressform_bad_source(shop)))
);
COMMENT ON MACRO TABLE dressform_size_advice IS 'Internal: size_advice for any body.';

CREATE MACRO size_advice(
    height, bust, waist, hips, category, source := NULL,
    weight := NULL, bra := NULL, usual_size := NULL, shape := NULL, girth_sd := NULL
) AS TABLE
FROM dressform_size_advice(
    (SELECT given FROM dressform_given_body(height, bust, waist, hips, weight, bra, usual_size, shape, girth_sd) AS given), category, source
);
COMMENT ON MACRO TABLE size_advice IS
    'Gives garment_id, size, available, confidence, alternative, basis, sku, warning: the size that a body should take in each garment for which anything is known. The body is as in body_estimate. available is false if that size is sold out, or (with size NULL) is not made. confidence is the chance that it is her size, and alternative the next likeliest. Garments are of served sources, unless source := names one.';

CREATE MACRO size_advice_for(body_id, category, source := NULL) AS TABLE
FROM dressform_size_advice((SELECT stored FROM dressform_stored_body(body_id) AS stored), category, source);
COMMENT ON MACRO TABLE size_advice_for IS 'Gives the same columns as size_advice, for a stored person. The sizes that she wore, kept and returned count too.';

CREATE MACRO dressform_recommend(body, wanted, how_many, shop, betas) AS TABLE
WITH her AS MATERIALIZED (SELECT body AS one),
model AS MATERIALIZED (FROM dressform_vector((SELECT one FROM her), wanted, betas)),
advice AS MATERIALIZED (FROM dressform_sizes((SELECT one FROM her), wanted)),
-- `merit` is the score, or with no model the confidence, less 100 for each tier that a garment is below the first.
offered AS MATERIALIZED (
    SELECT garment_id, style_id, score, tier, coalesce(score, confidence, 0)::DOUBLE - 100 * tier AS merit
    FROM (
        SELECT garment.garment_id, garment.style_id, advice.confidence,
            list_dot_product(served.embedding, (SELECT embedding FROM model)) AS score,
            CASE WHEN advice.available THEN 0 WHEN advice.available IS NULL THEN 1 ELSE 2 END AS tier
        FROM dressform_womenswear() AS garment
        LEFT JOIN dressform_served_garments AS served ON served.garment_id = garment.garment_id
        LEFT JOIN advice ON advice.garment_id = garment.garment_id
        WHERE garment.category = wanted AND garment.active AND garment.in_stock IS NOT FALSE
            AND garment.is_served AND garment.source = coalesce(shop::VARCHAR, garment.source)
    )
),
-- The best styles are found first, since numbering every style's colourways would take longer than all the rest.
best_styles AS (SELECT style_id FROM offered GROUP BY style_id ORDER BY max(merit) DESC, style_id LIMIT greatest(how_many, 0)),
best AS (
    FROM offered SEMI JOIN best_styles USING (style_id)
    QUALIFY row_number() OVER (PARTITION BY style_id ORDER BY merit DESC, garment_id) = 1
)
SELECT garment_id, name, score, size, url, warning, confidence, sku, alternative, basis, available
FROM (
    SELECT best.*, garment.name, garment.url, advice.* EXCLUDE (garment_id, warning),
        nullif(concat_ws(
            ' ',
            CASE WHEN tier = 1 THEN 'Her size in it is not known.' ELSE advice.warning END,
            (
                SELECT CASE WHEN count(*) = 0 THEN 'There is too little data to learn what suits whom, so these are ranked by fit alone.' ELSE max(model.warning) END
                FROM model
            )
        ), '') AS warning
    FROM best
    JOIN dressform_garments AS garment ON garment.garment_id = best.garment_id
    LEFT JOIN advice ON advice.garment_id = best.garment_id
    UNION ALL BY NAME
    SELECT refused::VARCHAR AS garment_id, refused::VARCHAR AS size, refused::BOOLEAN AS available, refused::DOUBLE AS confidence
    FROM dressform_refuse(coalesce(
        (SELECT one['refusal'] FROM her),
        dressform_bad_request(wanted, shop, betas),
        CASE WHEN coalesce(how_many, 0) < 1 THEN 'top must be at least 1.' END,
        (
            SELECT printf('The source ''%s'' has role = "train", so its garments are never recommended.', max(origin.source))
            FROM dressform_sources AS origin
            WHERE origin.source = shop::VARCHAR AND origin.role = 'train'
        )
    ))
)
ORDER BY merit DESC, garment_id;
COMMENT ON MACRO TABLE dressform_recommend IS 'Internal: recommend for any body.';

CREATE MACRO recommend(
    height, bust, waist, hips, category, top := 20, source := NULL, betas := NULL,
    weight := NULL, bra := NULL, usual_size := NULL, shape := NULL, girth_sd := NULL
) AS TABLE
FROM dressform_recommend(
    (SELECT given FROM dressform_given_body(height, bust, waist, hips, weight, bra, usual_size, shape, girth_sd) AS given),
    category, top, source, betas
);
COMMENT ON MACRO TABLE recommend IS
    'Gives garment_id, name, score, size, url, warning, confidence, sku, alternative, basis, available: the active garments in stock that best suit a body, in one colourway of each style. The body is as in body_estimate, and the size as in size_advice. Garments known to fit come first, then those whose size is not known, then those sold out or not made in hers. With no trained model, score is NULL and they are ranked by confidence. top := is 20; source := and betas := are as in garment_scores.';

CREATE MACRO recommend_for(body_id, category, top := 20, source := NULL) AS TABLE
FROM dressform_recommend((SELECT stored FROM dressform_stored_body(body_id) AS stored), category, top, source, NULL);
COMMENT ON MACRO TABLE recommend_for IS 'Gives the same columns as recommend, for a stored person. The sizes that she wore, kept and returned count too.';
