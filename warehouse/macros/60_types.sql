CREATE MACRO dressform_type_vectors() AS TABLE
SELECT category, body_type, type_name, list(mean ORDER BY i)::FLOAT[] AS embedding
FROM (
    SELECT category, body_type, type_name, i, avg(component) AS mean
    FROM (
        SELECT member.category, body_type, type_name,
            unnest(vectors.embedding) AS component, generate_subscripts(vectors.embedding, 1) AS i
        FROM dressform_body_types AS member
        JOIN dressform_served_models AS model ON model.category = member.category
        JOIN dressform_body_embeddings AS vectors
            ON vectors.body_id = member.body_id AND vectors.category = member.category AND vectors.method = model.method
    )
    GROUP BY category, body_type, type_name, i
)
GROUP BY category, body_type, type_name;
COMMENT ON MACRO TABLE dressform_type_vectors IS 'Internal: each body type''s mean vector in the served model.';

CREATE VIEW type_attributes AS
WITH weighed AS (
    SELECT type_vector.category, body_type, type_name, attribute, list_dot_product(type_vector.embedding, known.embedding) AS weight
    FROM dressform_type_vectors() AS type_vector JOIN dressform_served_attributes AS known ON known.category = type_vector.category
)
SELECT *, weight - avg(weight) OVER (PARTITION BY category, attribute) AS lift
FROM weighed
ORDER BY category, body_type, lift DESC, attribute;
COMMENT ON VIEW type_attributes IS 'One row for each body type and attribute: which attributes suit each type.';
COMMENT ON COLUMN type_attributes.category IS 'The garment category.';
COMMENT ON COLUMN type_attributes.body_type IS 'The type''s component.';
COMMENT ON COLUMN type_attributes.type_name IS 'The type''s name.';
COMMENT ON COLUMN type_attributes.attribute IS 'A phrase from descriptions.';
COMMENT ON COLUMN type_attributes.weight IS 'What it adds to the scores of the type''s members, other attributes being equal.';
COMMENT ON COLUMN type_attributes.lift IS 'The weight minus its mean over all body types: how much more the attribute suits this type than others.';

CREATE VIEW garment_versatility AS
WITH scored AS (
    SELECT garment_id, served.category,
        percent_rank() OVER (
            PARTITION BY served.category, body_type ORDER BY list_dot_product(served.embedding, type_vector.embedding)
        ) AS percentile
    FROM dressform_served_garments AS served JOIN dressform_type_vectors() AS type_vector ON type_vector.category = served.category
    WHERE garment_id IN (SELECT ours.garment_id FROM dressform_womenswear() AS ours WHERE ours.is_served)
),
predicted AS (
    SELECT garment_id, count(*) AS types, count(*) FILTER (WHERE percentile >= 0.5) AS types_suited, min(percentile) AS worst_standing
    FROM scored GROUP BY garment_id
),
worn AS (
    SELECT garment_id, count(*) FILTER (WHERE suits) AS types_worn_by FROM dressform_labels GROUP BY garment_id
)
SELECT garment.garment_id, category, name, colour, types, types_worn_by, types_suited, worst_standing
FROM dressform_garments AS garment
JOIN predicted ON predicted.garment_id = garment.garment_id
LEFT JOIN worn ON worn.garment_id = garment.garment_id;
COMMENT ON VIEW garment_versatility IS 'One row for each garment of a served source that has a model: how many body types it suits.';
COMMENT ON COLUMN garment_versatility.garment_id IS 'The garment.';
COMMENT ON COLUMN garment_versatility.category IS 'Its category.';
COMMENT ON COLUMN garment_versatility.name IS 'Its name.';
COMMENT ON COLUMN garment_versatility.colour IS 'Its colourway.';
COMMENT ON COLUMN garment_versatility.types IS 'Body types in the category.';
COMMENT ON COLUMN garment_versatility.types_worn_by IS 'The body types that were shown wearing it, which is how the ViBE paper measures versatility; NULL if nobody was.';
COMMENT ON COLUMN garment_versatility.types_suited IS 'The body types for which the served model ranks it in the better half.';
COMMENT ON COLUMN garment_versatility.worst_standing IS 'The share of garments that it outscores, for the type that it suits least.';
