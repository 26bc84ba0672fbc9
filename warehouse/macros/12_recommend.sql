CREATE MACRO dressform_sizes(bust, waist, hips, wanted) AS TABLE
SELECT sizes.garment_id, sizes.size, sizes.available
FROM dressform_served_sizes AS sizes, (
    SELECT weights[1] * bust + weights[2] * waist + weights[3] * hips AS size_index
    FROM dressform_size_weights AS model
    WHERE model.category = wanted
)
WHERE sizes.category = wanted AND (from_index <= size_index AND size_index < to_index) IS TRUE;
COMMENT ON MACRO TABLE dressform_sizes IS 'Internal: size_advice without its checks.';

CREATE MACRO size_advice(height, bust, waist, hips, category) AS TABLE
SELECT NULL::VARCHAR AS garment_id, NULL::VARCHAR AS size, NULL::BOOLEAN AS available
FROM dressform_refuse(coalesce(dressform_bad_body(height, bust, waist, hips), dressform_bad_category(category)))
UNION ALL
FROM dressform_sizes(bust, waist, hips, category);
COMMENT ON MACRO TABLE size_advice IS
    'Gives garment_id, size, available: the size that a body (in cm) should take in each garment whose sizes are charted or can be learned from wears. available is false if that size is sold out, or (with size NULL) is not made.';

CREATE MACRO garment_scores(height, bust, waist, hips, category, source := NULL, betas := NULL) AS TABLE
SELECT NULL::VARCHAR AS garment_id, NULL::FLOAT AS score
FROM dressform_refuse(dressform_bad_request(height, bust, waist, hips, category, source, betas))
UNION ALL
SELECT served.garment_id, list_dot_product(served.embedding, body.embedding)
FROM dressform_served_garments AS served, dressform_body(height, bust, waist, hips, category, betas) AS body
WHERE served.category = category AND (
    source IS NULL
    OR served.garment_id IN (SELECT sold.garment_id FROM dressform_garments AS sold WHERE sold.source = source::VARCHAR)
);
COMMENT ON MACRO TABLE garment_scores IS
    'Gives garment_id, score: how well every garment of the category suits a body (in cm), worn or not; higher suits better. source := keeps to one source, and betas := adds a fitted shape.';

CREATE MACRO recommend(height, bust, waist, hips, category, top := 20, source := NULL, betas := NULL) AS TABLE
WITH body AS MATERIALIZED (
    FROM dressform_body(height, bust, waist, hips, category, betas)
),
offered AS (
    SELECT
        garment.garment_id, garment.style_id, advice.size,
        list_dot_product(served.embedding, (SELECT embedding FROM body)) AS score,
        advice.available IS NOT FALSE AS in_her_size
    FROM dressform_served_garments AS served
    JOIN dressform_garments AS garment ON garment.garment_id = served.garment_id
    LEFT JOIN dressform_sizes(bust, waist, hips, category) AS advice ON advice.garment_id = served.garment_id
    WHERE served.category = category AND garment.active AND garment.in_stock IS NOT FALSE
        AND garment.source IN (
            SELECT shop.source FROM dressform_sources AS shop
            WHERE shop.role = 'serve' AND shop.source = coalesce(source::VARCHAR, shop.source)
        )
    QUALIFY row_number() OVER (PARTITION BY garment.style_id ORDER BY in_her_size DESC, score DESC, garment.garment_id) = 1
),
best AS (
    FROM offered ORDER BY in_her_size DESC, score DESC, garment_id LIMIT greatest(top, 0)
)
SELECT garment_id, name, score, size, url, warning
FROM (
    SELECT
        best.*, garment.name, garment.url,
        nullif(concat_ws(
            ' ',
            CASE WHEN NOT in_her_size THEN coalesce('Size ' || size || ' is sold out.', 'It is not made in this size.') END,
            (SELECT body.warning FROM body)
        ), '') AS warning
    FROM best JOIN dressform_garments AS garment ON garment.garment_id = best.garment_id
    UNION ALL BY NAME
    FROM dressform_refuse(coalesce(
        dressform_bad_request(height, bust, waist, hips, category, source, betas),
        CASE WHEN coalesce(top, 0) < 1 THEN 'top must be at least 1.' END,
        (
            SELECT printf('The source ''%s'' has role = "train", so its garments are never recommended.', max(shop.source))
            FROM dressform_sources AS shop
            WHERE shop.source = source::VARCHAR AND shop.role = 'train'
        )
    ))
)
ORDER BY in_her_size DESC, score DESC, garment_id;
COMMENT ON MACRO TABLE recommend IS
    'Gives garment_id, name, score, size, url, warning: the active garments in stock that best suit a body (in cm), in one colourway of each style. Those known to be unavailable in her size come last. top := is 20; source := and betas := are as in garment_scores.';
