-- Every readable photo with its duplicate group.
SELECT image_id, source, origin, sha256, width, height, licence, author,
    coalesce(duplicate_group, sha256) AS duplicate_group,
    -- Among identical files, the one with a credit stands for the group.
    coalesce(duplicate_group, sha256) = sha256
        AND row_number() OVER (PARTITION BY sha256 ORDER BY licence IS NULL, image_id) = 1 AS is_canonical
FROM files LEFT JOIN groups USING (sha256)
WHERE reason IS NULL
