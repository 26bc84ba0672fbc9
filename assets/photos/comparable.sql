-- The photos that may have edited copies. Two women's silhouettes can differ by less
-- than an edit does, so only identical silhouettes count as copies.
SELECT sha256
FROM files LEFT JOIN image_links USING (image_id)
WHERE reason IS NULL
GROUP BY sha256
HAVING bool_and(kind IS DISTINCT FROM 'silhouette')
ORDER BY sha256
