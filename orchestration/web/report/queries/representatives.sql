SELECT category, shape_type, duplicate_group AS sha256, left(author, 80) AS author, left(licence, 40) AS licence
FROM representative_styles JOIN images USING (image_id)
WHERE rank <= 2
ORDER BY category, shape_type, rank
