-- A random colourway of random styles; those with a picture first, since a description is harder to judge.
SELECT garment_id, left(concat_ws(chr(10), name, colour, description), 700) AS text,
    left(concat_ws(', ', coalesce(name, category), colour), 120) AS label
FROM garments
WHERE category = $category AND active
QUALIFY row_number() OVER (PARTITION BY style_id ORDER BY md5(garment_id || $seed)) = 1
ORDER BY garment_id NOT IN (SELECT garment_id FROM image_links WHERE body_id IS NULL AND garment_id IS NOT NULL),
    md5(style_id || $seed)
LIMIT 2 * $count
