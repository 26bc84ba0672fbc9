-- The stored photos of some people (`keys` and $ids), those asked for by id, and every edited copy of one.
-- `is_hers` is false for a catalogue photo from a page on which one of them was the model: it may show her.
-- A shop's export links to the photos of its pages. Of the user's own photo files, the user has said who is shown.
WITH identified AS (
    SELECT *, 'i_' || left(sha256(source || '/' || origin), 16) AS image_id FROM photos
), hers AS (
    SELECT sha256 FROM photos SEMI JOIN keys USING (source, person)
    UNION SELECT sha256 FROM identified WHERE list_contains($ids, person) OR list_contains($ids, image_id)
), on_her_pages AS (
    SELECT sha256 FROM photos
    SEMI JOIN (FROM wears SEMI JOIN keys USING (source, person)) USING (source, garment)
    WHERE photos.person IS NULL AND (origin ILIKE 'http%' OR source IN (SELECT source FROM sources WHERE NOT keyed))
), originals AS (
    FROM hers UNION FROM on_her_pages WHERE $with_catalogue_photos
), erased AS (
    FROM originals
    UNION SELECT sha256 FROM images
    WHERE duplicate_group IN (SELECT duplicate_group FROM images SEMI JOIN originals USING (sha256))
)
SELECT DISTINCT source, origin, image_id, sha256, sha256 IN (FROM erased) AS is_hers
FROM identified WHERE sha256 IN (FROM erased UNION FROM on_her_pages) ORDER BY source, origin
