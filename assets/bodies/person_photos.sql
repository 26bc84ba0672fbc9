-- One row per photo or silhouette and the person whom it shows, with the copy that is fitted for it.
-- That is the best copy among those linked to her. A silhouette is always fitted itself, because
-- the silhouettes of different people look like copies of each other.
WITH shown AS (
    SELECT images.image_id, links.body_id, images.sha256, images.duplicate_group,
        images.width::BIGINT * images.height AS pixels,
        coalesce(max(links.kind), 'photo') AS kind,
        min(links.view) AS view
    FROM images
    LEFT JOIN image_links AS links USING (image_id)
    WHERE links.body_id IS NOT NULL OR links.garment_id IS NULL
    GROUP BY ALL
)
SELECT image_id, body_id, duplicate_group, kind,
    first_value(sha256) OVER copies AS sha256,
    first_value(view IGNORE NULLS) OVER copies AS view
FROM shown
WINDOW copies AS (
    PARTITION BY body_id, kind, if(kind = 'photo', duplicate_group, sha256)
    ORDER BY sha256 = duplicate_group DESC, pixels DESC, sha256, view
    ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING
)
ORDER BY image_id, body_id
