-- The women's garments, with the girths that each covers and the ease by which it is larger than the body.
WITH worded AS (
    SELECT garment_id, source, brand, style_id, category, currency, ease_cm,
        active AND in_stock IS NOT FALSE AS is_on_offer,
        lower(concat_ws(' ', name, description)) AS text
    FROM garments JOIN categories USING (category)
    WHERE coalesce(audience, 'women') NOT IN ('men', 'children')
),
described AS (
    SELECT * EXCLUDE (text),
        CASE
            -- 'no stretch', 'non-stretch', 'does not stretch'
            WHEN regexp_matches(text, '\b(no|non|not|without)[ -]stretch') THEN 0
            -- 'slight stretch', 'some stretch'
            WHEN regexp_matches(text, '\b(slight|some|little|minimal|light)\w* stretch') THEN 0.5
            WHEN regexp_matches(text, 'stretch|\b(jersey|ribbed|ponte|bodycon|shirred|smocked|knit)') THEN 1
            WHEN regexp_matches(text, 'elast|spandex|lycra') THEN 0.5
            ELSE 0
        END::DOUBLE AS stretch,
        regexp_matches(text, '\b(oversized?|relaxed|loose|boxy|slouchy|kaftan|caftan)\b')::DOUBLE AS loose
    FROM worded
)
SELECT * FROM described ORDER BY garment_id
