WITH hers AS (
    SELECT sha256 FROM photos SEMI JOIN keys USING (source, person)
    UNION SELECT sha256 FROM photos WHERE list_contains($ids, person)
    UNION SELECT sha256 FROM images JOIN image_links USING (image_id) WHERE list_contains($ids, body_id)
), copies AS (
    SELECT sha256 FROM images
    WHERE duplicate_group IN (SELECT duplicate_group FROM images SEMI JOIN hers USING (sha256))
)
FROM photos WHERE sha256 IN (FROM hers UNION FROM copies) ORDER BY source, origin
