-- The groups with the most edited copies, where a wrong merge would show. The best copy comes first.
SELECT
    list(
        {'sha256': sha256, 'caption': if(is_canonical, 'kept ', '') || width || 'x' || height || ' ' || image_id[:8]}
        ORDER BY is_canonical DESC, sha256 = duplicate_group, image_id
    )[:$copies] AS copies
FROM images
GROUP BY duplicate_group
HAVING count(*) > 1
ORDER BY count(DISTINCT sha256) DESC, duplicate_group
LIMIT 16
