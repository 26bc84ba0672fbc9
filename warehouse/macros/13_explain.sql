CREATE MACRO explain_body(
    height, bust, waist, hips, category, top := 5, betas := NULL,
    weight := NULL, bra := NULL, usual_size := NULL, shape := NULL, girth_sd := NULL, shown := 20
) AS TABLE
WITH her AS MATERIALIZED (FROM dressform_given_body(height, bust, waist, hips, weight, bra, usual_size, shape, girth_sd)),
recommended AS MATERIALIZED (
    SELECT DISTINCT held.attribute
    FROM dressform_recommend((SELECT her FROM her), category, shown, NULL, betas) AS best
    JOIN dressform_garment_attributes AS held ON held.garment_id = best.garment_id
)
SELECT attribute, suitable, rank, effect AS weight
FROM (
    SELECT
        known.attribute,
        list_dot_product(known.embedding, body.embedding) AS effect,
        effect > 0 AS suitable,
        row_number() OVER (PARTITION BY suitable ORDER BY abs(effect) DESC, known.attribute) AS rank
    FROM dressform_served_attributes AS known, dressform_vector((SELECT her FROM her), category, betas) AS body
    WHERE known.category = category
        AND (known.attribute NOT IN (FROM recommended) OR list_dot_product(known.embedding, body.embedding) > 0)
    QUALIFY rank <= top AND effect <> 0
    UNION ALL BY NAME
    FROM dressform_refuse(coalesce((SELECT refusal FROM her), dressform_bad_request(category, NULL, betas), dressform_no_model(category)))
)
ORDER BY suitable DESC, rank;
COMMENT ON MACRO TABLE explain_body IS
    'Gives attribute, suitable, rank, weight: the attributes that most raise and most lower a body''s scores, other attributes being equal. One that any of the 20 garments recommended to her has is never given as unsuitable; shown := changes that number. The body is as in body_estimate.';

CREATE MACRO bodies_suited(garment) AS TABLE
WITH chosen AS (
    SELECT served.category, model.method, served.embedding
    FROM dressform_served_garments AS served
    JOIN dressform_served_models AS model ON model.category = served.category
    WHERE served.garment_id = garment
),
average AS (
    SELECT list(mean ORDER BY i)::FLOAT[] AS embedding
    FROM (
        SELECT i, avg(component) AS mean
        FROM (
            SELECT unnest(served.embedding) AS component, generate_subscripts(served.embedding, 1) AS i
            FROM dressform_served_garments AS served JOIN chosen ON chosen.category = served.category
        )
        GROUP BY i
    )
)
SELECT body_id, name, height_cm, bust_cm, waist_cm, hips_cm, type_name, score, lift
FROM (
    SELECT
        body.body_id, body.name, types.type_name,
        coalesce(body.height_cm, body.fitted_height_cm) AS height_cm,
        coalesce(body.bust_cm, body.fitted_bust_cm) AS bust_cm,
        coalesce(body.waist_cm, body.fitted_waist_cm) AS waist_cm,
        coalesce(body.hips_cm, body.fitted_hips_cm) AS hips_cm,
        list_dot_product(vectors.embedding, chosen.embedding) AS score,
        score - list_dot_product(vectors.embedding, average.embedding) AS lift
    FROM chosen
    JOIN dressform_body_embeddings AS vectors ON vectors.category = chosen.category AND vectors.method = chosen.method
    JOIN dressform_bodies AS body ON body.body_id = vectors.body_id
    LEFT JOIN dressform_body_types AS types ON types.body_id = vectors.body_id AND types.category = vectors.category
    CROSS JOIN average
    UNION ALL BY NAME
    FROM dressform_refuse((
        SELECT CASE
            WHEN found = 0 THEN printf('No garment has the id ''%s''. See garments.garment_id.', coalesce(garment::VARCHAR, 'NULL'))
            ELSE unranked
        END
        FROM (
            SELECT count(*) AS found, coalesce(
                max('It is for ' || known.audience || ', so it is never ranked.') FILTER (WHERE known.audience IN ('men', 'children')),
                max(model.note) FILTER (WHERE model.status = 'untrained')
            ) AS unranked
            FROM dressform_garments AS known
            LEFT JOIN dressform_served_models AS model ON model.category = known.category
            WHERE known.garment_id = garment
        )
    ))
)
ORDER BY lift DESC, body_id;
COMMENT ON MACRO TABLE bodies_suited IS
    'Gives body_id, name, her measurements, type_name, score, lift: every known body, starting with those whom the garment suits best. lift is its score for her, minus the mean score of all garments for her.';
