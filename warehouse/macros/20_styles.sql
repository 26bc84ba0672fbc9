-- Shape types and the style map. The features and distances mirror models/style/features.py and shapes.py.

CREATE MACRO shape_features(height, bust, waist, hips, weight) AS [
    height, bust, waist, hips, weight,
    bust / hips, waist / hips, bust / waist,
    bust - hips, waist - hips, bust - waist,
    weight / pow(height / 100, 2),
    waist / 100 / (pow(weight / pow(height / 100, 2), 2 / 3) * sqrt(height / 100))
]::DOUBLE[];
COMMENT ON MACRO shape_features IS
    'The 13 numeric body features: the five measurements (cm and kg), three ratios, three differences, the body mass index and the shape index.';

-- Weight counts only if she gave it. `bra` stands for a band and a cup, and either form serves for the other.
CREATE MACRO dressform_shape_of(height, bust, waist, hips, weight, band, cup, bra, usual_size, shape, girth_sd) AS TABLE
WITH her AS MATERIALIZED (
    SELECT *, shape_features(height_cm, bust_cm, waist_cm, hips_cm, CASE WHEN weight IS NOT NULL THEN weight_kg END) AS features,
        -- '34C' has the band 34 and the cup C.
        coalesce(band::INTEGER, try_cast(regexp_extract(bra::VARCHAR, '\b([2-5]\d) ?[A-Za-z]*$', 1) AS INTEGER)) AS her_band,
        upper(coalesce(cup::VARCHAR, nullif(regexp_extract(bra::VARCHAR, '\d ?([A-Za-z]+)$', 1), ''))) AS her_cup
    FROM dressform_given_body(
        height, bust, waist, hips, weight,
        coalesce(bra::VARCHAR, CASE WHEN bust IS NULL THEN band::VARCHAR || coalesce(cup::VARCHAR, '') END), usual_size, shape, girth_sd
    )
),
differences AS (
    SELECT shape_type, shape_name, CASE feature
        WHEN 14 THEN CASE WHEN her_band IS NOT NULL THEN 2 * (her_band IS DISTINCT FROM exemplar_bra_band)::INTEGER END
        WHEN 15 THEN CASE WHEN her_cup IS NOT NULL THEN 2 * (her_cup IS DISTINCT FROM exemplar_cup)::INTEGER END
        ELSE pow((features[feature] - exemplar[feature]) / scale[feature], 2)
    END AS squared_difference
    FROM her, dressform_shape_centres, range(1, 16) AS numbers (feature)  -- 13 numbers, then the bra's band and cup
    WHERE refusal IS NULL
)
SELECT * EXCLUDE (refused)
FROM (
    (
        SELECT shape_type, shape_name, sqrt(avg(squared_difference)) AS distance
        FROM differences
        GROUP BY shape_type, shape_name
        ORDER BY distance, shape_type
        LIMIT 1
    )
    UNION ALL BY NAME
    FROM dressform_refuse(coalesce((SELECT refusal FROM her), (
        SELECT 'There are no shape types yet: they need two or more people with a bust, waist and hips.'
        WHERE NOT EXISTS (FROM dressform_shape_centres)
    )))
);
COMMENT ON MACRO TABLE dressform_shape_of IS 'Internal: shape_type_of, with every argument by position.';

CREATE MACRO shape_type_of(
    height, bust, waist, hips, weight := NULL, band := NULL, cup := NULL, bra := NULL, usual_size := NULL, shape := NULL, girth_sd := NULL
) AS TABLE
FROM dressform_shape_of(height, bust, waist, hips, weight, band, cup, bra, usual_size, shape, girth_sd);
COMMENT ON MACRO TABLE shape_type_of IS
    'Gives shape_type, shape_name, distance: the shape type whose exemplar is nearest to a body, which is as in body_estimate. band := and cup := give the parts of a bra size.';

CREATE MACRO styles_for(
    height, bust, waist, hips, category := NULL, top := 5,
    weight := NULL, band := NULL, cup := NULL, bra := NULL, usual_size := NULL, shape := NULL, girth_sd := NULL
) AS TABLE
WITH nearest AS MATERIALIZED (FROM dressform_shape_of(height, bust, waist, hips, weight, band, cup, bra, usual_size, shape, girth_sd))
SELECT
    shape_type, shape_name, found.category, outfit_rank AS rank, style_cluster, posterior, representative,
    image_id, origin, author, licence
FROM (
    SELECT
        nearest.shape_type, nearest.shape_name, style.category,
        row_number() OVER (
            PARTITION BY style.category
            ORDER BY chosen.image_id IS NULL, style.posteriors[nearest.shape_type] DESC, style.image_id
        ) AS outfit_rank,
        style.style_cluster,
        style.posteriors[nearest.shape_type] AS posterior,
        chosen.image_id IS NOT NULL AS representative,
        style.image_id, photo.origin, photo.author, photo.licence
    FROM nearest
    CROSS JOIN dressform_outfit_styles AS style
    JOIN dressform_images AS photo ON photo.image_id = style.image_id
    LEFT JOIN dressform_representative_styles AS chosen
        ON chosen.image_id = style.image_id AND chosen.category = style.category AND chosen.shape_type = nearest.shape_type
    WHERE style.category = coalesce(category::VARCHAR, style.category) AND style.posteriors[nearest.shape_type] IS NOT NULL
    QUALIFY outfit_rank <= top
    UNION ALL BY NAME
    FROM dressform_refuse(coalesce(
        (SELECT 'The body has no shape type.' WHERE NOT EXISTS (FROM nearest)),  -- reading it raises its own refusal
        dressform_bad_category(coalesce(category::VARCHAR, 'dress')),
        (
            SELECT 'There is no style map' || coalesce(' for ''' || category::VARCHAR || '''', '')
                || ' yet: it needs outfit photos of people of two shape types.'
            WHERE NOT EXISTS (
                FROM dressform_body_style_map AS link WHERE link.category = coalesce(category::VARCHAR, link.category)
            )
        )
    ))
) AS found
ORDER BY found.category, outfit_rank;
COMMENT ON MACRO TABLE styles_for IS
    'Gives shape_type, shape_name, category, rank, style_cluster, posterior, representative, image_id, origin, author, licence: the outfits likeliest to be worn by a body''s shape type, its representative ones first, in one category := or in all. The body is as in shape_type_of. top := is 5.';

CREATE MACRO shapes_for(image) AS TABLE
WITH outfit AS MATERIALIZED (
    SELECT styled.category, styled.posteriors
    FROM dressform_images AS given
    JOIN dressform_images AS best ON best.duplicate_group = given.duplicate_group
    JOIN dressform_outfit_styles AS styled ON styled.image_id = best.image_id
    WHERE given.image_id = image
)
SELECT category, shape_type, shape_name, probability
FROM (
    SELECT outfit.category, shape_type, shape_name, posteriors[shape_type] AS probability
    FROM outfit, dressform_shape_centres
    WHERE probability IS NOT NULL
    UNION ALL BY NAME
    FROM dressform_refuse((
        SELECT printf('No photo on the style map has the id ''%s''. See outfit_styles.image_id.', coalesce(image::VARCHAR, 'NULL'))
        WHERE NOT EXISTS (FROM outfit)
    ))
)
ORDER BY category, probability DESC, shape_type;
COMMENT ON MACRO TABLE shapes_for IS
    'Gives category, shape_type, shape_name, probability: the shape types that wear the garment in a stored outfit photo. For a new photo, use `dressform shapes`.';
