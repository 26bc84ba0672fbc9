-- Every file that is an outfit photo, under its best copy, once for each category that it was searched for.
SELECT DISTINCT source, origin, duplicate_group AS sha256, category
FROM image_links JOIN images USING (image_id)
WHERE garment_id IS NULL AND body_id IS NOT NULL AND category IS NOT NULL AND kind = 'photo'
