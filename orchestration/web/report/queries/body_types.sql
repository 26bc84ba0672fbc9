-- Each category's largest types. A type shows the recommendations of the member who is nearest to its centre.
WITH members AS (
    SELECT category, body_type,
        arg_min(body_id, (
            abs(fitted_height_cm - centre.height_cm) + abs(fitted_bust_cm - centre.bust_cm)
            + abs(fitted_waist_cm - centre.waist_cm) + abs(fitted_hips_cm - centre.hips_cm),
            body_id
        )) AS body_id,
        count(*) FILTER (shape_from = 'photos') AS from_photos,
        median(fitted_waist_sd_cm) FILTER (shape_from = 'photos') AS waist_sd_cm
    FROM body_types JOIN body_type_centres AS centre USING (category, body_type) JOIN bodies USING (body_id)
    GROUP BY ALL
), worn AS (
    SELECT category, body_type, count(*) FILTER (suits) AS garments FROM labels GROUP BY ALL
), best AS (
    FROM recommendations SEMI JOIN members USING (category, body_id) WHERE rank <= 4
), photos AS (
    -- Catalogue photos only: none of them shows a wearer.
    SELECT garment_id, arg_min(duplicate_group, (view IS DISTINCT FROM 'front', origin)) AS sha256
    FROM image_links JOIN images USING (image_id) SEMI JOIN best USING (garment_id)
    WHERE body_id IS NULL
    GROUP BY ALL
), recommended AS (
    SELECT best.category, body_id, list({
        'name': left(coalesce(name, source_key), 80),
        'colour': left(colour, 40),
        'size': left(size, 20),
        'available': available,
        'url': if(regexp_matches(url, '^https?://') AND length(url) < 500 AND NOT synthetic, url, NULL),
        'sha256': sha256
    } ORDER BY rank) AS recommended
    FROM best JOIN garments USING (garment_id) JOIN sources USING (source) LEFT JOIN photos USING (garment_id)
    GROUP BY ALL
), reasons AS (
    SELECT category, body_id,
        list(left(attribute, 40) ORDER BY rank) FILTER (suitable) AS suitable,
        list(left(attribute, 40) ORDER BY rank) FILTER (NOT suitable) AS unsuitable
    FROM explanations SEMI JOIN members USING (category, body_id)
    WHERE rank <= 5
    GROUP BY ALL
)
SELECT * EXCLUDE (betas, body_id)
FROM body_type_centres
JOIN members USING (category, body_type)
LEFT JOIN worn USING (category, body_type)
LEFT JOIN recommended USING (category, body_id)
LEFT JOIN reasons USING (category, body_id)
QUALIFY row_number() OVER (PARTITION BY category ORDER BY bodies DESC, body_type) <= 8
ORDER BY category, body_type
