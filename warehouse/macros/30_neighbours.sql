CREATE MACRO dressform_bodies_near(height, bust, waist, hips) AS TABLE
SELECT
    body_id, name, source, height_cm, bust_cm, waist_cm, hips_cm, shape_from,
    sqrt((pow(height_cm - height, 2) + pow(bust_cm - bust, 2) + pow(waist_cm - waist, 2) + pow(hips_cm - hips, 2)) / 4)
        AS distance_cm
FROM (
    SELECT known.body_id, known.name, known.source, known.shape_from,
        described.features[1] AS height_cm, described.features[2] AS bust_cm, described.features[3] AS waist_cm, described.features[4] AS hips_cm
    FROM dressform_bodies AS known JOIN dressform_body_features AS described ON described.body_id = known.body_id
);
COMMENT ON MACRO TABLE dressform_bodies_near IS 'Internal: every known body, with the root mean square difference between her measurements and the given ones.';

CREATE MACRO bodies_like(
    height, bust, waist, hips, top := 10, weight := NULL, bra := NULL, usual_size := NULL, shape := NULL, girth_sd := NULL
) AS TABLE
WITH her AS MATERIALIZED (FROM dressform_given_body(height, bust, waist, hips, weight, bra, usual_size, shape, girth_sd))
SELECT * EXCLUDE (refused)
FROM (
    (
        FROM dressform_bodies_near((SELECT height_cm FROM her), (SELECT bust_cm FROM her), (SELECT waist_cm FROM her), (SELECT hips_cm FROM her))
        ORDER BY distance_cm, body_id
        LIMIT top
    )
    UNION ALL BY NAME
    FROM dressform_refuse((SELECT refusal FROM her))
)
ORDER BY distance_cm, body_id;
COMMENT ON MACRO TABLE bodies_like IS
    'Gives body_id, name, source, her four measurements, shape_from, distance_cm: the known bodies nearest to these measurements, by root mean square difference. The body is as in body_estimate. top := is 10.';

CREATE MACRO similar_bodies(body, top := 10) AS TABLE
WITH given AS MATERIALIZED (SELECT features AS cm FROM dressform_body_features WHERE body_id = body)
SELECT * EXCLUDE (refused)
FROM (
    (
        FROM dressform_bodies_near(
            (SELECT cm[1] FROM given), (SELECT cm[2] FROM given), (SELECT cm[3] FROM given), (SELECT cm[4] FROM given)
        )
        WHERE body_id <> body
        ORDER BY distance_cm, body_id
        LIMIT top
    )
    UNION ALL BY NAME
    FROM dressform_refuse((
        SELECT printf('No body with known proportions has the id ''%s''. See bodies.body_id.', coalesce(body::VARCHAR, 'NULL'))
        WHERE NOT EXISTS (FROM given)
    ))
)
ORDER BY distance_cm, body_id;
COMMENT ON MACRO TABLE similar_bodies IS 'Gives the same columns as bodies_like: the known bodies nearest to the one with this body_id, apart from herself.';

CREATE MACRO similar_garments(garment, top := 10, source := NULL) AS TABLE
WITH given AS MATERIALIZED (
    SELECT garment_row.category, garment_row.style_id, served.embedding,
        (SELECT count(*) FROM dressform_garment_attributes AS held WHERE held.garment_id = garment_row.garment_id) AS attributes
    FROM dressform_garments AS garment_row LEFT JOIN dressform_served_garments AS served ON served.garment_id = garment_row.garment_id
    WHERE garment_row.garment_id = garment
),
overlap AS (
    SELECT other_attribute.garment_id, count(*) AS attributes,
        list(other_attribute.attribute ORDER BY other_attribute.attribute) FILTER (WHERE given_attribute.attribute IS NOT NULL) AS shared
    FROM dressform_garment_attributes AS other_attribute
    LEFT JOIN dressform_garment_attributes AS given_attribute ON given_attribute.attribute = other_attribute.attribute AND given_attribute.garment_id = garment
    GROUP BY other_attribute.garment_id
),
compared AS (
    SELECT other.garment_id, other.name, other.colour, other.url, overlap.shared AS shared_attributes,
        coalesce(len(overlap.shared) / (given.attributes + overlap.attributes - len(overlap.shared)), 0) AS likeness,
        list_distance(served.embedding, coalesce(given.embedding, served.embedding)) AS distance
    FROM given
    JOIN dressform_womenswear() AS other ON other.category = given.category AND other.style_id <> given.style_id
    LEFT JOIN dressform_served_garments AS served ON served.garment_id = other.garment_id
    LEFT JOIN overlap ON overlap.garment_id = other.garment_id
    WHERE other.active AND coalesce(other.source = source::VARCHAR, other.is_served)
    QUALIFY row_number() OVER (PARTITION BY other.style_id ORDER BY likeness DESC, distance, other.garment_id) = 1
)
SELECT * EXCLUDE (refused)
FROM (
    (FROM compared ORDER BY likeness DESC, distance, garment_id LIMIT top)
    UNION ALL BY NAME
    FROM dressform_refuse((
        SELECT printf('No garment has the id ''%s''. See garments.garment_id.', coalesce(garment::VARCHAR, 'NULL'))
        WHERE NOT EXISTS (FROM given)
    ))
)
ORDER BY likeness DESC, distance, garment_id;
COMMENT ON MACRO TABLE similar_garments IS
    'Gives garment_id, name, colour, url, shared_attributes, likeness, distance: other active styles that are most like a garment. likeness is the share of their attributes that both have; ties go to the distance in the served model, which is small when they suit the same bodies. top := is 10. They are of served sources, unless source := names one.';
