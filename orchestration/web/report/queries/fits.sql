SELECT status, count(*) AS count, median(silhouette_iou) AS overlap
FROM body_meshes
GROUP BY ALL
ORDER BY count DESC, status
