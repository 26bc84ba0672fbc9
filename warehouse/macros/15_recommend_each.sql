-- recommend() for a whole table of shoppers at once. A row that would be refused gets its reason, and fails no other.

CREATE MACRO dressform_not_a_number(measure, cell) AS
    CASE WHEN cell IS NOT NULL AND try_cast(cell AS DOUBLE) IS NULL THEN printf('%s ''%s'' is not a number.', measure, cell) END;
COMMENT ON MACRO dressform_not_a_number IS 'Internal: why a cell of text cannot be a measurement, or NULL.';

CREATE MACRO dressform_shoppers(shoppers) AS TABLE
WITH cells AS MATERIALIZED (
    SELECT row_number() OVER () AS line, coalesce(shopper, body_id) AS shopper, body_id AS stored_id,
        nullif(trim(height), '') AS height_cell, nullif(trim(bust), '') AS bust_cell, nullif(trim(waist), '') AS waist_cell,
        nullif(trim(hips), '') AS hips_cell, nullif(trim(weight), '') AS weight_cell,
        bra AS bra_cell, usual_size AS size_cell, shape AS shape_cell
    FROM (
        SELECT COLUMNS(*)::VARCHAR FROM query_table(shoppers)
        -- These add the columns that the table lacks.
        UNION ALL BY NAME
        (SELECT '' AS shopper, '' AS body_id, '' AS height, '' AS bust, '' AS waist, '' AS hips, '' AS weight, '' AS bra,
            '' AS usual_size, '' AS shape LIMIT 0)
    )
)
SELECT line, shopper, stored.* FROM (FROM cells WHERE stored_id IS NOT NULL), dressform_stored_body(stored_id) AS stored
UNION ALL BY NAME
SELECT line, shopper, given.* REPLACE (coalesce(
    dressform_not_a_number('height', height_cell), dressform_not_a_number('bust', bust_cell),
    dressform_not_a_number('waist', waist_cell), dressform_not_a_number('hips', hips_cell),
    dressform_not_a_number('weight', weight_cell), refusal
) AS refusal)
FROM (FROM cells WHERE stored_id IS NULL), dressform_given_body(
    try_cast(height_cell AS DOUBLE), try_cast(bust_cell AS DOUBLE), try_cast(waist_cell AS DOUBLE),
    try_cast(hips_cell AS DOUBLE), try_cast(weight_cell AS DOUBLE), bra_cell, size_cell, shape_cell, NULL
) AS given;
COMMENT ON MACRO TABLE dressform_shoppers IS 'Internal: each row of a table of shoppers as a body, or why it is refused.';

CREATE MACRO dressform_sized(pairs) AS TABLE
SELECT line, place, size, sku, available
FROM (
    SELECT line, place, height_cm, bust_cm + coalesce(shifts.shift_cm, 0) AS bust_cm,
        waist_cm + coalesce(shifts.shift_cm, 0) AS waist_cm, hips_cm + coalesce(shifts.shift_cm, 0) AS hips_cm
    FROM query_table(pairs) JOIN everybody USING (line) LEFT JOIN shifts USING (line, place)
) AS her
JOIN sizes USING (place)
WHERE dressform_is_her_size(sizes, her);
COMMENT ON MACRO TABLE dressform_sized IS 'Internal: her size, where it is known, for pairs of a shopper and a garment within recommend_each.';

CREATE MACRO recommend_each(shoppers, category, top := 10) AS TABLE
WITH everybody AS MATERIALIZED (FROM dressform_shoppers(shoppers)),
vectors AS MATERIALIZED (
    SELECT her.line, model.embedding
    FROM (FROM everybody WHERE refusal IS NULL) AS her, dressform_body(
        her.height_cm, her.bust_cm - her.shift_cm, her.waist_cm - her.shift_cm, her.hips_cm - her.shift_cm,
        category, her.pictured_betas, cup_inches := her.cup_inches
    ) AS model
),
offered AS MATERIALIZED (
    SELECT row_number() OVER (ORDER BY garment.garment_id) AS place, garment.garment_id, garment.style_id, served.embedding,
        count(*) OVER (PARTITION BY garment.style_id) AS colourways
    FROM dressform_womenswear() AS garment JOIN dressform_served_garments AS served ON served.garment_id = garment.garment_id
    WHERE garment.category = category AND garment.is_served AND garment.active AND garment.in_stock IS NOT FALSE
),
sizes AS MATERIALIZED (SELECT place, listed.* FROM dressform_served_sizes AS listed JOIN offered USING (garment_id)),
shifts AS MATERIALIZED (
    SELECT line, place, own.shift_cm
    FROM dressform_size_exceptions AS own JOIN everybody USING (body_id) JOIN offered USING (garment_id)
),
-- So many garments span `top` styles. Looking up sizes is the slow part, so it starts with each shopper's best.
depth AS (SELECT greatest(top, 1) * greatest(max(colourways), 4) AS garments FROM offered),
shortlist AS MATERIALIZED (
    SELECT line, unnest(max_by(place, list_dot_product(vectors.embedding, offered.embedding), (FROM depth))) AS place
    FROM vectors, offered GROUP BY line
),
shortlist_sized AS MATERIALIZED (FROM dressform_sized('shortlist')),
-- Those with too few shortlisted styles in their size are compared with every garment.
unserved AS MATERIALIZED (
    SELECT line FROM vectors EXCEPT
    SELECT line FROM shortlist_sized JOIN offered USING (place) WHERE available GROUP BY line HAVING count(DISTINCT style_id) >= top
),
longlist AS (SELECT line, place FROM unserved, offered),
longlist_sized AS MATERIALIZED (FROM dressform_sized('longlist')),
candidates AS (
    SELECT line, place, size, sku, available FROM shortlist_sized WHERE line NOT IN (FROM unserved)
    UNION ALL
    SELECT line, place, size, sku, available FROM longlist LEFT JOIN longlist_sized USING (line, place)
),
styles AS (
    SELECT line, garment_id, size, sku, available, list_dot_product(vectors.embedding, offered.embedding) AS score,
        CASE WHEN available THEN 0 WHEN available IS NULL THEN 1 ELSE 2 END AS tier
    FROM candidates JOIN vectors USING (line) JOIN offered USING (place)
    QUALIFY row_number() OVER (PARTITION BY line, style_id ORDER BY tier, score DESC, garment_id) = 1
),
best AS (
    SELECT *, row_number() OVER (PARTITION BY line ORDER BY tier, score DESC, garment_id) AS rank FROM styles QUALIFY rank <= top
)
SELECT shopper, rank, garment_id, source_key, name, score, size, sku, available, problem
FROM (
    SELECT line, shopper, best.* EXCLUDE (line), garment.source_key, garment.name, refusal AS problem
    FROM everybody LEFT JOIN best USING (line) LEFT JOIN dressform_garments AS garment USING (garment_id)
    UNION ALL BY NAME
    FROM dressform_refuse(coalesce(
        dressform_bad_request(category, NULL, NULL), dressform_no_model(category),
        CASE WHEN coalesce(top, 0) < 1 THEN 'top must be at least 1.' END
    ))
)
ORDER BY line, rank;
COMMENT ON MACRO TABLE recommend_each IS
    'Gives shopper, rank, garment_id, source_key, name, score, size, sku, available, problem: the best garments for every row of the table or view that `shoppers` names, ranked as by recommend. A row has a body_id, or a shopper (any label) with height and any of bust, waist, hips, weight, bra, usual_size and shape, as in body_estimate. A bad row gets one row with its problem, and fails no other. top := is 10.';
